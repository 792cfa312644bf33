import { Temporal } from 'temporal-polyfill';
import { getOrAdd } from '../plumbing/collections.js';
import { DAY_MS, type EpochDay, utcDayOf } from './days.js';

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

/** A user's day, seen from one instant in it. */
export interface LocalDay {
  day: EpochDay;
  /** When the next day begins, as `Date.toISOString()` writes it. */
  nextDayAt: string;
  nextDayAtMs: number;
}

function askOffsetMs(zone: string, instantMs: number): number {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(instantMs)).toZonedDateTimeISO(zone).offsetNanoseconds / 1e6;
}

/** By zone and UTC day: the offset, or null on a day on which it changes. */
const steadyOffsets = new Map<string, Map<EpochDay, number | null>>();
/** For each zone: enough for an import of forty years. */
const REMEMBERED_DAYS = 15_000;

/** How far a zone's clocks are ahead of UTC. Asking is slow, so a day that ends as it began is asked about once. */
export function offsetMs(zone: string, instantMs: number): number {
  const [byDay, day] = [getOrAdd(steadyOffsets, zone, () => new Map()), utcDayOf(instantMs)];
  if (!byDay.has(day)) {
    if (byDay.size >= REMEMBERED_DAYS) byDay.clear();
    const atStart = askOffsetMs(zone, day * DAY_MS);
    byDay.set(day, atStart === askOffsetMs(zone, (day + 1) * DAY_MS) ? atStart : null);
  }
  return byDay.get(day) ?? askOffsetMs(zone, instantMs);
}

/** The day of an instant, where a wall-clock time before `dayStartMs` belongs to the date before. */
export function dayAt(instantMs: number, zone: string, dayStartMs: number): EpochDay {
  return utcDayOf(instantMs + offsetMs(zone, instantMs) - dayStartMs);
}

/** The first instant after `fromMs` at which the day ends or the zone's offset changes. */
function steadyUntil(fromMs: number, zone: string, dayStartMs: number): number {
  const offset = offsetMs(zone, fromMs);
  let until = (dayAt(fromMs, zone, dayStartMs) + 1) * DAY_MS + dayStartMs - offset;
  if (offsetMs(zone, until) === offset) return until;
  for (let steady = fromMs; until - steady > 1; ) {
    const middle = Math.floor((steady + until) / 2);
    if (offsetMs(zone, middle) === offset) steady = middle;
    else until = middle;
  }
  return until;
}

interface KnownDay extends LocalDay {
  fromMs: number;
  untilMs: number;
}

/** The latest answer for each start of day and zone: nearly every call asks about the same day as the one before. */
const knownDays = new Map<number, Map<string, KnownDay>>();

export function localDay(instantMs: number, zone: string, dayStartMs: number): LocalDay {
  const byZone = knownDays.get(dayStartMs) ?? new Map<string, KnownDay>();
  const known = byZone.get(zone);
  if (known && instantMs >= known.fromMs && instantMs < known.untilMs) return known;

  const day = dayAt(instantMs, zone, dayStartMs);
  const untilMs = steadyUntil(instantMs, zone, dayStartMs);
  let nextDayAtMs = untilMs;
  while (dayAt(nextDayAtMs, zone, dayStartMs) <= day) nextDayAtMs = steadyUntil(nextDayAtMs, zone, dayStartMs);
  const found = { day, nextDayAtMs, nextDayAt: new Date(nextDayAtMs).toISOString(), fromMs: instantMs, untilMs };
  knownDays.set(dayStartMs, byZone.set(zone, found));
  return found;
}

/** The first instant of a date in a zone. */
export function startOfDayMs(day: EpochDay, zone: string): number {
  return new Temporal.PlainDate(1970, 1, 1).add({ days: day }).toZonedDateTime(zone).epochMilliseconds;
}

/** When a day ends. It is quick, and can be an hour off where a change of the clocks skips or repeats that very time. */
export function endOfDayMs(day: EpochDay, zone: string, dayStartMs: number): number {
  const wallClockMs = (day + 1) * DAY_MS + dayStartMs;
  return wallClockMs - offsetMs(zone, wallClockMs - offsetMs(zone, wallClockMs));
}
