// One user, for support.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { History, Rank, Status } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { dayCount } from '../../shared/words.js';
import { api } from '../api.js';
import { useCatalog, useSource } from '../catalog.js';
import { count } from '../format.js';
import { useLoad } from '../load.js';
import { SourceSelect } from '../parts/fields.js';
import { Figures } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { link, param } from '../route.js';
import { type Correction, CorrectionDialog, correctionName } from './correction.js';
import { Ledger } from './ledger.js';
import { Runs } from './runs.js';
import { Year } from './year.js';

function Account({ program, user }: { program: string; user: string }): VNode {
  const route = path`programs/${program}/users/${user}`;
  const mayWrite = useCatalog().role !== 'read';
  const [correction, setCorrection] = useState<Correction>();
  const [done, setDone] = useState({ writes: 0, message: '' });
  const load = useLoad(
    () =>
      Promise.all([
        api<Status>(route, { query: { consistent: 'true' } }),
        api<History>(`${route}/history`, { query: { consistent: 'true' } }),
        api<Rank | null>(`${route}/ranks/total`),
        api<string[]>(path`users/${user}/tags`),
      ]),
    done.writes,
  );
  return (
    <Loaded load={load}>
      {([status, history, rank, tags]) => (
        <>
          <div class="row">
            <h2 class="user-name">
              <bdi>{user}</bdi>
            </h2>
            {tags.map((tag) => (
              <span key={tag} class="tag">
                {tag}
              </span>
            ))}
            <span class="quiet grow">{status.timeZone}</span>
            {mayWrite && (
              <div class="row">
                {(['excuse', 'grant', 'revoke'] as const).map((kind) => (
                  <button
                    key={kind}
                    type="button"
                    onClick={() => setCorrection({ kind, from: status.today, to: status.today })}
                  >
                    {correctionName(kind)}
                  </button>
                ))}
              </div>
            )}
          </div>
          {done.message && (
            <p class="notice good" role="status">
              {done.message}
            </p>
          )}
          <Figures
            items={[
              [
                t('Streak', '当前连签'),
                dayCount(t, status.streak),
                status.checkedInToday ? t('checked in today', '今日已签到') : t('not yet today', '今日未签到'),
              ],
              [t('Longest streak', '最长连签'), dayCount(t, status.longestStreak)],
              [
                t('In all', '累计签到'),
                dayCount(t, status.totalDays),
                rank ? t(`rank ${count(rank.rank)}`, `第 ${count(rank.rank)} 名`) : '',
              ],
              ...Object.entries(status.balances).map(([asset, amount]): [string, string, string] => [
                asset,
                count(amount),
                t('balance', '余额'),
              ]),
            ]}
          />
          <div class="columns">
            <Year route={route} today={status.today} writes={done.writes} />
            <Runs
              runs={history.runs}
              today={status.today}
              onExcuse={mayWrite ? (gap) => setCorrection({ kind: 'excuse', ...gap }) : undefined}
            />
          </div>
          <Ledger key={done.writes} route={route} timeZone={status.timeZone} />
          {correction && (
            <CorrectionDialog
              route={route}
              correction={correction}
              onClose={() => setCorrection(undefined)}
              onDone={(message) => {
                setCorrection(undefined);
                setDone({ writes: done.writes + 1, message });
              }}
            />
          )}
        </>
      )}
    </Loaded>
  );
}

export function UserPage(): VNode {
  const program = useSource('program').name;
  const user = param('id');
  return (
    <>
      <form
        class="row filters"
        onSubmit={(event) => {
          event.preventDefault();
          location.hash = link('user', { id: String(new FormData(event.currentTarget).get('user')), program });
        }}
      >
        <SourceSelect name="program" />
        <input
          key={user}
          name="user"
          class="search"
          required
          spellcheck={false}
          aria-label={t('User id', '用户 ID')}
          placeholder={t('User id', '用户 ID')}
          defaultValue={user}
        />
        <button type="submit">{t('Look up', '查询')}</button>
      </form>
      {user ? (
        <Account key={`${program} ${user}`} program={program} user={user} />
      ) : (
        <Empty>
          {t(
            'Enter a user’s exact id to see their days, streaks and ledger.',
            '输入完整的用户 ID，查看其签到日历、连签记录和流水。',
          )}
        </Empty>
      )}
    </>
  );
}
