import { isDeepStrictEqual } from 'node:util';
import { nameField, parse, strict, wholeNumber } from '../input/fields.js';
import { DaybitError, invalid, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { earn } from '../rules/commands.js';
import { type Member, newMember, todayOf } from '../rules/member/member.js';
import { compileRules, isRunning } from '../rules/program/compiled.js';
import { type ProgramRules, parseProgramRules, withDefaults } from '../rules/program/written.js';
import { rewardsIn } from '../rules/results.js';
import { settledFor } from '../rules/streaks/freezes.js';
import { insertRules, type RulesRow } from '../sql/names.js';
import { createStockLock } from '../sql/stock.js';
import { addName, type Catalog } from '../store/catalog.js';
import { noteRuleChange } from '../store/rule-changes.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import { daysIn, formatDay, plus } from '../time/days.js';
import type { ProgramInfo, Programs } from './api.js';
import { checkWallet } from './wallet-check.js';

const putOptions = strict({ ifVersion: wholeNumber(0, 2 ** 31 - 1).optional() });
const previewOptions = strict({ days: wholeNumber(1, limits.previewDays).optional() });

function infoOf(id: string, { version, rules, createdMs }: RulesRow): ProgramInfo {
  return { id, version, rules: structuredClone(rules), updatedAt: new Date(createdMs).toISOString() };
}

/** The program's present version, unless `rules` would change it. */
function unchanged(
  catalog: Catalog,
  id: string,
  rules: ProgramRules,
  ifVersion: number | undefined,
): RulesRow | undefined {
  const source = catalog.sources.get(id);
  if (source?.kind === 'event') throw invalid(`id ${quote(id)} is the name of an event. Give the program another.`);
  const present = source && catalog.written.get(source.id);
  if (ifVersion !== undefined && ifVersion !== (present?.version ?? 0)) {
    const state = present ? `is at version ${present.version}` : 'does not exist';
    throw new DaybitError(
      'version_conflict',
      `Program ${id} ${state}, but version ${ifVersion} was expected. Read it again, then make your change.`,
    );
  }
  return present && isDeepStrictEqual(withDefaults(present.rules), withDefaults(rules)) ? present : undefined;
}

export function createPrograms({ catalogs, nowMs }: Store, tasks: Tasks): Omit<Programs, 'estimate'> {
  return {
    async put(name, written, options = {}) {
      const id = parse(nameField, name, 'id');
      const rules = parseProgramRules(written);
      const { ifVersion } = parse(putOptions, options, 'options');
      const same = unchanged(await catalogs.latest(), id, rules, ifVersion);
      if (same) return infoOf(id, same);

      const { row, recounts } = await catalogs.change(async (tx, catalog) => {
        const before = catalog.sources.get(id);
        const raced = unchanged(catalog, id, rules, ifVersion);
        if (raced) return { row: raced, recounts: false };
        await checkWallet(tx, catalog, id, rules);
        const source = before?.id ?? addName(tx, catalog, 'program', id);
        const row = { source, version: (catalog.written.get(source)?.version ?? 0) + 1, rules, createdMs: nowMs() };
        insertRules(tx, row);
        if (rules.pools) createStockLock(tx, source);
        const after = compileRules(rules, catalog.settings.timeZone);
        return { row, recounts: before !== undefined && noteRuleChange(tx, catalog, before, after, row.createdMs) };
      });

      if (recounts) await tasks.begin('recount');
      return infoOf(id, row);
    },

    async get(id) {
      await catalogs.latest();
      const source = await catalogs.source(id, 'program');
      return infoOf(id, catalogs.current.written.get(source.id) as RulesRow);
    },

    async list() {
      const { sources, written } = await catalogs.latest();
      return [...sources.values()].flatMap(({ id, name, kind }) =>
        kind === 'program' ? infoOf(name, written.get(id) as RulesRow) : [],
      );
    },

    async preview(written, options = {}) {
      const rules = compileRules(parseProgramRules(written), catalogs.current.settings.timeZone);
      const { days = 30 } = parse(previewOptions, options, 'options');
      const from = Number.isFinite(rules.starts) ? rules.starts : todayOf(newMember, rules, nowMs()).day;
      let member: Member = newMember;
      return daysIn({ from, to: plus(from, days - 1) })
        .filter((day) => isRunning(rules, day))
        .map((day) => {
          const draft = settledFor(member, rules, day);
          earn(draft, rules, day, null);
          member = draft;
          return { day: formatDay(day), rewards: rewardsIn(draft.changes) };
        });
    },
  };
}
