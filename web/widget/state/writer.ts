// What all writes share: the offer, the request, what is known when no reply comes, and the prizes.
import type { Amounts, LedgerEntry, WriteResult } from '../../../src/index.js';
import { type ApiError, mayHaveBeenStored, newKey, retried } from '../../shared/http.js';
import { sumByAsset } from '../../shared/words.js';
import { type Attempt, entriesOf, intentOf, isUnderWay, type Order, unlessSettled, type Write } from './attempt.js';
import type { Client } from './client.js';
import { isUndone, Prizes } from './prizes.js';
import type { Reader } from './reader.js';
import { asApiError, LATE_MS, type Store, type WriteState } from './store.js';

export abstract class Writer<Known extends WriteState = WriteState> {
  readonly #prizes: Prizes;
  /** A write can be answered twice, by its reply and by a look-up. The page hears of it once. */
  readonly #answeredKeys = new Set<string>();

  constructor(
    protected readonly client: Client,
    protected readonly store: Store<Known>,
    protected readonly reader: Reader<Known>,
  ) {
    this.#prizes = new Prizes(client);
    // Neither is worth an error on the card, and the next read tries again.
    reader.afterRead = () => {
      this.lookUp().catch(() => {});
      return this.#findPrizes().catch(() => {});
    };
  }

  /** Asks for the price, and opens the dialog. */
  async offer(order: Order, { hasNewPrice = false } = {}): Promise<void> {
    const { client, store } = this;
    if (isUnderWay(store.state.attempt)) return;
    const pricing = { order, sinceMs: performance.now() };
    const isWanted = (): boolean => store.state.pricing === pricing;
    this.#set({ pricing, tapError: undefined });
    try {
      const [dryRun, before, goods] = await Promise.all([
        client.write(order, { dryRun: true }),
        client.status(),
        this.goodsOf?.(order),
      ]);
      if (!isWanted()) return;
      const promised = goods ?? sumByAsset(dryRun.rewards);
      this.#set({ pricing: undefined, offer: { order, dryRun, before, promised, hasNewPrice } });
      if (JSON.stringify(before) !== JSON.stringify(store.state.snapshot?.status)) await this.#read();
    } catch (error) {
      if (!isWanted()) return;
      this.#set({ offer: undefined, pricing: undefined, attempt: unlessSettled(store.state.attempt) });
      this.failTap(asApiError(error));
    }
  }

  /** Costs no more than the offer showed. */
  acceptOffer(): void {
    const { offer } = this.store.state;
    if (offer) void this.write({ ...offer.order, maxCost: offer.dryRun.cost ?? {}, promised: offer.promised });
  }

  dismissOffer(): void {
    this.#set({ offer: undefined, pricing: undefined });
  }

  /** Sends a write that went unanswered again, under its key. Only a tap may do so, because it can charge the user. */
  resend(): void {
    const { attempt } = this.store.state;
    if (attempt?.stage === 'unsure') void this.write(attempt.write, 'retrying');
  }

  /** The snapshot with a write's answer in it, so that the card is right even if the next read fails. */
  protected abstract afterWrite(snapshot: NonNullable<Known['snapshot']>, result: WriteResult): Known['snapshot'];

  /** What an order gives, where its dry run does not say. */
  protected goodsOf?(order: Order): Promise<Amounts>;

  /** Whether this element shows an entry's draws. Without it, it shows all. */
  protected showsDrawsOf?(entry: LedgerEntry): boolean;

  /** A tap that comes while another is under way is dropped. */
  protected async write(write: Write, stage: Attempt['stage'] = 'sending'): Promise<void> {
    const { attempt: earlier, prizes } = this.store.state;
    if (isUnderWay(earlier)) return;
    const unanswered = earlier?.stage === 'unsure' && intentOf(earlier.write) === intentOf(write) && earlier;
    const attempt = { write, stage, key: unanswered ? unanswered.key : newKey() };
    this.#set({ attempt, prizes: unanswered ? prizes : undefined, pricing: undefined, tapError: undefined });

    // Whatever a later try is told, an unanswered one may have been recorded.
    let mayBeStored = Boolean(unanswered);
    const lateness = setTimeout(() => this.#doubt(attempt), LATE_MS);
    const sendOnce = (): Promise<WriteResult> =>
      this.client.write(write, { maxCost: write.maxCost }, attempt.key).catch((error) => {
        // Daybit looks a key up before it asks the rules, so an item that they no longer have was never bought.
        mayBeStored = error.code !== 'not_found' && (mayBeStored || mayHaveBeenStored(error));
        if (mayBeStored) this.#doubt(attempt);
        throw error;
      });
    await retried(sendOnce)
      .finally(() => clearTimeout(lateness))
      .then(
        (result) => this.#answer(attempt, result),
        (error) => this.#giveUp(attempt, asApiError(error), mayBeStored),
      );
  }

  /** A dry run under the key of a write that was recorded gets its answer, and charges nothing if it was not. */
  protected async lookUp(): Promise<void> {
    const { attempt } = this.store.state;
    // A token cannot ask for a dry run of a check-in.
    if (!attempt?.write.maxCost || attempt.result || attempt.stage === 'sending') return;
    const result = await this.client.write(
      attempt.write,
      { maxCost: attempt.write.maxCost, dryRun: true },
      attempt.key,
    );
    if (result.replayed) await this.#answer(attempt, result);
  }

  protected failTap(error: ApiError): void {
    this.store.fail('tapError', error);
  }

  #set(changes: WriteState): void {
    this.store.set(changes);
  }

  #read(): Promise<void> {
    return this.reader.read({ inBackground: true });
  }

  /** Undefined once the card has moved on to something else. */
  #stageOf({ key }: Attempt): Attempt['stage'] | undefined {
    const { attempt } = this.store.state;
    return attempt?.key === key ? attempt.stage : undefined;
  }

  /** The dialog closes: it can no longer be cancelled, and must not hold the whole page for as long as this may take. */
  #doubt(attempt: Attempt): void {
    if (this.#stageOf(attempt) !== 'sending') return;
    this.#set({ attempt: { ...attempt, stage: 'retrying' }, offer: undefined });
    void this.#read();
  }

  async #answer(attempt: Attempt, result: WriteResult): Promise<void> {
    if (this.#answeredKeys.has(attempt.key)) return;
    this.#answeredKeys.add(attempt.key);
    const { store } = this;
    const { snapshot, offer } = store.state;
    const needsNewOffer = result.reason === 'price_changed' && this.#stageOf(attempt) === 'sending';
    if (this.#stageOf(attempt)) {
      this.#set({
        snapshot: snapshot && this.afterWrite(snapshot, result),
        attempt: needsNewOffer ? undefined : { ...attempt, stage: 'answered', result },
        offer: needsNewOffer ? offer : undefined,
        pricing: undefined,
        // Its "Please try again" would hide the answer, and have the user buy twice.
        tapError: undefined,
      });
    }
    if (entriesOf(result).some(({ draws }) => draws)) this.#showPrizes(entriesOf(result));
    if (result.outcome === 'recorded') store.emit(attempt.write.action, result);
    if (result.outcome === 'refused') store.emit('refused', result);
    else store.announceWrite();
    if (needsNewOffer) void this.offer(attempt.write, { hasNewPrice: true });
    await this.#read();
  }

  async #giveUp(attempt: Attempt, error: ApiError, mayBeStored: boolean): Promise<void> {
    const stage = this.#stageOf(attempt);
    if (stage !== 'sending' && stage !== 'retrying') return;
    this.#set({ attempt: mayBeStored ? { ...attempt, stage: 'unsure' } : undefined, offer: undefined });
    if (!mayBeStored) return this.failTap(error);
    this.store.emit('error', { code: error.code, message: error.message });
    await this.#read();
  }

  /** A tab that nobody is looking at leaves the prizes for one that is. It reads again when the user comes back. */
  async #findPrizes(): Promise<void> {
    if (document.hidden || !Object.keys(this.store.state.snapshot?.rules.pools ?? {}).length) return;
    const { entries } = await this.client.ledger();
    this.#showPrizes(entries, (entry) => !isUndone(entry, entries));
  }

  #showPrizes(entries: LedgerEntry[], stands = (_: LedgerEntry) => true): void {
    if (this.client.isClosed) return;
    const unshown = this.#prizes.take(entries.filter((entry) => this.showsDrawsOf?.(entry) ?? true));
    this.#set({ prizes: [...(this.store.state.prizes ?? []), ...unshown].filter(stands) });
  }
}
