// All that the card shows of a user, read together so that its parts agree.
import type { Calendar, CalendarDay, GuaranteeOffer, ProgramRules, Status, WriteResult } from '../../../src/index.js';
import { monthOf } from '../../shared/days.js';
import { entriesOf } from './attempt.js';
import type { Client } from './client.js';

export interface Snapshot {
  status: Status;
  rules: ProgramRules;
  /** What the token may do. */
  can: string[];
  calendar: Calendar;
  /** The calendar's days before this one are before the user joined. Null if they all are. */
  joined: string | null;
  isRestDay: boolean;
  /** The status does not know what is in stock. Empty if no guaranteed prize has a limit. */
  guarantees: GuaranteeOffer[];
}

export function counts({ mark }: CalendarDay): boolean {
  return mark === 'checked' || mark === 'made_up';
}

async function joinedAsOf(calendar: Calendar, status: Status, client: Client): Promise<string | null> {
  if (status.totalDays === calendar.count) return calendar.days.find(counts)?.day ?? null;
  // This is the present month, so the user's other days are earlier. Knowing that saves a read of the whole history on each page.
  if (calendar.month === monthOf(status.today)) return `${calendar.month}-01`;
  return (await client.history()).firstDay;
}

/** Without `month`, the present one. Another month does not hold today, so `earlier` says whether that is a rest day. */
export async function readSnapshot(
  client: Client,
  month: string | undefined,
  earlier: Snapshot | undefined,
): Promise<Snapshot> {
  const [status, { rules }, { can }] = await Promise.all([client.status(), client.program(), client.credential()]);
  const prizes = Object.values(rules.pools ?? {}).flatMap((pool) => pool.prizes);
  const [calendar, guarantees] = await Promise.all([
    client.calendar(month ?? monthOf(status.today)),
    prizes.some(({ guaranteedBy, stock }) => guaranteedBy && stock) ? client.guarantees() : [],
  ]);
  const today = calendar.days.find(({ day }) => day === status.today);
  const isRestDay = today ? today.mark === 'rest' : earlier?.status.today === status.today && earlier.isRestDay;
  return { status, rules, can, calendar, joined: await joinedAsOf(calendar, status, client), isRestDay, guarantees };
}

/** Shows a write's answer at once, so that the card is right even if the next read fails. */
export function afterWrite(snapshot: Snapshot, result: WriteResult): Snapshot {
  const { calendar } = snapshot;
  const marking = new Map(entriesOf(result).map(({ day, kind }) => [day, kind]));
  const days = calendar.days.map((other): CalendarDay => {
    const kind = marking.get(other.day);
    return kind ? { day: other.day, mark: kind === 'make_up' ? 'made_up' : 'checked', canMakeUp: false } : other;
  });
  const gaps = calendar.gaps.filter((gap) => !gap.days.some((day) => marking.has(day)));
  return {
    ...snapshot,
    status: result.status,
    calendar: { ...calendar, days, gaps, count: days.filter(counts).length },
  };
}

export function isRunning({ status: { today }, rules: { starts = today, ends = today } }: Snapshot): boolean {
  return starts <= today && today <= ends;
}
