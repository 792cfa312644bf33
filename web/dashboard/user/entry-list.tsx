// What the ledger and the statement share: their pages, and the way from an entry to its reversal.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LedgerEntry, Remainder } from '../../../src/index.js';
import { pagesOf } from '../api.js';
import { type Load, useLoad } from '../load.js';
import { Pager } from '../parts/pager.js';
import { Note } from '../parts/panel.js';
import { useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { changesText, entryName, remainderText, takenBackBy } from './entry-words.js';
import { LARGEST_PAGE, type Profile, readRemainders, type Subject } from './profile.js';

const PAGE_SIZE = 12;

interface Listed {
  /** Null where the operator's key does not reach it. */
  program: string | null;
  entry: LedgerEntry;
}

export interface Row extends Listed {
  /** Absent if the entry cannot be reversed. */
  remainder?: Remainder;
  /** The spend that took this grant back, or as much of it as the user still had. */
  takenBack?: LedgerEntry;
}

export interface EntryListProps {
  subject: Subject;
  profile: Profile;
  onReverse(program: string, entry: LedgerEntry, remainder: Remainder): void;
}

type Read<Item> = (limit: number, cursor?: string) => Promise<{ items: Item[]; nextCursor: string | null }>;

interface Page<Item> {
  rows: (Item & Row)[];
  hasOlder: boolean;
}

async function readRemaindersOf(user: string, items: readonly Listed[]): Promise<Map<string, Remainder>> {
  const programs = new Set(items.flatMap(({ program }) => program ?? []));
  const reads = [...programs].map((program) =>
    readRemainders(
      { program, user },
      items.flatMap((item) => (item.program === program ? item.entry.id : [])),
    ),
  );
  return new Map((await Promise.all(reads)).flat().map((remainder) => [remainder.entry, remainder]));
}

/** It reads from the newest entry on, since the server's pages can be short, and a newer spend tells of a grant that it took back. */
async function readPage<Item extends Listed>(user: string, read: Read<Item>, number: number): Promise<Page<Item>> {
  const end = number * PAGE_SIZE;
  const all: Item[] = [];
  for await (const { items } of pagesOf((cursor) => read(Math.min(end + 1, LARGEST_PAGE), cursor)))
    if (all.push(...items) > end) break;
  const shown = all.slice(end - PAGE_SIZE, end);
  const remainders = await readRemaindersOf(user, shown);
  const takenBack = new Map(all.map(({ entry }) => [takenBackBy(entry).grant, entry]));
  return {
    rows: shown.map((item) => ({
      ...item,
      remainder: remainders.get(item.entry.id),
      takenBack: takenBack.get(item.entry.id),
    })),
    hasOlder: all.length > end,
  };
}

/** `list` names what `read` reads. Another list starts at its first page. */
export function useEntryPages<Item extends Listed>(
  { subject, profile }: EntryListProps,
  list: string,
  read: Read<Item>,
): { load: Load<Page<Item>>; pager: VNode } {
  const [turned, setTurned] = useState({ list, number: 1 });
  const number = turned.list === list ? turned.number : 1;
  const load = useLoad(() => readPage(subject.user, read, number), [list, number, profile.revision]);
  const turnBy = (pages: number) => () => setTurned({ list, number: number + pages });
  const pager = (
    <Pager onNewer={number > 1 ? turnBy(-1) : undefined} onOlder={load.data?.hasOlder ? turnBy(1) : undefined} />
  );
  return { load, pager };
}

/** An entry's name, how much of it has been reversed, and the button that reverses the rest. */
export function EntryTitle({ row, onReverse }: { row: Row } & Pick<EntryListProps, 'onReverse'>): VNode {
  const mayWrite = useMay('write');
  const { program, entry, remainder, takenBack } = row;
  const name = entryName(entry);
  const taken = takenBack && changesText(takenBack.changes);
  const left = remainder?.reversed === 'part' && remainderText(remainder);
  return (
    <span class="entry-title">
      <span>{name}</span>
      {program && remainder && remainder.reversed !== 'whole' && !takenBack && (
        <button
          type="button"
          class="plain"
          disabled={!mayWrite}
          aria-label={`${t('Reverse', '冲正')} ${name} ${changesText(entry.changes)}`.trim()}
          onClick={() => onReverse(program, entry, remainder)}
        >
          {t('Reverse', '冲正')}
        </button>
      )}
      {taken && <span class="tag">{t(`taken back: ${taken}`, `已收回：${taken}`)}</span>}
      {remainder?.reversed === 'whole' && <span class="tag">{t('reversed', '已冲正')}</span>}
      {left && <span class="tag">{t(`partly reversed, ${left} left`, `已部分冲正，剩余 ${left}`)}</span>}
    </span>
  );
}

/** Null if the entry has none, so that a phone leaves their line out. */
export function notesOf(entry: LedgerEntry): VNode | null {
  const { privateNote } = takenBackBy(entry);
  if (!entry.note && !privateNote) return null;
  return (
    <>
      {entry.note && <Note>{entry.note}</Note>}
      {privateNote && (
        <Note>
          <span class="tag">{t('private', '内部')}</span> {privateNote}
        </Note>
      )}
    </>
  );
}
