// One user, for support.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Status } from '../../../src/index.js';
import { dayCount } from '../../shared/words.js';
import { useSource } from '../catalog.js';
import { count, percent } from '../format.js';
import { useLoad } from '../load.js';
import { useDialogs } from '../parts/dialog.js';
import { SourceSelect } from '../parts/fields.js';
import { type Figure, Figures, UserLink } from '../parts/panel.js';
import { Empty, Loaded, NeedsRole, Notice, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { link, param } from '../route.js';
import type { CorrectionProps } from './correction.js';
import { ExcuseDialog } from './excuse.js';
import { GrantDialog } from './grant.js';
import { Holdings } from './holdings.js';
import { Ledger } from './ledger.js';
import { MergeDialog } from './merge.js';
import { type Profile, readProfile, type Seen, type Subject } from './profile.js';
import { changeName, type RestrictionChange, RestrictionDialog } from './restrictions.js';
import { RevokeDialog } from './revoke.js';
import { Runs } from './runs.js';
import { TakeBackDialog } from './take-back.js';
import { Year } from './year.js';

function habitFigures({ goal, week }: Status): Figure[] {
  const figures: Figure[] = [];
  if (goal)
    figures.push([t('Today’s goal', '今日目标'), `${count(goal.done)} / ${count(goal.amount)}`, goal.unit ?? '']);
  if (week) {
    const streak = t(
      `${week.streak} week streak, longest ${week.longest}`,
      `连续达标 ${week.streak} 周，最长 ${week.longest} 周`,
    );
    figures.push([t('This week', '本周'), `${week.done} / ${week.goal}`, streak]);
  }
  return figures;
}

function figuresOf({ status, rank }: Profile): Figure[] {
  const [place, ahead] = rank ? [count(rank.rank), percent(Math.floor((100 * rank.ahead) / rank.total) / 100)] : [];
  return [
    [
      t('Streak', '当前连签'),
      dayCount(t, status.streak),
      status.checkedInToday ? t('checked in today', '今日已签到') : t('no check-in today', '今日未签到'),
    ],
    [t('Longest streak', '最长连签'), dayCount(t, status.longestStreak)],
    [
      t('In all', '累计签到'),
      dayCount(t, status.totalDays),
      place && t(`rank ${place}, ahead of ${ahead}`, `第 ${place} 名，超过 ${ahead} 的用户`),
    ],
    ...habitFigures(status),
    ...Object.entries(status.balances).map(([asset, amount]): Figure => [asset, count(amount), t('balance', '余额')]),
  ];
}

/** Warns of a likely typo. Every id has a status, so a mistyped one shows another user rather than an error. */
function IdWarning({ user, seen }: { user: string; seen: Seen }): VNode | null {
  const trimmed = user.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, '');
  if (seen === 'here' && trimmed === user) return null;
  const texts = {
    here: '',
    merged: t(
      'This user was part of a merge, and has nothing left here. The audit list names both sides.',
      '该用户参与过合并，在此已没有记录。合并双方可在“审计”中查到。',
    ),
    not_here: t(
      'This user has nothing in this program. Ids are compared exactly, case included.',
      '该用户在此活动中没有任何记录。ID 需完全一致，区分大小写。',
    ),
    elsewhere: t('This user has nothing in this program.', '该用户在此活动中没有任何记录。'),
    never: t(
      'This user has never been seen. Ids are compared exactly, case included.',
      '从未见过该用户。ID 需完全一致，区分大小写。',
    ),
  };
  return (
    <Notice tone="warn">
      <p>
        <b>{texts[seen]}</b>{' '}
        {trimmed !== user && trimmed && (
          <>
            {t(
              'The id begins or ends with a space or an invisible character. Without it: ',
              '该 ID 的首尾带有空格或不可见字符。去掉后为：',
            )}
            <UserLink user={trimmed} />
          </>
        )}
      </p>
    </Notice>
  );
}

type Draw = (props: CorrectionProps) => VNode;

function Actions({ status, onOpen }: { status: Status; onOpen(draw: Draw): void }): VNode {
  const [mayWrite, mayWriteEverywhere] = [useMay('write'), useMay('write', 'everywhere')];
  const { today, lastDay, hidden, blocked } = status;
  const button = (name: string, isAllowed: boolean, draw: Draw): VNode => (
    <button type="button" disabled={!isAllowed} onClick={() => onOpen(draw)}>
      {name}
    </button>
  );
  const change = (name: RestrictionChange): VNode =>
    button(changeName(name), mayWriteEverywhere, (props) => <RestrictionDialog {...props} change={name} />);
  return (
    <>
      <div class="row">
        {button(t('Excuse', '豁免'), mayWrite, (props) => (
          <ExcuseDialog {...props} days={{ from: today, to: today }} />
        ))}
        {button(t('Grant', '发放'), mayWrite, (props) => (
          <GrantDialog {...props} />
        ))}
        {button(t('Revoke', '撤销'), mayWrite, (props) => (
          <RevokeDialog {...props} day={lastDay ?? today} />
        ))}
      </div>
      <div class="row apart">
        {/* A block hides the user whatever else is set. */}
        {!blocked && change(hidden ? 'show' : 'hide')}
        {change(blocked ? 'unblock' : 'block')}
        {button(t('Merge', '合并'), mayWriteEverywhere, (props) => (
          <MergeDialog {...props} />
        ))}
      </div>
    </>
  );
}

function User({ subject }: { subject: Subject }): VNode {
  const mayWrite = useMay('write');
  const load = useLoad(() => readProfile(subject), null, { live: true });
  const dialogs = useDialogs(load.reload);
  // The heading stays through a fresh read, so that focus can return to its buttons.
  if (!load.last) return <Loaded load={load}>{() => null}</Loaded>;
  const { status, tags, seen } = load.last;
  const open = (draw: Draw): void => dialogs.open((props) => draw({ ...props, subject, seen }));
  return (
    <>
      <div class="row">
        <h2 class="user-name">
          <bdi>{subject.user}</bdi>
        </h2>
        {status.hidden && <b class="tag bad">{status.blocked ? t('Blocked', '已封禁') : t('Hidden', '已隐藏')}</b>}
        {tags.map((tag) => (
          <span key={tag} class="tag">
            {tag}
          </span>
        ))}
        <span class="quiet grow">{status.timeZone}</span>
        <Actions status={status} onOpen={open} />
      </div>
      {mayWrite ? (
        <NeedsRole needs="write" reach="everywhere" what={t('Hiding, blocking or merging', '隐藏、封禁或合并')} />
      ) : (
        <NeedsRole needs="write" what={t('Changing a user', '更改用户数据')} />
      )}
      {dialogs.view}
      <Loaded load={load}>
        {(profile) => (
          <>
            <IdWarning user={subject.user} seen={profile.seen} />
            <Figures items={figuresOf(profile)} />
            <div class="columns">
              <Year subject={subject} profile={profile} />
              <Runs
                subject={subject}
                profile={profile}
                onMend={(days) => open((props) => <ExcuseDialog {...props} days={days} />)}
              />
            </div>
            <Holdings status={profile.status} />
            <Ledger
              subject={subject}
              profile={profile}
              onTakeBack={(grant) => open((props) => <TakeBackDialog {...props} grant={grant} />)}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

export function UserPage(): VNode {
  const program = useSource('program').name;
  const user = param('id');
  // Looking up the same id again leaves the address as it is, and must read again all the same.
  const [repeats, setRepeats] = useState(0);
  return (
    <>
      <form
        class="row filters"
        onSubmit={(event) => {
          event.preventDefault();
          const id = String(new FormData(event.currentTarget).get('user'));
          if (id === user) setRepeats(repeats + 1);
          else location.hash = link('user', { id });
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
        <User key={`${program} ${repeats} ${user}`} subject={{ program, user }} />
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
