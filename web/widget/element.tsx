// The <daybit-calendar> element: its attributes, properties and lifetime.
import { render } from 'preact';
import { languageOf } from '../shared/words.js';
import { scriptFolder } from './script-folder.js';
import { Session } from './state/session.js';
import { SignIn } from './state/sign-in.js';
import { fetchToken } from './state/token-url.js';
import css from './styles/index.css?inline';
import type { AssetNames, DaybitCalendarElement, GetToken } from './types/index.js';
import { Card } from './view/card.js';
import { wordingFor } from './view/wording.js';

// A page's Content-Security-Policy would block a <style> element, but not this.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

class DaybitCalendar extends HTMLElement implements DaybitCalendarElement {
  static observedAttributes = ['server', 'program', 'token', 'token-url', 'lang', 'week-start'];

  readonly #root = this.attachShadow({ mode: 'open' });
  #session: Session | undefined;
  #ticker: ReturnType<typeof setInterval> | undefined;
  /** Set while a new session waits for its first read. */
  #starting: ReturnType<typeof setTimeout> | undefined;
  #readOfOtherUser: Promise<void> | undefined;
  #getToken: GetToken | null | undefined;
  #assetNames: AssetNames | undefined;
  #boostNames: Record<string, string> | undefined;
  #isTokenAttributeNew = true;

  constructor() {
    super();
    // A property that the page set before this script ran would shadow the class's accessor, so it is set again through that.
    this.#getToken = this.getToken;
    this.#assetNames = this.assetNames;
    this.#boostNames = this.boostNames;
    for (const name of ['getToken', 'assetNames', 'boostNames']) Reflect.deleteProperty(this, name);
  }

  // JSX sets a property only if the element has one by that name, and otherwise an attribute.
  get assetNames(): AssetNames | undefined {
    return this.#assetNames;
  }

  set assetNames(names: AssetNames | undefined) {
    this.#assetNames = names;
    this.#draw();
  }

  get boostNames(): Record<string, string> | undefined {
    return this.#boostNames;
  }

  set boostNames(names: Record<string, string> | undefined) {
    this.#boostNames = names;
    this.#draw();
  }

  get getToken(): GetToken | null | undefined {
    return this.#getToken;
  }

  set getToken(getToken: GetToken | null | undefined) {
    this.#getToken = getToken;
    if (this.#starting === undefined) void this.#session?.checkUser();
  }

  async refresh(): Promise<void> {
    this.#cancelStart();
    await this.#session?.refresh();
    await this.#readOfOtherUser;
  }

  connectedCallback(): void {
    this.#root.adoptedStyleSheets = [sheet];
    this.#ticker = setInterval(this.#onTick, 1000);
    document.addEventListener('visibilitychange', this.#onVisible);
    this.#restart();
  }

  disconnectedCallback(): void {
    clearInterval(this.#ticker);
    document.removeEventListener('visibilitychange', this.#onVisible);
    this.#cancelStart();
    this.#closeSession();
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before === after) return;
    if (name === 'token') this.#isTokenAttributeNew = true;
    if (name === 'lang' || name === 'week-start') this.#draw();
    else if (this.#session) this.#restart();
  }

  readonly #onTick = (): void => {
    this.#session?.reader.tick();
    this.#draw();
  };

  /** Somebody else may have signed in from another tab. */
  readonly #onVisible = (): void => {
    if (!document.hidden) void this.refresh();
  };

  #restart(): void {
    const server = this.getAttribute('server')?.replace(/\/?$/, '/');
    const url = server ? new URL(server, document.baseURI).href : scriptFolder;
    const session = this.#openSession(new SignIn(url, () => this.#nextToken()));
    // Lets the script that made the element set the rest of it first.
    this.#cancelStart();
    this.#starting = setTimeout(() => {
      this.#starting = undefined;
      void session.reader.read();
    });
  }

  #cancelStart(): void {
    clearTimeout(this.#starting);
    this.#starting = undefined;
  }

  #openSession(signIn: SignIn): Session {
    this.#closeSession();
    this.#session = new Session({
      signIn,
      program: this.getAttribute('program') ?? 'daily',
      emit: (type, detail) =>
        this.dispatchEvent(new CustomEvent(`daybit-${type}`, { detail, bubbles: true, composed: true })),
      onChange: () => this.#draw(),
      onOtherUser: () => {
        this.#readOfOtherUser = this.#openSession(signIn).reader.read();
      },
    });
    this.#draw();
    return this.#session;
  }

  #closeSession(): void {
    this.#session?.close();
    this.#session = undefined;
    render(null, this.#root);
  }

  /** If the page also gives `getToken` or `token-url`, the `token` attribute is used only once: later its user may have signed out. */
  async #nextToken(): Promise<string | null | undefined> {
    const [token, url] = [this.getAttribute('token'), this.getAttribute('token-url')];
    const isNew = this.#isTokenAttributeNew;
    this.#isTokenAttributeNew = false;
    if (token && isNew) return token;
    if (this.#getToken) return this.#getToken();
    return url ? fetchToken(url) : token;
  }

  #draw(): void {
    if (!this.#session) return;
    const language = languageOf(this.closest('[lang]')?.getAttribute('lang') || navigator.language);
    const wording = wordingFor(language, this.assetNames, this.boostNames);
    render(<Card session={this.#session} wording={wording} weekStart={this.getAttribute('week-start')} />, this.#root);
  }
}

if (!customElements.get('daybit-calendar')) customElements.define('daybit-calendar', DaybitCalendar);
