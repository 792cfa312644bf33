// A program with a `wallet` keeps only the user's freezes. Their other balances and debts are in their member of the
// program that owns the wallet. The rules see the two members as one.
import { addAmounts } from '../../plumbing/collections.js';
import { FREEZES } from '../assets.js';
import { withAmount } from '../member/draft.js';
import { type Member, MemberCopy, NONE, newMember } from '../member/member.js';

export function isShared(asset: string): boolean {
  return asset !== FREEZES;
}

export function sharedOf(balances: ReadonlyMap<string, number>): Map<string, number> {
  return new Map([...balances].filter(([asset]) => isShared(asset)));
}

export function freezesOf(balances: ReadonlyMap<string, number>): ReadonlyMap<string, number> {
  const freezes = balances.get(FREEZES);
  return freezes ? new Map([[FREEZES, freezes]]) : NONE;
}

/** The shared assets of one set of balances, with the freezes of another. */
function withFreezesOf(
  balances: ReadonlyMap<string, number>,
  other: ReadonlyMap<string, number>,
): ReadonlyMap<string, number> {
  const freezes = other.get(FREEZES) ?? 0;
  return freezes === 0 && !balances.has(FREEZES) ? balances : withAmount(balances, FREEZES, freezes);
}

/** The member as the rules see them, with the wallet's balances as their own. */
export function withWallet(own: Member, owner: Member): Member {
  const joined = new MemberCopy(own);
  joined.balances =
    own.balances.size === 0 ? withFreezesOf(owner.balances, NONE) : addAmounts(sharedOf(owner.balances), own.balances);
  if (owner.debts.size > 0) joined.debts = withFreezesOf(owner.debts, own.debts);
  joined.lots = owner.lots;
  joined.external = { tags: own.external.tags, walletZone: owner.timeZone };
  return joined;
}

/** The two members to store, after the rules have changed one that `withWallet` gave. */
export function splitWallet(joined: Member, wallet: Member): { own: Member; owner: Member } {
  const [own, owner] = [new MemberCopy(joined), new MemberCopy(wallet)];
  own.balances = freezesOf(joined.balances);
  own.lots = newMember.lots;
  owner.balances = withFreezesOf(joined.balances, wallet.balances);
  owner.lots = joined.lots;
  own.debts = freezesOf(joined.debts);
  owner.debts = withFreezesOf(joined.debts, wallet.debts);
  return { own, owner };
}

export function withTags(member: Member, tags: ReadonlySet<string> | undefined): Member {
  if (!tags) return member;
  const tagged = new MemberCopy(member);
  tagged.external = { tags, walletZone: member.external.walletZone };
  return tagged;
}
