// A program with a `wallet` keeps only its freezes. All its other balances are those of the user's member in the owner.
import { addAmounts } from '../../plumbing/collections.js';
import { FREEZES } from '../assets.js';
import { type Member, NONE } from '../member/member.js';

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

/** The member as the rules see them, with the wallet's balances as their own. */
export function withWallet(own: Member, owner: Member): Member {
  return {
    ...own,
    balances: addAmounts(sharedOf(owner.balances), own.balances),
    lots: owner.lots,
    surroundings: { tags: own.surroundings.tags, walletZone: owner.timeZone },
  };
}

/** The two members to store, after the rules have changed one that `withWallet` gave. */
export function splitWallet(joined: Member, owner: Member): { own: Member; owner: Member } {
  return {
    own: { ...joined, balances: freezesOf(joined.balances), lots: [] },
    owner: { ...owner, balances: addAmounts(sharedOf(joined.balances), freezesOf(owner.balances)), lots: joined.lots },
  };
}

export function withTags(member: Member, tags: ReadonlySet<string> | undefined): Member {
  return tags ? { ...member, surroundings: { tags, walletZone: member.surroundings.walletZone } } : member;
}
