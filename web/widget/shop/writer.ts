import type { Amounts, LedgerEntry, WriteResult } from '../../../src/index.js';
import type { ApiError } from '../../shared/http.js';
import type { Order } from '../state/attempt.js';
import { Writer } from '../state/writer.js';
import type { Snapshot, State } from './reader.js';

export class ShopWriter extends Writer<State> {
  offerItem(item: string): void {
    void this.offer({ action: 'buy', days: [], item });
  }

  protected override failTap(error: ApiError): void {
    super.failTap(error);
    // The item has left the rules.
    if (error.code === 'not_found') void this.reader.read({ inBackground: true });
  }

  protected afterWrite(snapshot: Snapshot, { status }: WriteResult): Snapshot {
    return { ...snapshot, status };
  }

  /**
   * Unlike a day, an item can be bought twice. So an unanswered purchase is looked up before another is offered. If it
   * was recorded, its answer takes the place of the offer.
   */
  protected override async goodsOf({ item }: Order): Promise<Amounts> {
    // If the item of that purchase has left the rules, it was never bought, and must not hold up the others.
    const lookUp = this.lookUp().catch((error) => error.code === 'not_found' || Promise.reject(error));
    const [items] = await Promise.all([this.client.items(), lookUp]);
    const { snapshot } = this.store.state;
    if (snapshot) this.store.set({ snapshot: { ...snapshot, items } });
    return items.find(({ id }) => id === item)?.give ?? {};
  }

  protected override showsDrawsOf({ kind }: LedgerEntry): boolean {
    return kind === 'buy';
  }
}
