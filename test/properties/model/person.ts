// A user in all programs at once, and the merging of two.
import { addDays } from './dates.js';
import { counts } from './earnings.js';
import { newState } from './payments.js';
import { ModelWallet } from './wallet.js';

const STRONGEST_FIRST = ['checked', 'made_up', 'excused', 'frozen'];

export class ModelPerson {
  tags = new Set();
  wallet = new ModelWallet();
  hidden = false;
  blocked = false;
  /** From a merge until they have a day or a tag again. */
  isMergedAway = false;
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
    host.hidden ||= this.hidden;
    host.blocked ||= this.blocked;
    Object.assign(this, { tags: new Set(), hidden: false, isMergedAway: true });
    return true;
  }
}

/** Undefined if all they have is progress that no call can reach any more, which may or may not be forgotten yet. */
export function hasAnything(user, now) {
  const { marks, freezes, overpaid, makeUps, progress, zone, goal } = user.state;
  const balances = user.rules.wallet ? {} : user.person.wallet.balances();
  const held = [marks, overpaid, makeUps, balances].flatMap(Object.values);
  if ([...held, freezes, zone, goal, user.program.won({ user: user.person.name })].some(Boolean)) return true;
  const days = Object.keys(progress);
  if (days.length === 0) return false;
  return days.some((day) => day >= addDays(user.today(now), -1)) || undefined;
}

function addInto(sums, amounts) {
  for (const [key, amount] of Object.entries(amounts)) sums[key] = (sums[key] ?? 0) + amount;
}

function joinDays(guest, host, keepsBalances) {
  for (const [day, brought] of Object.entries(guest.marks)) {
    const own = host.marks[day];
    const mark = STRONGEST_FIRST.find((one) => one === own || one === brought);
    const isPaidAlike = (other) => other === mark || (counts(other) && counts(mark));
    // The host's ledger has none of the guest's entries, just as if they had been dropped by age.
    const guests = keepsBalances && isPaidAlike(brought) ? (guest.receipts[day] ?? []) : [];
    const owns = isPaidAlike(own) ? (host.receipts[day] ?? []) : [];
    host.marks[day] = mark;
    host.receipts[day] = [...owns, ...guests.map((receipt) => ({ ...receipt, at: -1 }))];
  }
}

/** Joins two users of one program. */
export function mergeUsers(from, into, now, keepsBalances) {
  const [guest, host] = [from, into].map((user) => user.copy(now).settleAt(now));
  joinDays(guest.state, host.state, keepsBalances);
  for (const part of ['overpaid', 'makeUps', 'progress']) addInto(host.state[part], guest.state[part]);
  if (keepsBalances) addInto(host.state.netPaid, guest.state.netPaid);
  for (const win of from.program.wins) if (win.user === from.person.name) win.user = into.person.name;

  const room = keepsBalances ? Math.max(0, into.rules.maxFreezes - host.state.freezes) : 0;
  const freezes = Math.min(room, guest.state.freezes);
  host.state.freezes += freezes;
  guest.book('erased', 'freezes', guest.state.freezes - freezes);
  if (!from.rules.wallet) {
    if (!keepsBalances) for (const held of Object.entries(guest.wallet.balances())) guest.book('erased', ...held);
    guest.wallet.pourInto(keepsBalances ? host.wallet : undefined);
    [from.person.wallet, into.person.wallet] = [guest.wallet, host.wallet];
  }
  guest.state = newState();
  from.keep(guest);
  into.keep(host);
}
