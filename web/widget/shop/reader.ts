import type { ItemOffer, ProgramRules, Status } from '../../../src/index.js';
import type { ApiError } from '../../shared/http.js';
import { isInDoubt, unlessSettled } from '../state/attempt.js';
import { Reader } from '../state/reader.js';
import type { WriteState } from '../state/store.js';

export interface Snapshot {
  status: Status;
  rules: ProgramRules;
  items: ItemOffer[];
  /** What the token may do. */
  can: string[];
}

export interface State extends WriteState {
  snapshot?: Snapshot;
}

export class ShopReader extends Reader<State> {
  protected async load(): Promise<Snapshot> {
    const { client } = this;
    const [status, items, { rules }, { can }] = await Promise.all([
      client.status(),
      client.items(),
      client.program(),
      client.credential(),
    ]);
    return { status, items, rules, can };
  }

  protected override get isInDoubt(): boolean {
    return isInDoubt(this.store.state.attempt);
  }

  protected override show(snapshot: Snapshot, inBackground: boolean): void {
    const { snapshot: earlier, attempt } = this.store.state;
    let changes: State = {};
    // The reason for a refusal may have gone since.
    if (attempt?.result?.outcome === 'refused' && !inBackground) changes = { attempt: undefined };
    if (earlier && earlier.status.today !== snapshot.status.today)
      changes = { attempt: unlessSettled(attempt), offer: undefined, prizes: undefined };
    super.show(snapshot, inBackground, changes);
  }

  protected override fail(error: ApiError, inBackground: boolean): void {
    const keepsAnswer = inBackground && this.msToNextDay > 0;
    if (!keepsAnswer) this.store.set({ attempt: unlessSettled(this.store.state.attempt) });
    super.fail(error, inBackground);
  }
}
