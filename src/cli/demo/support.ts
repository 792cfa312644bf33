// What support staff and admins have done in the demo, so that ledgers and the audit list have something to show.
import type { Daybit } from '../../index.js';
import { DAY_MS } from '../../time/days.js';
import type { DayOf } from './programs.js';

export const SUPPORT = { actor: 'demo support' };
export const ADMIN = { actor: 'demo admin' };

/** Has a debt: a day was revoked after its points had been spent. */
const DEBTOR = 'demo-debtor';
const STAFF = 'demo-staff';
const BOT = 'demo-bot';
const GUEST = 'demo-guest';

/** Does the work of the day `daysAgo` days back. The database's clock must be set to that day. */
export async function doSupportWork(daybit: Daybit, daysAgo: number, dayOf: DayOf): Promise<void> {
  const daily = daybit.program('daily');
  if (daysAgo <= 3) await Promise.all([DEBTOR, STAFF, BOT].map((user) => daily.checkIn(user)));
  if (daysAgo === 2) await daily.checkIn(GUEST);
  if (daysAgo === 1) {
    await daily.spend(DEBTOR, (await daily.status(DEBTOR)).balances, { note: 'Redeemed in the shop' });
    for (const ago of [1, 2]) await daily.revoke(DEBTOR, dayOf(ago), { ...SUPPORT, privateNote: 'Sent by a script' });
    await daybit.users.hide(STAFF, ADMIN);
    await daybit.users.merge(GUEST, 'demo-0001', { ...SUPPORT, balances: 'add' });
  }
  if (daysAgo === 0) {
    await daybit.users.block(BOT, SUPPORT);
    const expiresAt = new Date(Date.parse(dayOf(0)) + 30 * DAY_MS);
    await daybit.keys.create({ ...ADMIN, role: 'write', label: 'festival desk', programs: ['festival'], expiresAt });
  }
}
