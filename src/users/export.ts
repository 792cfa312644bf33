import { entriesOf } from '../members/ledger.js';
import type { Reader } from '../members/reader.js';
import { type AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { FOREVER, PLACES } from '../rules/boards/board-rule.js';
import { ITEMS } from '../rules/items/item-rule.js';
import type { Member } from '../rules/member/member.js';
import type { Memos } from '../rules/memos.js';
import type { Source } from '../rules/program/source.js';
import { type OwnEntry, ownEntryOf } from '../rules/results.js';
import { allCounts } from '../rules/tasks/merge-tasks.js';
import { markedDaysOf } from '../rules/views/calendar.js';
import { statusOf } from '../rules/views/status.js';
import { readCounters } from '../sql/counters.js';
import { readMembers, sourcesOf } from '../sql/members.js';
import { readAllMemos } from '../sql/memos.js';
import { forUser } from '../sql/partitions.js';
import { readTags } from '../sql/tags.js';
import { readSlots } from '../sql/users.js';
import { type LoadedMember, wholeMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { formatDay } from '../time/days.js';
import type { UserExport } from './results.js';

type ExportedProgram = UserExport['programs'][number];

/** What the status does not show: past periods, and tasks, items and prizes that the rules no longer have. */
function countsOf(member: Member, memos: Memos): Pick<ExportedProgram, 'tasks' | 'purchases' | 'prizes'> {
  const { wins, sinceWin } = member;
  const tasks = [...allCounts(member, memos).values()]
    .sort((a, b) => (a.id === b.id ? a.round - b.round || (a.until ?? 0) - (b.until ?? 0) : a.id < b.id ? -1 : 1))
    .map(({ id, until, done, paid }) => ({ task: id, until: until === null ? null : formatDay(until), done, paid }));
  const all = [...new Set([...wins.keys(), ...sinceWin.keys()])].sort().map((key) => {
    const [pool = '', prize = ''] = key.split(' ');
    return { pool, prize, won: wins.get(key) ?? 0, drawsTowardsGuarantee: sinceWin.get(key) ?? 0 };
  });
  return {
    tasks,
    purchases: all.flatMap(({ pool, prize, won }) => (pool === ITEMS ? { item: prize, quantity: won } : [])),
    prizes: all.filter(({ pool }) => pool !== ITEMS),
  };
}

function scoresOf({ scores }: Member, { rules }: Source): ExportedProgram['scores'] {
  return scores.flatMap(({ board: number, period, score }) => {
    const board = number === PLACES ? 'today' : rules.boards.find((one) => one.number === number)?.id;
    return board ? { board, until: period === FOREVER ? null : formatDay(period), score } : [];
  });
}

/** With `size`, it throws once the export is larger than one answer of a server may be. */
export async function exportUser(store: Store, reader: Reader, user: string, size?: AnswerSize): Promise<UserExport> {
  const counted = <Part>(part: Part): Part => size?.counted(part, 'Export this user with the command line.') ?? part;
  const nowMs = store.nowMs();
  const found: (Omit<ExportedProgram, 'status'> & { source: Source; member: Member })[] = [];
  const rest = await forUser(store.reads, user).snapshot(async (tx) => {
    found.length = 0;
    const { sourcesById, tags, settings } = await store.catalogs.at((await readCounters(tx)).config, tx);
    const exported: UserExport = { user, programs: [], events: [], tags: [] };
    const slot = (await readSlots(tx, [user])).get(user);
    if (slot === undefined) return exported;

    for (const id of await sourcesOf(tx, [...sourcesById.keys()], user)) {
      const source = sourcesById.get(id) as Source;
      const { name, kind, rules } = source;
      const [row] = (await wholeMembers(tx, await readMembers(tx, id, [user]))) as [LoadedMember];
      const { member } = row.stored;
      const days = counted(markedDaysOf(member, rules, nowMs));
      if (kind === 'event') {
        if (days.length > 0) exported.events.push({ event: name, days: days.map(({ day }) => day) });
        continue;
      }
      const ledger: OwnEntry[] = [];
      for await (const { entry } of entriesOf(tx, settings, row, ENTRIES_AT_ONCE))
        ledger.push(counted(ownEntryOf(entry)));
      const counts = counted(countsOf(member, await readAllMemos(tx, id, slot)));
      found.push({ source, member, program: name, days, ...counts, scores: scoresOf(member, source), ledger });
    }
    const held = new Set((await readTags(tx, slot, slot)).map(({ tag }) => tag));
    exported.tags = [...tags].filter(([, id]) => held.has(id)).map(([name]) => name);
    return exported;
  });
  const programs = found.map(async ({ source, member, program, ...parts }) => {
    const status = await reader.answerFor(
      source,
      user,
      member,
      (whole, rules) => counted(statusOf(user, whole, rules, nowMs)),
      true,
    );
    return { program, status, ...parts };
  });
  return { ...rest, programs: await Promise.all(programs) };
}
