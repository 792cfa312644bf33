// Check-ins and make-ups: the offer, the request, and what is known when no reply comes.
import type { WriteResult } from '../../../src/index.js';
import { type ApiError, Intents, mayHaveBeenStored } from '../../shared/http.js';
import { type Attempt, intentOf, isUnderWay, unlessSettled, type Write } from './attempt.js';
import type { CalendarReader } from './calendar-reader.js';
import type { Client } from './client.js';
import { afterWrite } from './snapshot.js';
import { asApiError, LATE_MS, type Store } from './store.js';

export class Writer {
  readonly #client: Client;
  readonly #store: Store;
  readonly #reader: CalendarReader;
  readonly #intents = new Intents();

  constructor(client: Client, store: Store, reader: CalendarReader) {
    this.#client = client;
    this.#store = store;
    this.#reader = reader;
  }

  checkIn(): void {
    const status = this.#store.state.snapshot?.status;
    if (status) void this.#write({ action: 'check-in', day: status.today, cost: {}, promised: status.nextRewards });
  }

  async offerMakeUp(day: string, { hasNewPrice = false } = {}): Promise<void> {
    if (isUnderWay(this.#store.state.attempt)) return;
    const pricing = { day, sinceMs: performance.now() };
    const isWanted = (): boolean => this.#store.state.pricing === pricing;
    this.#store.set({ pricing, tapError: undefined });
    try {
      const [dryRun, before] = await Promise.all([this.#client.dryRunMakeUp(day), this.#client.status()]);
      if (!isWanted()) return;
      this.#store.set({ pricing: undefined, offer: { day, dryRun, before, hasNewPrice } });
      const isCardBehind = JSON.stringify(before) !== JSON.stringify(this.#store.state.snapshot?.status);
      if (isCardBehind) await this.#reader.read({ inBackground: true });
    } catch (error) {
      if (!isWanted()) return;
      this.#store.set({ offer: undefined, pricing: undefined, attempt: unlessSettled(this.#store.state.attempt) });
      this.#store.fail('tapError', asApiError(error));
    }
  }

  /** Costs no more than the offer showed. */
  acceptOffer(): void {
    const { offer } = this.#store.state;
    if (!offer) return;
    const { cost = {}, rewards } = offer.dryRun;
    void this.#write({ action: 'make-up', day: offer.day, cost, promised: rewards });
  }

  dismissOffer(): void {
    this.#store.set({ offer: undefined, pricing: undefined });
  }

  /** A tap that comes while another is under way is dropped. */
  async #write(write: Write): Promise<void> {
    const { attempt: earlier } = this.#store.state;
    if (isUnderWay(earlier)) return;
    // Whatever a later try is told, an unanswered one may have been recorded.
    let mayBeStored = earlier?.stage === 'unsure' && intentOf(earlier.write) === intentOf(write);
    if (!mayBeStored) this.#intents.forget(intentOf(write));
    this.#store.set({ attempt: { write, stage: 'sending' }, pricing: undefined, tapError: undefined });

    const lateness = setTimeout(() => this.#doubt(write), LATE_MS);
    const sendOnce = (headers: Record<string, string>): Promise<WriteResult> =>
      this.#send(write, headers).catch((error) => {
        mayBeStored ||= mayHaveBeenStored(error);
        if (mayBeStored) this.#doubt(write);
        throw error;
      });
    await this.#intents
      .run(intentOf(write), sendOnce)
      .finally(() => clearTimeout(lateness))
      .then(
        (result) => this.#answer(write, result),
        (error) => this.#giveUp(write, asApiError(error), mayBeStored),
      );
  }

  #send({ action, day, cost }: Write, headers: Record<string, string>): Promise<WriteResult> {
    return action === 'check-in' ? this.#client.checkIn(headers) : this.#client.makeUp(day, cost, headers);
  }

  /** Undefined once the card has moved on to something else. */
  #stageOf(write: Write): Attempt['stage'] | undefined {
    const { attempt } = this.#store.state;
    return attempt?.write === write ? attempt.stage : undefined;
  }

  /** The dialog closes: it can no longer be cancelled, and must not hold the whole page for as long as this may take. */
  #doubt(write: Write): void {
    if (this.#stageOf(write) !== 'sending') return;
    this.#store.set({ attempt: { write, stage: 'retrying' }, offer: undefined });
    void this.#reader.read({ inBackground: true });
  }

  async #answer(write: Write, result: WriteResult): Promise<void> {
    const { snapshot, offer } = this.#store.state;
    const needsNewOffer = result.reason === 'price_changed' && this.#stageOf(write) === 'sending';
    if (this.#stageOf(write)) {
      this.#store.set({
        snapshot: snapshot && afterWrite(snapshot, result),
        attempt: needsNewOffer ? undefined : { write, stage: 'answered', result },
        offer: needsNewOffer ? offer : undefined,
      });
    }
    if (result.outcome === 'recorded') this.#store.emit(write.action, result);
    if (result.outcome === 'refused') this.#store.emit('refused', result);
    else this.#store.announceWrite();
    if (needsNewOffer) void this.offerMakeUp(write.day, { hasNewPrice: true });
    await this.#reader.read({ inBackground: true });
  }

  async #giveUp(write: Write, error: ApiError, mayBeStored: boolean): Promise<void> {
    const stage = this.#stageOf(write);
    if (stage !== 'sending' && stage !== 'retrying') return;
    this.#store.set({ attempt: mayBeStored ? { write, stage: 'unsure' } : undefined, offer: undefined });
    if (!mayBeStored) return this.#store.fail('tapError', error);
    this.#store.emit('error', { code: error.code, message: error.message });
    await this.#reader.read({ inBackground: true });
  }
}
