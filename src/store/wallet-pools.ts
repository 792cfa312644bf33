// Only the program that has a pool can draw from it. If another program of the same wallet gave the pool's name, that
// would become a balance that is worth nothing.

import { getOrAdd } from '../plumbing/collections.js';
import { invalid, quote } from '../plumbing/errors.js';
import { type Command, definitionOf } from '../rules/commands.js';
import type { Source } from '../rules/program/source.js';
import { type Catalog, programsOfWallet } from './catalog.js';

const poolsByWallet = new WeakMap<Catalog, Map<number, ReadonlyMap<string, Source>>>();

/** By name, the pools of all the programs that use a wallet, each with a program that has it. */
export function poolsOfWallet(catalog: Catalog, wallet: number): ReadonlyMap<string, Source> {
  const known = poolsByWallet.get(catalog) ?? new Map<number, ReadonlyMap<string, Source>>();
  poolsByWallet.set(catalog, known);
  const poolsOf = (program: Source): [string, Source][] =>
    [...program.rules.pools.keys()].map((name) => [name, program]);
  return getOrAdd(known, wallet, () => new Map(programsOfWallet(catalog, wallet).flatMap(poolsOf)));
}

/** Throws if a command gives a pool that its own program lacks, and another program of the wallet has. */
export function refuseOthersPools(catalog: Catalog, source: Source, command: Command): void {
  const given = definitionOf(command).gives?.(command);
  if (!given) return;
  for (const name of Object.keys(given)) {
    const holder = poolsOfWallet(catalog, source.wallet).get(name);
    if (holder && !source.rules.pools.has(name))
      throw invalid(
        `${quote(name)} is a pool of ${holder.name}, which shares a wallet with ${source.name}. Draw from it in ${holder.name}, or name an asset.`,
      );
  }
}
