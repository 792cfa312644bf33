// A user in all programs at once, and the merging of two.
import { addInto } from './amounts.js';
import { addDays } from './dates.js';
import { deedsOf, isReversible } from './deeds.js';
import { counts } from './earnings.js';
import { newState } from './payments.js';
import { bringScores, hasScore } from './scores.js';
import { excessOver, takeBackExcess } from './taking-back.js';
import { mergeTasks } from './tasks.js';
import { ModelWallet } from './wallet.js';

const STRONGEST_FIRST = ['checked', 'made_up', 'excused', 'frozen'];

export class ModelPerson {
  tags = new Set();
  wallet = new ModelWallet();
  hidden = false;
  blocked = false;
  /** From a merge until they have a day or a tag again. */
  isMergedAway = false;
  /** Whether they have ever had a zone of their own. */
  hasTravelled = false;
  /** Everybody who was ever merged into them. */
  guests = new Set();
  /** The user in the program that owns the wallet. */
  owner;

  constructor(name) {
    this.name = name;
  }

  tag(tag) {
    this.tags.add(tag);
    this.isMergedAway = false;
  }

  /** The part of a merge that is in no program. `broughtAny` says if one of those had anything. Gives `merged`. */
  mergeInto(host, broughtAny) {
    const bringsBlock = this.blocked && !this.isMergedAway;
    if (!broughtAny && this.tags.size === 0 && !this.hidden && !bringsBlock) return false;
    for (const tag of this.tags) host.tag(tag);
    host.guests.add(this);
    host.hidden ||= this.hidden;
    host.blocked ||= this.blocked;
    Object.assign(this, { tags: new Set(), hidden: false, isMergedAway: true });
    return true;
  }
}

/**
 * Undefined if all they have is progress that no call can reach any more, which may or may not be forgotten yet; or
 * expiries, which may be in the ledger of either program; or what is remembered of entries that are gone.
 */
export function hasAnything(user, now) {
  const { marks, freezes, overpaid, debts, makeUps, progress, zone, goal, periods, towards } = user.state;
  const { program, person, wallet } = user.copy(now);
  const inWallet = user.rules.wallet ? [] : [wallet.balances(), wallet.debts];
  const held = [marks, overpaid, debts, makeUps, periods, ...inWallet].flatMap(Object.values);
  const counted = [
    program.won({ user: person.name }),
    program.sold({ user: person.name }),
    ...Object.values(towards).flat(),
  ];
  if ([...held, ...counted, freezes, zone, goal, ...deedsOf(user).filter(isReversible)].some(Boolean)) return true;
  if (hasScore(user, now)) return true;
  if (user.state.scored.some(({ day }) => day)) return undefined;
  if (user.state.deeds.length + user.state.deedsOfGuests.length > 0) return undefined;
  const days = Object.keys(progress);
  if (days.length === 0) return Object.keys({ ...wallet.expired, ...wallet.forgiven }).length > 0 ? undefined : false;
  return days.some((day) => day >= addDays(user.today(now), -1)) || undefined;
}

/** Gives the days whose freeze is no longer needed. */
function joinMarks(guest, host, keepsBalances) {
  return Object.keys(guest.marks)
    .sort()
    .filter((day) => {
      const [own, brought] = [host.marks[day], guest.marks[day]];
      host.marks[day] = STRONGEST_FIRST.find((one) => one === own || one === brought);
      return brought === 'frozen' ? keepsBalances && own : own === 'frozen';
    });
}

function joinReceipts(guest, host, ownMarks, keepsBalances, inherited) {
  for (const [day, brought] of Object.entries(guest.marks)) {
    const [own, mark] = [ownMarks[day], host.marks[day]];
    const isPaidAlike = (other) => other === mark || (counts(other) && counts(mark));
    // The guest's entries that are not inherited are as if they had been dropped by age.
    const guests = keepsBalances && isPaidAlike(brought) ? (guest.receipts[day] ?? []) : [];
    const owns = isPaidAlike(own) ? (host.receipts[day] ?? []) : [];
    host.receipts[day] = [
      ...owns,
      ...guests.map((receipt) => ({ ...receipt, at: -1 })),
      ...(inherited[day] ? [inherited[day]] : []),
    ];
  }
}

/** Gives how many fitted. */
function bringFreezes(host, freezes) {
  const fitting = Math.min(freezes, Math.max(0, host.rules.maxFreezes - host.state.freezes));
  host.state.freezes += fitting;
  return fitting;
}

function bringDeeds({ state: guest }, { state: host }) {
  const brought = [...guest.deedsOfGuests, ...guest.deeds].filter(isReversible);
  host.paidByMerges = [...host.paidByMerges, ...guest.paidByMerges];
  host.deedsOfGuests = [...host.deedsOfGuests, ...brought.map((deed) => ({ ...deed, expiredBefore: undefined }))];
}

/** Joins two users of one program, and gives what that paid. `draws` are the product's. */
export function mergeUsers(from, into, now, keepsBalances, draws) {
  const [guest, host] = [from, into].map((user) => user.copy(now).settleAt(now));
  const [own, accountOverpaid] = [{ ...host.state.marks }, { ...host.state.overpaid }];
  for (const day of joinMarks(guest.state, host.state, keepsBalances)) host.release(day);
  for (const part of ['makeUps', 'progress']) addInto(host.state[part], guest.state[part]);
  for (const one of [...from.program.wins, ...from.program.sales])
    if (one.user === from.person.name) one.user = into.person.name;

  if (!from.rules.wallet) {
    if (!keepsBalances) for (const held of Object.entries(guest.wallet.balances())) guest.book('erased', ...held);
    guest.wallet.pourInto(keepsBalances ? host.wallet : undefined);
  }
  let inherited = {};
  let payTasks;
  bringScores(guest, host, keepsBalances, () => {
    if (!keepsBalances) return;
    for (const part of ['overpaid', 'debts']) addInto(host.state[part], guest.state[part]);
    for (const [prize, draws] of Object.entries(guest.state.towards))
      host.state.towards[prize] = [...(host.state.towards[prize] ?? []), ...draws];
    guest.state.freezes -= bringFreezes(host, guest.state.freezes);
    inherited = takeBackExcess(host, guest, own, accountOverpaid);
    guest.state.freezes -= bringFreezes(host, guest.state.freezes);
    payTasks = mergeTasks(guest.withOwnDeeds(), host);
    bringDeeds(guest, host);
    addInto(host.state.netPaid, guest.state.netPaid);
    host.state.credits.push(...guest.state.credits);
    for (const [day, mark] of Object.entries(guest.state.marks))
      if (counts(mark) && guest.state.receipts[day]?.length > 0) host.noteDay(day);
  });
  guest.book('erased', 'freezes', guest.state.freezes);
  joinReceipts(guest.state, host.state, own, keepsBalances, inherited);

  host.draws = draws;
  for (const { amount, ...one } of excessOver(host.program, host.rules, host.state.marks, own, guest.state.marks))
    if (amount < 0) host.pay({ ...one, amount: -amount });
  payTasks?.();
  host.repay();
  [from.person.wallet, into.person.wallet] = [guest.wallet, host.wallet];
  guest.state = newState();
  from.keep(guest);
  into.keep(host);
  return host.paid;
}
