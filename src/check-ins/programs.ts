import { isDeepStrictEqual } from 'node:util';
import { actorField, flagField, nameField, parse, strict, wholeNumber } from '../input/fields.js';
import { AnswerSize } from '../plumbing/answer-size.js';
import { DaybitError, invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { earn } from '../rules/check-in.js';
import { type Member, newMember, todayOf } from '../rules/member/member.js';
import { compileRules, isRunning } from '../rules/program/compiled.js';
import { neverPaysIn } from '../rules/program/never-pays.js';
import { type ProgramRules, parseProgramRules, withDefaults } from '../rules/program/written.js';
import { rewardsIn } from '../rules/results.js';
import { settledFor } from '../rules/streaks/freezes.js';
import { historyAfter, NO_HISTORY } from '../rules/streaks/schedule.js';
import { insertAudit } from '../sql/audit.js';
import type { Queries, Transaction } from '../sql/database.js';
import { insertRules, lockName, type RulesRow, readDeletedVersion, readRulesVersions } from '../sql/names.js';
import { createStockLock } from '../sql/stock.js';
import { addName, type Catalog } from '../store/catalog.js';
import { noteRuleChange } from '../store/rule-changes.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import { daysIn, formatDay, plus } from '../time/days.js';
import type { ProgramInfo, Programs, ProgramVersion } from './api.js';
import { checkChange } from './change-check.js';

/** One version can take a megabyte. */
const VERSIONS_AT_ONCE = 32;

const putOptions = strict({
  ifVersion: wholeNumber(0, 2 ** 31 - 1).optional(),
  dryRun: flagField.optional(),
  actor: actorField.optional(),
});
const versionsOptions = strict({
  limit: wholeNumber(1, limits.pageSize).optional(),
  before: wholeNumber(1, 2 ** 31 - 1).optional(),
});
const previewOptions = strict({ days: wholeNumber(1, limits.previewDays).optional() });

function infoOf(
  id: string,
  { version, rules, createdMs }: Pick<RulesRow, 'version' | 'rules' | 'createdMs'>,
): ProgramInfo {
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
  if (source?.kind === 'event')
    throw invalidField('id', `${quote(id)} is the name of an event. Give the program another.`, {
      code: 'name_is_event',
      name: id,
    });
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

/** The versions of a name go on counting after its program is deleted, so no stale `ifVersion` fits a new program. */
async function nextVersion(queries: Queries, catalog: Catalog, id: string): Promise<number> {
  return (catalog.sources.get(id)?.version ?? (await readDeletedVersion(queries, id))) + 1;
}

/** Stores the next version of a program. The catalog must be one that `change` gave. */
async function save(
  tx: Transaction,
  catalog: Catalog,
  id: string,
  { rules, createdMs, actor }: Pick<RulesRow, 'rules' | 'createdMs' | 'actor'>,
): Promise<RulesRow> {
  const before = catalog.sources.get(id);
  const after = compileRules(rules, catalog.settings.timeZone);
  // This waits for a write that is making the program's first ledger entry.
  if (before) await lockName(tx, before.id);
  await checkChange(tx, catalog, id, rules);
  const version = await nextVersion(tx, catalog, id);
  const source = before?.id ?? addName(tx, catalog, 'program', id);
  const present = catalog.written.get(source);
  const today = todayOf(newMember, after, createdMs).day;
  const history = present ? historyAfter(present.history, present.rules, rules, today) : NO_HISTORY;
  const row = { source, version, rules, createdMs, actor, history };
  insertRules(tx, row);
  insertAudit(tx, { atMs: createdMs, actor: actor ?? undefined, action: 'program_saved', name: id });
  if (rules.pools) createStockLock(tx, source);
  if (before) noteRuleChange(tx, catalog, before, after, createdMs);
  return row;
}

export function createPrograms({ catalogs, reads, nowMs }: Store, tasks: Tasks): Omit<Programs, 'estimate' | 'delete'> {
  return {
    async put(name, written, options = {}) {
      const id = parse(nameField, name, 'id');
      const rules = parseProgramRules(written);
      const { ifVersion, dryRun, actor = null } = parse(putOptions, options, 'options');
      const latest = await catalogs.latest();
      const same = unchanged(latest, id, rules, ifVersion);
      if (dryRun) {
        if (!same) await checkChange(reads, latest, id, rules);
        const next = same ?? { version: await nextVersion(reads, latest, id), rules, createdMs: nowMs() };
        return { ...infoOf(id, next), neverPays: neverPaysIn(rules) };
      }
      if (same) return infoOf(id, same);

      const row = await catalogs.change(
        (tx, catalog) =>
          unchanged(catalog, id, rules, ifVersion) ?? save(tx, catalog, id, { rules, createdMs: nowMs(), actor }),
      );
      if (row.version > 1) await tasks.begin('recount', 'file_streaks');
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

    async versions(id, options = {}) {
      const { limit = 100, before = 2 ** 31 - 1 } = parse(versionsOptions, options, 'options');
      await catalogs.latest();
      const source = await catalogs.source(id, 'program');
      const [found, size]: [ProgramVersion[], AnswerSize] = [[], new AnswerSize()];
      while (found.length < limit) {
        const wanted = Math.min(limit - found.length, VERSIONS_AT_ONCE);
        const rows = await readRulesVersions(reads, source.id, found.at(-1)?.version ?? before, wanted);
        for (const { version, rules, createdMs, actor } of rows) {
          const saved = { version, rules, updatedAt: new Date(createdMs).toISOString(), actor };
          found.push(size.counted(saved, 'Give a lower limit, and go on with before.'));
        }
        if (rows.length < wanted) break;
      }
      return found;
    },

    async preview(written, options = {}) {
      const parsed = parseProgramRules(written);
      const neverPays = neverPaysIn(parsed);
      const rules = compileRules(parsed, catalogs.current.settings.timeZone);
      const { days = 30 } = parse(previewOptions, options, 'options');
      const from = Number.isFinite(rules.starts) ? rules.starts : todayOf(newMember, rules, nowMs()).day;
      const size = new AnswerSize();
      let member: Member = newMember;
      return daysIn({ from, to: plus(from, days - 1) })
        .filter((day) => isRunning(rules, day))
        .map((day, index) => {
          const draft = settledFor(member, rules, day);
          earn(draft, rules, day, null);
          member = draft;
          const paid = size.counted({ day: formatDay(day), rewards: rewardsIn(draft.changes) }, 'Ask for fewer days.');
          return index === 0 && neverPays.length > 0 ? { ...paid, neverPays } : paid;
        });
    },
  };
}
