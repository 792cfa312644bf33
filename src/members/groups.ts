import type { Call } from '../plumbing/batcher.js';
import { added } from '../plumbing/collections.js';
import { definitionOf } from '../rules/commands.js';
import type { Catalog } from '../store/catalog.js';
import type { Answer, Write } from './write.js';

/** `Array.of`, at a tenth of its cost. */
function listOf<Item>(...items: Item[]): Item[] {
  return items;
}

/**
 * The calls of one user to the programs of one wallet, in the order in which they came. Neither it nor its lists are
 * made by a literal, which V8 would come to allocate in the old generation: see `Call`.
 */
export class Group {
  readonly user: string;
  /** The wallet's owner first, then the other sources that the calls name. Mostly there is just one. */
  readonly sources: number[];
  readonly calls: Call<Write, Answer>[];

  constructor(first: Call<Write, Answer>, wallet: number) {
    const { user, source } = first.item;
    this.user = user;
    this.sources = source === wallet ? listOf(wallet) : listOf(wallet, source);
    this.calls = listOf(first);
  }
}

export function groupByWallet(calls: readonly Call<Write, Answer>[], { sourcesById }: Catalog): Group[] {
  const groups: Group[] = [];
  const byWallet = new Map<number, Map<string, Group>>();
  for (const call of calls) {
    const { source, user } = call.item;
    const wallet = sourcesById.get(source)?.wallet ?? source;
    const byUser = byWallet.get(wallet) ?? added(byWallet, wallet, new Map<string, Group>());
    const known = byUser.get(user);
    if (!known) {
      const group = new Group(call, wallet);
      byUser.set(user, group);
      groups.push(group);
      continue;
    }
    known.calls.push(call);
    if (!known.sources.includes(source)) known.sources.push(source);
  }
  return groups;
}

export function usersOf(groups: readonly Group[]): string[] {
  return groups.map(({ user }) => user);
}

export function writesOf({ calls }: Group): Write[] {
  return calls.map(({ item }) => item);
}

/** The writes that one transaction can decide: those before the first that must go first in a transaction but does not. */
export function nextWritesOf(group: Group): Write[] {
  const writes = writesOf(group);
  for (let index = 1; index < writes.length; index++)
    if (definitionOf((writes[index] as Write).command).goesFirst) return writes.slice(0, index);
  return writes;
}
