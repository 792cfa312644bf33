// Runs one element: it keeps a session for whoever is signed in, and draws it.
import { render, type VNode } from 'preact';
import type { Language } from '../shared/words.js';
import type { Session, Settings } from './state/session.js';
import { SignIn } from './state/sign-in.js';
import { fetchToken } from './state/token-url.js';
import type { DaybitElement } from './types/index.js';
import { type Wording, wordingFor } from './view/wording.js';

/** What sets one of the four elements apart. */
export interface Kind<Own extends Session> {
  /** Added to styles/shared.css. */
  css: string;
  open(settings: Settings, element: HTMLElement): Own;
  view(session: Own, wording: Wording, element: HTMLElement): VNode;
}

/** What a controller needs of its element. */
export interface Host {
  element: DaybitElement;
  root: ShadowRoot;
  sharedSheet: CSSStyleSheet;
  scriptFolder: string;
  language(): Language;
  emit(type: string, detail: unknown): void;
  /** Tells the page's other elements whose state has changed. */
  onWrite(user: string | undefined): void;
}

export function controllerOf<Own extends Session>(kind: Kind<Own>): (host: Host) => Controller {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(kind.css);
  return (host) => {
    host.root.adoptedStyleSheets = [host.sharedSheet, sheet];
    return new Controller(host, kind);
  };
}

export class Controller {
  readonly #host: Host;
  readonly #kind: Kind<Session>;
  #session: Session | undefined;
  #ticker: ReturnType<typeof setInterval> | undefined;
  /** Set while a new session waits for its first read. */
  #starting: ReturnType<typeof setTimeout> | undefined;
  #readOfOtherUser: Promise<void> | undefined;
  #isTokenAttributeNew = true;

  constructor(host: Host, kind: Kind<Session>) {
    this.#host = host;
    this.#kind = kind;
  }

  connect(): void {
    this.#ticker = setInterval(this.#onTick, 1000);
    document.addEventListener('visibilitychange', this.#onVisible);
    this.#restart();
  }

  disconnect(): void {
    clearInterval(this.#ticker);
    document.removeEventListener('visibilitychange', this.#onVisible);
    this.#cancelStart();
    this.#closeSession();
  }

  attributeChanged(name: string): void {
    if (name === 'token') this.#isTokenAttributeNew = true;
    if (name === 'lang' || name === 'week-start') this.draw();
    else if (this.#session) this.#restart();
  }

  checkUser(): void {
    if (this.#starting === undefined) void this.#session?.checkUser();
  }

  async refresh(): Promise<void> {
    this.#cancelStart();
    await this.#session?.refresh();
    await this.#readOfOtherUser;
  }

  /** Another element has written for this user. Its program does not matter, because programs can share a wallet. */
  hearWrite(user: string | undefined): void {
    if (user === this.#session?.user) void this.#session?.reader.read({ inBackground: true });
  }

  draw(): void {
    if (!this.#session) return;
    const { element, root, language } = this.#host;
    render(this.#kind.view(this.#session, wordingFor(language(), element), element), root);
  }

  readonly #onTick = (): void => {
    this.#session?.reader.tick();
    this.draw();
  };

  /** Somebody else may have signed in from another tab. */
  readonly #onVisible = (): void => {
    if (!document.hidden) void this.refresh();
  };

  #restart(): void {
    const server = this.#host.element.getAttribute('server')?.replace(/\/?$/, '/');
    const url = server ? new URL(server, document.baseURI).href : this.#host.scriptFolder;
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
    const { element, emit, onWrite } = this.#host;
    const settings: Settings = {
      signIn,
      program: element.getAttribute('program') ?? 'daily',
      emit,
      onWrite,
      onChange: () => this.draw(),
      onOtherUser: () => {
        this.#readOfOtherUser = this.#openSession(signIn).reader.read();
      },
    };
    this.#session = this.#kind.open(settings, element);
    this.draw();
    return this.#session;
  }

  #closeSession(): void {
    this.#session?.close();
    this.#session = undefined;
    render(null, this.#host.root);
  }

  /** If the page also gives `getToken` or `token-url`, the `token` attribute is used only once: later its user may have signed out. */
  async #nextToken(): Promise<string | null | undefined> {
    const { element } = this.#host;
    const [token, url] = [element.getAttribute('token'), element.getAttribute('token-url')];
    const isNew = this.#isTokenAttributeNew;
    this.#isTokenAttributeNew = false;
    if (token && isNew) return token;
    if (element.getToken) return element.getToken();
    return url ? fetchToken(url) : token;
  }
}
