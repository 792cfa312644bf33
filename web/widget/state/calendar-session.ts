import { CalendarReader } from './calendar-reader.js';
import { CalendarWriter } from './calendar-writer.js';
import { Session } from './session.js';
import type { State } from './store.js';

export class CalendarSession extends Session<State> {
  readonly reader = new CalendarReader(this.client, this.store);
  readonly writer = new CalendarWriter(this.client, this.store, this.reader);
}
