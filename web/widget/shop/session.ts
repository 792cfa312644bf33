import { type Attempt, unlessSettled } from '../state/attempt.js';
import { Session, type Settings } from '../state/session.js';
import { ShopReader, type State } from './reader.js';
import { ShopWriter } from './writer.js';

/** The tab keeps a purchase whose outcome is open, so that a reload still settles it under its key. */
export class ShopSession extends Session<State> {
  readonly reader = new ShopReader(this.client, this.store);
  readonly writer = new ShopWriter(this.client, this.store, this.reader);
  #hasRecalled = false;
  #kept: Attempt | undefined;

  constructor(settings: Settings) {
    super({
      ...settings,
      onChange: () => {
        this.#keepInStep();
        settings.onChange();
      },
    });
  }

  #keepInStep(): void {
    if (!this.store.state.snapshot) return;
    const name = this.client.storageName('purchase');
    try {
      if (this.#hasRecalled) this.#keep(name);
      else this.#recall(name);
    } catch {
      // The browser gives this page no storage, so the purchase is remembered only until it is left.
    }
  }

  #recall(name: string): void {
    this.#hasRecalled = true;
    const { write, key }: Partial<Attempt> = JSON.parse(sessionStorage.getItem(name) ?? '{}');
    if (write && key) this.store.set({ attempt: { write, key, stage: 'unsure' } });
  }

  #keep(name: string): void {
    const open = unlessSettled(this.store.state.attempt);
    if (open?.key === this.#kept?.key) return;
    this.#kept = open;
    if (open) sessionStorage.setItem(name, JSON.stringify({ write: open.write, key: open.key }));
    else sessionStorage.removeItem(name);
  }
}
