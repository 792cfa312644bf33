// What moved one of a user's balances, in every program of the wallet.
import type { VNode } from 'preact';
import type { StatementLine } from '../../../src/index.js';
import { count, instant, signed } from '../format.js';
import { Select } from '../parts/fields.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { setParams, usePinned } from '../route.js';
import { type EntryListProps, EntryTitle, notesOf, useEntryPages } from './entry-list.js';
import { daysOf, originsText } from './entry-words.js';
import { balanceOf, type Profile, readStatement } from './profile.js';

function detailsOf({ program, entry }: StatementLine, asset: string, { status, wallet }: Profile): string {
  const where =
    program === null ? t('in another program', '其他活动') : wallet.isShared && t(`in ${program}`, `活动 ${program}`);
  const [days, origins] = [daysOf(entry), originsText(entry, asset)];
  const isForOtherDays = days && !instant(entry.at, status.timeZone).startsWith(days);
  return [where, isForOtherDays && t(`for ${days}`, `对应 ${days}`), origins !== entry.task && origins]
    .filter(Boolean)
    .join(' · ');
}

export function Statement(props: EntryListProps): VNode {
  const { subject, profile, onReverse } = props;
  const { status, wallet } = profile;
  const { assets, owner, isShared } = wallet;
  const asset = usePinned('asset', assets.find((name) => balanceOf(status, name) > 0) ?? (assets[0] as string));
  const { load, pager } = useEntryPages(props, asset, async (limit, cursor) => {
    const { lines, nextCursor } = await readStatement(subject, asset, limit, cursor);
    return { items: lines, nextCursor };
  });
  const title = t('Statement', '明细');
  const hint = isShared
    ? t(
        `What moved this balance, in every program on the wallet of ${owner}.`,
        `该余额的全部变动，包括共用 ${owner} 钱包的所有活动。`,
      )
    : t('What moved this balance.', '该余额的全部变动。');
  return (
    <Panel
      title={title}
      hint={hint}
      actions={
        <>
          <Select
            label={t('Asset of the statement', '明细的资产')}
            value={asset}
            options={assets}
            onChange={(name) => setParams({ asset: name })}
          />
          {pager}
        </>
      }
    >
      <Loaded load={load}>
        {({ rows }) => (
          <div class="statement">
            <Table
              label={title}
              head={[t('When', '时间'), t('What', '类型'), t('Amount', '变动'), t('Balance', '余额')]}
              numbersFrom={2}
              rows={rows.map((row) => [
                instant(row.entry.at, status.timeZone),
                <div key="what" class="wrapping">
                  <EntryTitle row={row} onReverse={onReverse} />{' '}
                  <time class="quiet">{instant(row.entry.at, status.timeZone)}</time>
                  <span class="quiet">{detailsOf(row, asset, profile)}</span>
                  <div class="quiet">{notesOf(row.entry)}</div>
                </div>,
                <span key="amount" class={row.amount < 0 ? 'loss' : 'gain'}>
                  {signed(row.amount)}
                </span>,
                count(row.balance),
              ])}
              empty={t(`The user has never held ${asset}.`, `该用户没有 ${asset} 的变动记录。`)}
            />
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
