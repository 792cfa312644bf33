import { CalendarReader } from './calendar-reader.js';
import { Session } from './session.js';
import type { State } from './store.js';
import { Writer } from './writer.js';

export class CalendarSession extends Session<State> {
  readonly reader = new CalendarReader(this.client, this.store);
  readonly writer = new Writer(this.client, this.store, this.reader);
}
