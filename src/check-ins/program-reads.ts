// What programs there are, and what rules would pay.

import { AnswerSize } from '../plumbing/answer-size.js';
import { type Member, newMember, todayOf } from '../rules/member/member.js';
import { isRunning } from '../rules/program/compiled.js';
import type { ProgramRules } from '../rules/program/written.js';
import { playDay } from '../rules/replay.js';
import { rewardsIn } from '../rules/results.js';
import { type RulesRow, readRulesVersions } from '../sql/names.js';
import type { Store } from '../store/store.js';
import { daysIn, formatDay, plus } from '../time/days.js';
import type { PreviewDay, ProgramInfo, ProgramVersion } from './results.js';
import { compileUnsaved, neverPaysOf } from './unsaved-rules.js';

/** One version can take a megabyte. */
const VERSIONS_AT_ONCE = 32;

export function infoOf(
  id: string,
  { version, rules, createdMs }: Pick<RulesRow, 'version' | 'rules' | 'createdMs'>,
): ProgramInfo {
  return { id, version, rules: structuredClone(rules), updatedAt: new Date(createdMs).toISOString() };
}

export async function getProgram({ catalogs }: Store, id: string): Promise<ProgramInfo> {
  await catalogs.latest();
  const source = await catalogs.source(id, 'program');
  return infoOf(id, catalogs.current.written.get(source.id) as RulesRow);
}

export async function listPrograms({ catalogs }: Store): Promise<ProgramInfo[]> {
  const { sources, written } = await catalogs.latest();
  return [...sources.values()].flatMap(({ id, name, kind }) =>
    kind === 'program' ? infoOf(name, written.get(id) as RulesRow) : [],
  );
}

export async function programVersions(
  { catalogs, reads }: Store,
  id: string,
  limit: number,
  before: number,
): Promise<ProgramVersion[]> {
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
}

export function previewRules({ catalogs, nowMs }: Store, written: ProgramRules, days: number): PreviewDay[] {
  const neverPays = neverPaysOf(catalogs.current, written);
  const rules = compileUnsaved(catalogs.current, written);
  const from = Number.isFinite(rules.starts) ? rules.starts : todayOf(newMember, rules, nowMs()).day;
  const size = new AnswerSize();
  let member: Member = newMember;
  return daysIn({ from, to: plus(from, days - 1) })
    .filter((day) => isRunning(rules, day))
    .map((day, index) => {
      const draft = playDay(member, rules, day);
      member = draft;
      const paid = size.counted({ day: formatDay(day), rewards: rewardsIn(draft.changes) }, 'Ask for fewer days.');
      return index === 0 && neverPays.length > 0 ? { ...paid, neverPays } : paid;
    });
}
