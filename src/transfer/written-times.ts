// The time of day and the zone that follow a written date.
import { HOUR_MS, MINUTE_MS } from '../time/days.js';
import { readZone } from '../time/zones.js';
import { offsetsOf } from './zone-abbreviations.js';

/** An offset in milliseconds, an IANA zone, or an abbreviation that does not settle the offset. */
export type WrittenZone = number | { name: string } | { abbreviation: string };

export interface WrittenTime {
  /** Since midnight; null without a time. */
  timeMs: number | null;
  zone: WrittenZone | null;
}

export const NO_TIME: WrittenTime = { timeMs: null, zone: null };

/** How a spreadsheet shows a time of day whose cell has lost its format: as a fraction of a day. */
export const DAY_FRACTION = /^0[.,]\d+$/;

const CLOCK =
  /^(?:T|[,:]? *(?:at |- )?)(上午|下午)? ?(\d\d?)[:.时点]?(\d\d)分?(?:[:.]?(\d\d)(?:[.,:]\d+)?秒?)? ?([ap]\.?m\b\.?|上午|下午)? ?/i;
/** After the offset, JavaScript, Java and Go name the zone, and Go may add its monotonic clock. */
const OFFSET =
  /^(?:(?:Z|UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?|Z)(?: ?\(.*\)|\[[\w/+:-]+\]| [A-Z][\w/]+| [+-]\d{2,4})?(?: m=[+-][\d.]+)?$/i;

/** Undefined if the text is no zone. */
function readWrittenZone(text: string): WrittenZone | undefined {
  const offset = OFFSET.exec(text);
  if (offset) {
    const [, sign, hours = 0, minutes = 0] = offset;
    // No zone is that far from UTC, so 09:00-18:00 is a span of time.
    if (+hours > (sign === '-' ? 12 : 14)) return undefined;
    return (sign === '-' ? -1 : 1) * (+hours * 60 + +minutes) * MINUTE_MS;
  }
  const offsets = offsetsOf(text);
  if (offsets.length === 1) return offsets[0];
  if (offsets.length > 1 || /^[A-Z]{2,4}T$/.test(text)) return { abbreviation: text };
  const name = text.includes('/') ? readZone(text.replace(/^\[(.*)\]$/, '$1')) : null;
  return name === null ? undefined : { name };
}

/** A cell of a column of zones, such as Asia/Shanghai, UTC+8 or -5, as a zone's name or an offset such as +08:00. */
export function zoneIn(cell: string): string | null {
  // Strava writes "(GMT-08:00) America/Los_Angeles".
  const zone = readWrittenZone(cell.replace(/^\(.*\) (?=\w+\/)/, '').replace(/^\d\d?$/, '+$&'));
  if (typeof zone !== 'number') return zone && 'name' in zone ? zone.name : null;
  return (zone < 0 ? '-' : '+') + new Date(Math.abs(zone)).toISOString().slice(11, 16);
}

/** Null if the text is neither empty nor a time. */
export function readWrittenTime(text: string): WrittenTime | null {
  if (text === '') return NO_TIME;
  const match = CLOCK.exec(text);
  if (!match) return null;
  const [clock, halfBefore, hours, minutes, seconds = 0, half = halfBefore] = match;
  const zone = clock.length === text.length ? null : readWrittenZone(text.slice(clock.length));
  let hour = Number(hours);
  if (zone === undefined || hour > (half ? 12 : 23) || Number(minutes) > 59 || +seconds > 60) return null;
  if (half) hour = (hour % 12) + (/p|下/i.test(half) ? 12 : 0);
  // A leap second belongs to the minute that it ends.
  return { timeMs: hour * HOUR_MS + Number(minutes) * MINUTE_MS + Math.min(+seconds, 59) * 1000, zone };
}

/**
 * A cell of a column of times, in a form that `readWrittenTime` knows. A span such as 09:00-12:00 gives its start, so that
 * its end is not taken for an offset.
 */
export function clockIn(cell: string): string {
  if (DAY_FRACTION.test(cell)) {
    const seconds = Math.min(Math.round(Number(cell.replace(',', '.')) * 86_400), 86_399);
    return new Date(seconds * 1000).toISOString().slice(11, 19);
  }
  return cell.replace(/^(\d\d?:\d\d) ?[-~–] ?\d\d?:\d\d$/, '$1').replace(/^(\d\d?) ?(?=[ap]\.?m\.?$)/i, '$1:00 ');
}

/** Whether a cell is plainly a time of day, and not a number that could be read as one. */
export function isClock(text: string): boolean {
  return /\d[:：时点]\d/.test(text) && readWrittenTime(text.normalize('NFKC')) !== null;
}
