// The <daybit-calendar> element: its attributes, properties and lifetime.
import { render } from 'preact';
import { languageOf } from '../shared/words.js';
import { Card } from './card.js';
import { Session } from './session.js';
import css from './style.css?inline';
import { type AssetNames, wordingFor } from './wording.js';

const scriptFolder = new URL('.', (document.currentScript as HTMLScriptElement | null)?.src || location.href).href;

// A page's Content-Security-Policy would block a <style> element, but not this.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

type GetToken = () => string | Promise<string>;

class DaybitCalendar extends HTMLElement {
  static observedAttributes = ['server', 'program', 'token', 'token-url', 'lang', 'week-start'];

  // Declared only, so that a value set before this script ran survives the upgrade.
  declare assetNames?: AssetNames;

  readonly #root = this.attachShadow({ mode: 'open' });
  #session: Session | undefined;
  #ticker: ReturnType<typeof setInterval> | undefined;
  #starting: ReturnType<typeof setTimeout> | undefined;
  #getToken: GetToken | undefined;

  get getToken(): GetToken | undefined {
    return this.#getToken;
  }

  /** A page's own script may load after the first try has failed for want of a token. */
  set getToken(getToken: GetToken | undefined) {
    const isFirst = !this.#getToken;
    this.#getToken = getToken;
    if (isFirst && this.isConnected && !this.#session?.state.status) this.#restart();
  }

  /** Reads the user's state again, as after a purchase elsewhere on the page. */
  async refresh(): Promise<void> {
    await this.#session?.refresh();
  }

  connectedCallback(): void {
    this.#root.adoptedStyleSheets = [sheet];
    this.#ticker = setInterval(() => this.#session?.tick(), 1000);
    document.addEventListener('visibilitychange', this.#onVisible);
    this.#restart();
  }

  disconnectedCallback(): void {
    clearInterval(this.#ticker);
    clearTimeout(this.#starting);
    document.removeEventListener('visibilitychange', this.#onVisible);
    this.#session?.close();
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (!this.isConnected || before === after) return;
    if (name === 'lang' || name === 'week-start') this.#draw();
    else this.#restart();
  }

  readonly #onVisible = (): void => {
    if (!document.hidden) void this.refresh();
  };

  #restart(): void {
    this.#session?.close();
    const server = this.getAttribute('server')?.replace(/\/?$/, '/');
    this.#session = new Session({
      server: server ? new URL(server, document.baseURI).href : scriptFolder,
      program: this.getAttribute('program') ?? 'daily',
      token: this.getAttribute('token') || null,
      renewToken: () => this.#renewToken(),
      emit: (type, detail) =>
        this.dispatchEvent(new CustomEvent(`daybit-${type}`, { detail, bubbles: true, composed: true })),
      onChange: () => this.#draw(),
    });
    this.#draw();
    // Lets the script that made the element set the rest of it first.
    clearTimeout(this.#starting);
    this.#starting = setTimeout(() => this.refresh());
  }

  async #renewToken(): Promise<string | null> {
    if (this.getToken) return this.getToken();
    const url = this.getAttribute('token-url');
    if (!url) return null;
    const response = await fetch(url, { cache: 'no-store' });
    if (response.status >= 500) throw new Error(`token-url answered ${response.status}.`);
    return response.ok ? (await response.json()).token : null;
  }

  #draw(): void {
    if (!this.#session) return;
    const language = languageOf(this.closest('[lang]')?.getAttribute('lang') || navigator.language);
    const firstWeekday = this.getAttribute('week-start') === 'sunday' ? 0 : 1;
    const wording = wordingFor(language, this.assetNames);
    render(<Card session={this.#session} wording={wording} firstWeekday={firstWeekday} />, this.#root);
  }
}

if (!customElements.get('daybit-calendar')) customElements.define('daybit-calendar', DaybitCalendar);
