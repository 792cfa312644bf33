// The listed places of one board, a page at a time.
import type { VNode } from 'preact';
import type { Leaderboard } from '../../../src/index.js';
import { count } from '../format.js';
import { Table, UserLink } from '../parts/panel.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';

const PAGE_SIZE = 20;

interface PlacesProps {
  board: Leaderboard;
  program: string;
  /** The heading of the scores. Absent where a score only repeats the rank. */
  unit?: string;
}

export function Places({ board: { entries, total }, program, unit }: PlacesProps): VNode {
  // The board can have shrunk since the link was made.
  const lastPage = Math.floor((entries.length - 1) / PAGE_SIZE) * PAGE_SIZE;
  const offset = Math.min(Number(param('offset') ?? 0), lastPage);
  const end = Math.min(offset + PAGE_SIZE, entries.length);
  // It only looks disabled, so that it keeps the focus on the first and the last page.
  const pageButton = (label: string, by: number, isPossible: boolean): VNode => (
    <button
      type="button"
      aria-disabled={!isPossible}
      onClick={() => isPossible && setParams({ offset: String(Math.max(0, offset + by)) })}
    >
      {label}
    </button>
  );
  const best = entries[0]?.score ?? 1;
  const scoreBar = (score: number): VNode => (
    <span class="score">
      <i style={{ width: `${(score / best) * 70}%` }} />
      <span style={{ minWidth: `${count(best).length}ch` }}>{count(score)}</span>
    </span>
  );
  return (
    <div class="places stack">
      <Table
        label={t('Places', '名次')}
        head={unit ? [t('Rank', '名次'), t('User', '用户'), unit] : [t('Place', '名次'), t('User', '用户')]}
        numbersFrom={2}
        rows={entries
          .slice(offset, end)
          .map(({ rank, user, score }) => [
            rank,
            <UserLink key={user} user={user} program={program} />,
            ...(unit ? [scoreBar(score)] : []),
          ])}
      />
      <div class="row">
        <span class="quiet grow" role="status">
          {t(`${offset + 1}–${end} of ${count(total)}`, `第 ${offset + 1}–${end} 位，共 ${count(total)} 位`)}
        </span>
        {pageButton(t('Previous', '上一页'), -PAGE_SIZE, offset > 0)}
        {pageButton(t('Next', '下一页'), PAGE_SIZE, end < entries.length)}
      </div>
    </div>
  );
}
