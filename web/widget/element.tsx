// What the four elements show to a page: their properties and their lifetime. A controller does the rest.
import { render } from 'preact';
import { type Language, languageOf } from '../shared/words.js';
import type { Controller, Host } from './controller.js';
import { scriptFolder } from './script-folder.js';
import css from './styles/shared.css?inline';
import type { DaybitElement, GetToken, Names } from './types/index.js';

export type MakeController = (host: Host) => Controller;

const NAMES: (keyof Names)[] = ['assetNames', 'boostNames', 'itemNames', 'levelNames', 'prizeNames', 'taskNames'];

// A page's Content-Security-Policy would block a <style> element, but not this.
const sharedSheet = new CSSStyleSheet();
sharedSheet.replaceSync(css);

const onPage = new Set<BaseElement>();

export abstract class BaseElement extends HTMLElement implements DaybitElement {
  static observedAttributes = ['server', 'program', 'token', 'token-url', 'lang', 'week-start', 'asset'];

  // JSX sets a property only if the element has one by that name, and otherwise an attribute.
  static {
    for (const name of NAMES) {
      Object.defineProperty(BaseElement.prototype, name, {
        get(this: BaseElement) {
          return this.#names[name];
        },
        set(this: BaseElement, names) {
          this.#names[name] = names;
          this.#controller?.draw();
        },
      });
    }
  }

  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #names: Names = {};
  #getToken: GetToken | null | undefined;
  #controller: Controller | undefined;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sharedSheet];
    // A property that the page set before this script ran would shadow the class's accessor, so it is set again through that.
    for (const name of [...NAMES, 'getToken']) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get getToken(): GetToken | null | undefined {
    return this.#getToken;
  }

  set getToken(getToken: GetToken | null | undefined) {
    this.#getToken = getToken;
    this.#controller?.checkUser();
  }

  async refresh(): Promise<void> {
    if (!this.#controller && this.isConnected) await this.prepare();
    await this.#controller?.refresh();
  }

  connectedCallback(): void {
    onPage.add(this);
    if (this.#controller) this.#controller.connect();
    else void this.prepare();
  }

  disconnectedCallback(): void {
    onPage.delete(this);
    this.#controller?.disconnect();
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before !== after) this.#controller?.attributeChanged(name);
  }

  /** Calls `start`, at once or when the element's code has arrived. */
  protected abstract prepare(): void | Promise<void>;

  protected start(makeController: MakeController): void {
    if (this.#controller || !this.isConnected) return;
    render(null, this.#root);
    this.#controller = makeController({
      element: this,
      root: this.#root,
      sharedSheet,
      scriptFolder,
      language: () => this.#language,
      emit: (type, detail) => this.emit(type, detail),
      onWrite: (user) => {
        for (const other of onPage) if (other !== this) other.#controller?.hearWrite(user);
      },
    });
    this.#controller.connect();
  }

  protected emit(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(`daybit-${type}`, { detail, bubbles: true, composed: true }));
  }

  protected showWaiting(english: string, chinese: string): void {
    if (this.#controller) return;
    render(
      <div class="card blank" part="card" lang={this.#language}>
        <p class="loading quiet" role="status">
          {this.#language === 'en' ? english : chinese}
        </p>
      </div>,
      this.#root,
    );
  }

  get #language(): Language {
    return languageOf(this.closest('[lang]')?.getAttribute('lang') || navigator.language);
  }
}
