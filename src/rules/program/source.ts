import type { EpochDay } from '../../time/days.js';
import { localDay } from '../../time/zones.js';
import { todayOf } from '../member/member.js';
import type { Rules } from './compiled.js';

/** A source of activity. Programs have rewards and boards; events have neither. */
export interface Source {
  id: number;
  name: string;
  kind: 'program' | 'event';
  rules: Rules;
  /** The version of the rules. An event has 0. */
  version: number;
  /** The program that holds its balances: the one that `wallet` names, or else itself. */
  wallet: number;
}

/** Today in the source's own zone. */
export function todayIn({ rules }: Pick<Source, 'rules'>, nowMs: number): EpochDay {
  return todayOf({ timeZone: null }, rules, nowMs).day;
}

/**
 * The day on which the books have a write: that of the wallet's owner. By each program's own days, the books could show
 * points as spent that are issued only on the next.
 */
export function bookedDayAt({ rules }: Pick<Source, 'rules'>, nowMs: number): EpochDay {
  const { timeZone, dayStartMs } = rules.walletClock ?? rules;
  return localDay(nowMs, timeZone, dayStartMs).day;
}
