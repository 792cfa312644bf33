import { entriesOf } from '../members/ledger.js';
import type { Reader } from '../members/reader.js';
import { type AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import type { Member } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { type OwnEntry, ownEntryOf } from '../rules/results.js';
import { markedDaysOf } from '../rules/views/calendar.js';
import { statusOf } from '../rules/views/status.js';
import { readCounters } from '../sql/counters.js';
import { readMembers, sourcesOf } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import { readTags } from '../sql/tags.js';
import { readSlots } from '../sql/users.js';
import { type LoadedMember, wholeMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import type { UserExport } from './results.js';

/** With `size`, it throws once the export is larger than one answer of a server may be. */
export async function exportUser(store: Store, reader: Reader, user: string, size?: AnswerSize): Promise<UserExport> {
  const counted = <Part>(part: Part): Part => size?.counted(part, 'Export this user with the command line.') ?? part;
  const nowMs = store.nowMs();
  const found: (Omit<UserExport['programs'][number], 'status'> & { source: Source; member: Member })[] = [];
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
      found.push({ source, member, program: name, days, ledger });
    }
    const held = new Set((await readTags(tx, slot, slot)).map(({ tag }) => tag));
    exported.tags = [...tags].filter(([, id]) => held.has(id)).map(([name]) => name);
    return exported;
  });
  const programs = found.map(async ({ source, member, program, days, ledger }) => {
    const status = await reader.answerFor(
      source,
      user,
      member,
      (whole, rules) => counted(statusOf(user, whole, rules, nowMs)),
      true,
    );
    return { program, status, days, ledger };
  });
  return { ...rest, programs: await Promise.all(programs) };
}
