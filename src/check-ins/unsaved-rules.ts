// Rules that are only tried out still depend on the other programs of the wallet that they would use.

import { compileRules, type Rules } from '../rules/program/compiled.js';
import { type NeverPays, neverPaysIn } from '../rules/program/never-pays.js';
import type { ProgramRules } from '../rules/program/written.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';

/** The other programs of the wallet, by name, if the program `id` had these rules. A preview and an estimate have no id. */
export function sharersOf(catalog: Catalog, { wallet }: ProgramRules, id?: string): Map<string, ProgramRules> {
  const owner = catalog.sources.get(wallet ?? id ?? '');
  const others = owner ? programsOfWallet(catalog, owner.id).filter(({ name }) => name !== id) : [];
  return new Map(others.map((other) => [other.name, catalog.written.get(other.id)?.rules ?? {}]));
}

export function compileUnsaved(catalog: Catalog, written: ProgramRules, id?: string): Rules {
  return compileRules(written, catalog.settings.timeZone, {
    owner: catalog.sources.get(written.wallet ?? '')?.rules,
    levelAssets: [written, ...sharersOf(catalog, written, id).values()].flatMap(({ levels }) => levels?.asset ?? []),
  });
}

export function neverPaysOf(catalog: Catalog, written: ProgramRules, id?: string): NeverPays[] {
  return neverPaysIn(written, compileUnsaved(catalog, written, id), [...sharersOf(catalog, written, id).values()]);
}
