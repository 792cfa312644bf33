import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LedgerEntry } from '../../../src/index.js';
import { pagesOf } from '../api.js';
import { eventTypes } from '../event-types.js';
import { amountsList, count, instant, rangeText, signed } from '../format.js';
import { useLoad } from '../load.js';
import { Pager } from '../parts/pager.js';
import { Note, Panel, Table } from '../parts/panel.js';
import { Loaded, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Profile, readLedger, type Subject } from './profile.js';
import { creditsOf, takenBackBy } from './take-back.js';

const PAGE_SIZE = 12;

interface Page {
  entries: LedgerEntry[];
  hasOlder: boolean;
  /** The ids of the entries that were taken back or reversed, wholly or in part. */
  takenBack: Set<string | undefined>;
}

/** The pages before the one that is shown are read too, since a newer entry tells whether a grant was taken back. */
async function readPage(subject: Subject, number: number): Promise<Page> {
  const takenBack = new Set<string | undefined>();
  let shown = { entries: [] as LedgerEntry[], hasOlder: false };
  for await (const { entries, nextCursor } of pagesOf((cursor) => readLedger(subject, PAGE_SIZE, cursor), number)) {
    for (const entry of entries) takenBack.add(entry.reverses ?? takenBackBy(entry).grant);
    shown = { entries, hasOlder: nextCursor !== null };
  }
  return { ...shown, takenBack };
}

function kindName(entry: LedgerEntry): string {
  if (takenBackBy(entry).grant) return t('Grant taken back', '收回发放');
  if (entry.kind === 'set_goal') return `${eventTypes().set_goal}: ${entry.goal ?? t('the program’s', '恢复默认')}`;
  if (entry.kind === 'carried_forward') return t('Carried forward', '历史结转');
  const [id, times = 1] = [entry.task ?? entry.item, entry.times ?? entry.quantity];
  return eventTypes()[entry.kind] + (id ? `: ${id}` : '') + (times > 1 ? ` × ${count(times)}` : '');
}

function Changes({ entry: { changes, withheld = [] } }: { entry: LedgerEntry }): VNode {
  return (
    <div class="changes">
      {changes.map(({ asset, amount, rule, pool, prize }, index) => (
        <span key={index} class={amount > 0 ? 'gain' : 'loss'}>
          {signed(amount)} {asset} <span class="quiet">{[rule, pool, prize].filter(Boolean).join(' › ')}</span>
        </span>
      ))}
      {withheld.map(({ rule, asset, amount }) => (
        <span key={`${rule} ${asset}`} class="warn">
          {t(`${count(amount)} ${asset} withheld`, `抵扣 ${count(amount)} ${asset}`)} <span class="quiet">{rule}</span>
        </span>
      ))}
    </div>
  );
}

function Notes({ entry }: { entry: LedgerEntry }): VNode {
  const { privateNote } = takenBackBy(entry);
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

interface LedgerProps {
  subject: Subject;
  profile: Profile;
  onTakeBack(grant: LedgerEntry): void;
}

export function Ledger({ subject, profile, onTakeBack }: LedgerProps): VNode {
  const mayWrite = useMay('write');
  const [number, setNumber] = useState(1);
  const load = useLoad(() => readPage(subject, number), [number, profile.revision]);
  const title = t('Ledger', '流水');
  const takeBack = (entry: LedgerEntry, isTakenBack: boolean): VNode | null => {
    const granted = entry.kind === 'grant' && amountsList(creditsOf(entry));
    if (!granted) return null;
    if (isTakenBack) return <span class="tag">{t('taken back', '已收回')}</span>;
    return (
      <button
        type="button"
        class="plain"
        disabled={!mayWrite}
        aria-label={t(`Take back ${granted}`, `收回 ${granted}`)}
        onClick={() => onTakeBack(entry)}
      >
        {t('Take back', '收回')}
      </button>
    );
  };
  return (
    <Panel
      title={title}
      actions={
        <Pager
          onNewer={number > 1 ? () => setNumber(number - 1) : undefined}
          onOlder={load.data?.hasOlder ? () => setNumber(number + 1) : undefined}
        />
      }
    >
      <Loaded load={load}>
        {({ entries, takenBack }) => (
          <Table
            label={title}
            head={[
              t('When', '时间'),
              t('What', '类型'),
              t('For day', '对应日期'),
              t('Changes', '变动'),
              t('By', '操作人'),
              t('Note', '备注'),
            ]}
            rows={entries.map((entry) => [
              instant(entry.at, profile.status.timeZone),
              <>
                {kindName(entry)} {takeBack(entry, takenBack.has(entry.id))}
              </>,
              entry.from && entry.to ? rangeText({ from: entry.from, to: entry.to }) : entry.day,
              <Changes key="changes" entry={entry} />,
              <bdi key="actor">{entry.actor}</bdi>,
              <Notes key="notes" entry={entry} />,
            ])}
            empty={t('No entries. Imported days leave none.', '没有流水。导入的签到不产生流水。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}
