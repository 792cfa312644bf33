import type { WriteResult } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { afterWrite, type Snapshot } from './snapshot.js';
import type { State } from './store.js';
import { Writer } from './writer.js';

export class CalendarWriter extends Writer<State> {
  checkIn(): void {
    const status = this.store.state.snapshot?.status;
    if (status) void this.write({ action: 'check-in', days: [status.today], promised: sumByAsset(status.nextRewards) });
  }

  /** Of one day, or of a whole gap at one price. */
  offerMakeUp(days: string[]): void {
    void this.offer({ action: 'make-up', days });
  }

  protected afterWrite(snapshot: Snapshot, result: WriteResult): Snapshot {
    return afterWrite(snapshot, result);
  }
}
