import { isDeepStrictEqual } from 'node:util';
import { DaybitError, invalidField, quote } from '../plumbing/errors.js';
import { boardHistoryAfter } from '../rules/boards/board-rule.js';
import { newMember, todayOf } from '../rules/member/member.js';
import { compileRules, idHistoryAfter } from '../rules/program/compiled.js';
import { type ProgramRules, withDefaults } from '../rules/program/written.js';
import { historyAfter, NO_HISTORY } from '../rules/streaks/schedule.js';
import { insertAudit } from '../sql/audit.js';
import type { Queries, Transaction } from '../sql/database.js';
import { insertRules, lockName, type RulesRow, readDeletedVersion } from '../sql/names.js';
import { createStockLock } from '../sql/stock.js';
import { addName, type Catalog } from '../store/catalog.js';
import { noteRuleChange } from '../store/rule-changes.js';
import type { Store } from '../store/store.js';
import type { Sweeps } from '../store/sweeps.js';
import { checkChange } from './change-check.js';
import { infoOf } from './program-reads.js';
import type { SavedProgram } from './results.js';
import { neverPaysOf } from './unsaved-rules.js';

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

/** The tasks and boards that would not have what the program's users have done so far. */
function restartsOf(catalog: Catalog, id: string, rules: ProgramRules): SavedProgram['restarts'] {
  const source = catalog.sources.get(id);
  const present = source && catalog.written.get(source.id);
  if (!present) return [];
  const { history, version } = present;
  const rounds = new Map(history.tasks?.map(([task, , , round]) => [task, round]));
  const tasks = idHistoryAfter(history, rules).tasks.filter(([task, , , round]) => round > (rounds.get(task) ?? 0));
  const boards = boardHistoryAfter(history.boards, rules, version + 1).boards.filter(({ since }) => since > version);
  return [
    ...tasks.map(([task]) => ({ kind: 'task' as const, id: task })),
    ...boards.map((board) => ({ kind: 'board' as const, id: board.id })),
  ];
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
  const schedule = present ? historyAfter(present.history, present.rules, rules, today) : NO_HISTORY;
  const history = {
    ...schedule,
    ...idHistoryAfter(present?.history ?? NO_HISTORY, rules),
    boards: boardHistoryAfter(present?.history.boards, rules, version),
  };
  const row = { source, version, rules, createdMs, actor, history };
  insertRules(tx, row);
  insertAudit(tx, { atMs: createdMs, actor: actor ?? undefined, action: 'program_saved', name: id });
  if (rules.pools || rules.items) createStockLock(tx, source);
  if (before) noteRuleChange(tx, catalog, before, after, createdMs);
  return row;
}

export async function saveProgram(
  { catalogs, reads, nowMs }: Store,
  sweeps: Sweeps,
  input: { id: string; rules: ProgramRules; ifVersion?: number; dryRun?: boolean; actor?: string },
): Promise<SavedProgram> {
  const { id, rules, ifVersion, dryRun, actor = null } = input;
  const latest = await catalogs.latest();
  const same = unchanged(latest, id, rules, ifVersion);
  if (dryRun) {
    if (!same) await checkChange(reads, latest, id, rules);
    const next = same ?? { version: await nextVersion(reads, latest, id), rules, createdMs: nowMs() };
    return { ...infoOf(id, next), neverPays: neverPaysOf(latest, rules, id), restarts: restartsOf(latest, id, rules) };
  }
  if (same) return infoOf(id, same);

  const row = await catalogs.change(
    (tx, catalog) =>
      unchanged(catalog, id, rules, ifVersion) ?? save(tx, catalog, id, { rules, createdMs: nowMs(), actor }),
  );
  if (row.version > 1) await sweeps.begin('recount', 'file_streaks');
  return infoOf(id, row);
}
