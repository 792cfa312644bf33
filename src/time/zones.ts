import { Temporal } from 'temporal-polyfill';
import { getOrAdd } from '../plumbing/collections.js';
import { DAY_MS, type EpochDay, plus, utcDayOf } from './days.js';

const knownZones = new Map<string, string>();

/** The IANA name in its proper letter case, or null. Offsets and abbreviations such as `CST` are not zones. */
export function readZone(text: string): string | null {
  const key = text.toLowerCase();
  if (!knownZones.has(key) && /^[a-z][\w+/-]{1,63}$/.test(key)) {
    try {
      knownZones.set(key, new Temporal.ZonedDateTime(0n, text).timeZoneId);
    } catch {
      return null;
    }
  }
  return knownZones.get(key) ?? null;
}

/** The day that an instant belongs to, for some zone and start of day. */
export interface LocalDay {
  day: EpochDay;
  /** When the next day begins, as `Date.toISOString()` writes it. */
  nextDayAt: string;
  nextDayAtMs: number;
}

function askOffsetMs(zone: string, instantMs: number): number {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(instantMs)).toZonedDateTimeISO(zone).offsetNanoseconds / 1e6;
}

/** A zone's offsets on one UTC day, on which its clocks change once at most. */
interface Offsets {
  beforeMs: number;
  /** The first instant that has `afterMs`. Infinite on a day without a change. */
  changeAtMs: number;
  afterMs: number;
}

function askOffsets(zone: string, day: EpochDay): Offsets {
  let [steadyAtMs, changeAtMs] = [day * DAY_MS, (day + 1) * DAY_MS];
  const [beforeMs, afterMs] = [askOffsetMs(zone, steadyAtMs), askOffsetMs(zone, changeAtMs)];
  if (beforeMs === afterMs) return { beforeMs, changeAtMs: Infinity, afterMs };
  while (changeAtMs - steadyAtMs > 1) {
    const middleMs = Math.floor((steadyAtMs + changeAtMs) / 2);
    if (askOffsetMs(zone, middleMs) === beforeMs) steadyAtMs = middleMs;
    else changeAtMs = middleMs;
  }
  return { beforeMs, changeAtMs, afterMs };
}

/** By zone and UTC day. They are cached because asking Temporal is slow. */
const knownOffsets = new Map<string, Map<EpochDay, Offsets>>();
/** How many days are cached for each zone: enough for an import of forty years. */
const REMEMBERED_DAYS = 15_000;

function offsetsOn(zone: string, day: EpochDay): Offsets {
  const byDay = getOrAdd(knownOffsets, zone, () => new Map<EpochDay, Offsets>());
  if (byDay.size >= REMEMBERED_DAYS) byDay.clear();
  return getOrAdd(byDay, day, () => askOffsets(zone, day));
}

/** How far a zone's clocks are ahead of UTC. */
export function offsetMs(zone: string, instantMs: number): number {
  const { beforeMs, changeAtMs, afterMs } = offsetsOn(zone, utcDayOf(instantMs));
  return instantMs < changeAtMs ? beforeMs : afterMs;
}

/** When a day ends: the first instant at which the zone's clocks show the start of the next day, or a later time. */
export function endOfDayMs(day: EpochDay, zone: string, dayStartMs: number): number {
  const wallClockMs = (day + 1) * DAY_MS + dayStartMs;
  // No zone is a whole day from UTC, so that instant cannot lie before the UTC day of the same date.
  for (let utcDay = day; ; utcDay++) {
    const { beforeMs, changeAtMs, afterMs } = offsetsOn(zone, utcDay);
    const unchangedMs = wallClockMs - beforeMs;
    const endMs = unchangedMs < changeAtMs ? unchangedMs : Math.max(changeAtMs, wallClockMs - afterMs);
    if (endMs <= (utcDay + 1) * DAY_MS) return endMs;
  }
}

/** The day of an instant, where a wall-clock time before `dayStartMs` belongs to the date before. */
export function dayAt(instantMs: number, zone: string, dayStartMs: number): EpochDay {
  const byTheClock = utcDayOf(instantMs + offsetMs(zone, instantMs) - dayStartMs);
  // Clocks that are put back can show a time of a day that has ended. That does not bring the day back.
  return instantMs < endOfDayMs(byTheClock, zone, dayStartMs) ? byTheClock : plus(byTheClock, 1);
}

interface KnownDay extends LocalDay {
  fromMs: number;
  zone: string;
  dayStartMs: number;
}

/** The latest answer for each start of day and zone: nearly every call asks about the same day as the one before. */
const knownDays = new Map<number, Map<string, KnownDay>>();
/** A write asks several times in a row. */
let latest: KnownDay | undefined;

export function localDay(instantMs: number, zone: string, dayStartMs: number): LocalDay {
  if (latest?.zone !== zone || latest.dayStartMs !== dayStartMs) latest = knownDays.get(dayStartMs)?.get(zone);
  if (latest && instantMs >= latest.fromMs && instantMs < latest.nextDayAtMs) return latest;

  const day = dayAt(instantMs, zone, dayStartMs);
  const nextDayAtMs = endOfDayMs(day, zone, dayStartMs);
  latest = { day, nextDayAtMs, nextDayAt: new Date(nextDayAtMs).toISOString(), fromMs: instantMs, zone, dayStartMs };
  knownDays.set(dayStartMs, (knownDays.get(dayStartMs) ?? new Map<string, KnownDay>()).set(zone, latest));
  return latest;
}

/** The first instant of a date in a zone. */
export function startOfDayMs(day: EpochDay, zone: string): number {
  return new Temporal.PlainDate(1970, 1, 1).add({ days: day }).toZonedDateTime(zone).epochMilliseconds;
}
