import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { StatementLine } from '../../../src/index.js';
import type { Wording } from '../view/wording.js';
import { wordsOf } from './line-words.js';
import type { Snapshot, StatementReader } from './reader.js';

/** Gives an instant's date and time in a zone, as ["2026-03-04", "18:05"]. */
type Clock = (instant: string) => [day: string, time: string];

function clockIn(timeZone: string): Clock {
  // Swedish writes both as ISO 8601 does.
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  return (instant) => format.format(new Date(instant)).split(' ') as [string, string];
}

interface LineProps {
  line: StatementLine;
  snapshot: Snapshot;
  clock: Clock;
  wording: Wording;
}

function Line({ line, snapshot, clock, wording }: LineProps): VNode {
  const { entry, amount, balance } = line;
  const { t, number, date } = wording;
  const [day, time] = clock(entry.at);
  const { title, details } = wordsOf(line, snapshot.asset, day, wording);
  return (
    <li part="line" tabIndex={-1}>
      <b>{title}</b>
      <b class={amount > 0 ? 'figure gain' : 'figure'}>
        {amount > 0 && '+'}
        {amount < 0 && '−'}
        {number(Math.abs(amount))}
      </b>
      {entry.note && (
        <p class="note wide">
          <bdi>{entry.note}</bdi>
        </p>
      )}
      {details.map((detail) => (
        <p key={detail} class="quiet wide">
          {detail}
        </p>
      ))}
      <time class="quiet" dateTime={entry.at}>
        {date(day, snapshot.status.today)}
        {t(', ', ' ')}
        {time}
      </time>
      <span class="figure quiet">{t(`Balance ${number(balance)}`, `余额 ${number(balance)}`)}</span>
    </li>
  );
}

interface LinesProps {
  snapshot: Snapshot;
  reader: StatementReader;
  isReadingMore: boolean;
  wording: Wording;
}

export function Lines({ snapshot, reader, isReadingMore, wording }: LinesProps): VNode {
  const { lines, nextCursor, asset, status } = snapshot;
  const { t } = wording;
  const list = useRef<HTMLOListElement>(null);
  const clock = useMemo(() => clockIn(status.timeZone), [status.timeZone]);

  async function onMore(): Promise<void> {
    if (isReadingMore) return;
    await reader.readMore();
    // The button has moved down or gone, so the keyboard goes on from the first new line.
    (list.current?.children[lines.length] as HTMLElement | undefined)?.focus({ preventScroll: true });
  }

  if (lines.length === 0) return <p class="empty">{t('Nothing here yet.', '暂无记录。')}</p>;
  return (
    <>
      <ol ref={list} class="rows" aria-label={wording.asset(asset, 0)}>
        {lines.map((line) => (
          <Line key={line.entry.id} line={line} snapshot={snapshot} clock={clock} wording={wording} />
        ))}
      </ol>
      {nextCursor !== null && (
        <button type="button" part="more" aria-disabled={isReadingMore} onClick={onMore}>
          {isReadingMore ? t('Loading…', '加载中…') : t('Show more', '查看更多')}
        </button>
      )}
    </>
  );
}
