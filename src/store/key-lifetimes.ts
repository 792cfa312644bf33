import { FOR_GOOD, type Lifetimes, mayBeForMoney } from '../formats/stored-member.js';
import { DAY_MS } from '../time/days.js';
import type { Catalog } from './catalog.js';

/** Two kinds of key outlast the time that they were stored with. */
export function lifetimesIn({ settings, sourcesById }: Catalog): Lifetimes {
  return (source, receipt) => {
    const { day, expiresMs } = receipt;
    // One for money that was still valid at the upgrade is kept for good.
    if (mayBeForMoney(receipt) && expiresMs > settings.format4SinceMs) return FOR_GOOD;
    const rules = sourcesById.get(source)?.rules;
    if (!rules?.goal || day === null) return expiresMs;
    // Progress can be sent again for as long as `at` reaches its day, which in the furthest zone ends half a day after UTC's.
    return Math.max(expiresMs, (day + 1.5) * DAY_MS + rules.dayStartMs + rules.lateMs);
  };
}
