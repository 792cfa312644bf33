import type { Call } from '../plumbing/batcher.js';
import { getOrAdd } from '../plumbing/collections.js';
import type { Catalog } from '../store/catalog.js';
import type { Answer, Job } from './job.js';

/** The calls of one user to the programs of one wallet, in the order in which they came. */
export interface Group {
  user: string;
  /** The wallet's owner first, then the other sources that the calls name. Mostly there is just one. */
  sources: number[];
  calls: Call<Job, Answer>[];
}

export function groupByWallet(calls: readonly Call<Job, Answer>[], { sourcesById }: Catalog): Group[] {
  const groups: Group[] = [];
  const byWallet = new Map<number, Map<string, Group>>();
  for (const call of calls) {
    const { source, user } = call.item;
    const wallet = sourcesById.get(source)?.wallet ?? source;
    const byUser = getOrAdd(byWallet, wallet, () => new Map<string, Group>());
    const known = byUser.get(user);
    if (!known) {
      const group = { user, sources: source === wallet ? [wallet] : [wallet, source], calls: [call] };
      byUser.set(user, group);
      groups.push(group);
      continue;
    }
    known.calls.push(call);
    if (!known.sources.includes(source)) known.sources.push(source);
  }
  return groups;
}

export function jobsOf({ calls }: Group): Job[] {
  return calls.map(({ item }) => item);
}
