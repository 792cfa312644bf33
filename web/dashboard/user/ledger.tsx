// Every entry of a user in one program, also those that move no balance.
import type { VNode } from 'preact';
import type { LedgerEntry } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { count, instant, signed } from '../format.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { type EntryListProps, EntryTitle, notesOf, useEntryPages } from './entry-list.js';
import { daysOf, originsText } from './entry-words.js';
import { readLedger } from './profile.js';

function changesOf(entry: LedgerEntry): VNode | null {
  const { changes, withheld = [] } = entry;
  if (changes.length + withheld.length === 0) return null;
  return (
    <div class="changes wrapping">
      {Object.entries(sumByAsset(changes)).map(([asset, amount]) => (
        <span key={asset} class={amount < 0 ? 'loss' : 'gain'}>
          {signed(amount)} {asset} <span class="quiet">{originsText(entry, asset)}</span>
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

export function Ledger(props: EntryListProps): VNode {
  const { subject, profile, onReverse } = props;
  const { program } = subject;
  const { load, pager } = useEntryPages(props, program, async (limit, cursor) => {
    const { entries, nextCursor } = await readLedger(subject, limit, cursor);
    return { items: entries.map((entry) => ({ program, entry })), nextCursor };
  });
  const title = t('Ledger', '流水');
  const hint = profile.wallet.isShared
    ? t(
        `Only the entries in ${program}. The balances are shared with other programs, so the statement adds up to them.`,
        `仅包含 ${program} 的流水。余额与其他活动共用，核对余额请看“明细”。`,
      )
    : t('Every entry, also those that move no balance.', '全部流水，包括不涉及余额的操作。');
  return (
    <Panel title={title} hint={hint} actions={pager}>
      <Loaded load={load}>
        {({ rows }) => (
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
            rows={rows.map((row) => [
              instant(row.entry.at, profile.status.timeZone),
              <EntryTitle key="title" row={row} onReverse={onReverse} />,
              daysOf(row.entry),
              changesOf(row.entry),
              row.entry.actor && <bdi key="actor">{row.entry.actor}</bdi>,
              notesOf(row.entry),
            ])}
            empty={t('No entries. Imported days leave none.', '没有流水。导入的签到不产生流水。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}
