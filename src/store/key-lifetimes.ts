import { mayBeForMoney } from '../formats/older-formats.js';
import { FOR_GOOD, type Lifetimes } from '../formats/stored-member.js';
import { DAY_MS } from '../time/days.js';
import type { Catalog } from './catalog.js';

/** Gives the function that says until when an idempotency key holds. Two kinds outlast the time that is stored with them. */
export function lifetimesIn({ settings, sourcesById }: Catalog): Lifetimes {
  return (source, receipt) => {
    const { day, expiresMs } = receipt;
    // Before format 4, keys for money expired. Those that were still valid at the upgrade are kept for good.
    if (mayBeForMoney(receipt) && expiresMs > settings.format4SinceMs) return FOR_GOOD;
    const rules = sourcesById.get(source)?.rules;
    if (!rules?.goal || day === null) return expiresMs;
    // A key for progress must hold while a late call can still reach its day. In the last zone, that day ends 12 h after UTC's.
    return Math.max(expiresMs, (day + 1.5) * DAY_MS + rules.dayStartMs + rules.lateMs);
  };
}
