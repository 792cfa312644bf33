// One user, for support.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useSource } from '../catalog.js';
import { useLoad } from '../load.js';
import { useDialogs } from '../parts/dialog.js';
import { SourceSelect, Tabs } from '../parts/fields.js';
import { Figures } from '../parts/panel.js';
import { Empty, Loaded, NeedsRole, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { choice, link, param, setParams } from '../route.js';
import { Actions, type Draw } from './actions.js';
import { Days } from './days.js';
import type { EntryListProps } from './entry-list.js';
import { ExcuseDialog } from './excuse.js';
import { figuresOf } from './figures.js';
import { Holdings } from './holdings.js';
import { IdWarning } from './id-warning.js';
import { Ledger } from './ledger.js';
import { type Profile, readProfile, type Subject } from './profile.js';
import { ReverseDialog } from './reverse.js';
import { Statement } from './statement.js';
import { hasTasksOrGuarantees, TasksAndGuarantees } from './tasks.js';

interface DetailsProps {
  subject: Subject;
  profile: Profile;
  onOpen(draw: Draw): void;
}

/** One part at a time, so that the page stays short. The address names it. */
function Details({ subject, profile, onOpen }: DetailsProps): VNode {
  const tab = choice('tab', ['days', 'statement', 'tasks', 'ledger']);
  const names: Record<string, string> = {
    days: t('Days', '签到'),
    statement: t('Statement', '明细'),
    ...((tab === 'tasks' || hasTasksOrGuarantees(profile)) && { tasks: t('Tasks and prizes', '任务与保底') }),
    ledger: t('Ledger', '流水'),
  };
  const list: EntryListProps = {
    subject,
    profile,
    onReverse: (program, entry, remainder) =>
      onOpen((props) => (
        <ReverseDialog {...props} subject={{ ...subject, program }} entry={entry} remainder={remainder} />
      )),
  };
  return (
    <>
      <div class="row user-tabs">
        <Tabs label={t('Details', '详情')} value={tab} options={names} onChange={(name) => setParams({ tab: name })} />
      </div>
      {tab === 'days' && (
        <Days
          subject={subject}
          profile={profile}
          onMend={(days) => onOpen((props) => <ExcuseDialog {...props} days={days} />)}
        />
      )}
      {tab === 'statement' && <Statement {...list} />}
      {tab === 'statement' && <Holdings status={profile.status} />}
      {tab === 'tasks' && <TasksAndGuarantees subject={subject} profile={profile} />}
      {tab === 'ledger' && <Ledger {...list} />}
    </>
  );
}

function User({ subject }: { subject: Subject }): VNode {
  const mayWrite = useMay('write');
  const load = useLoad(() => readProfile(subject), null, { live: true });
  const dialogs = useDialogs(load.reload);
  // The heading stays through a fresh read, so that focus can return to its buttons.
  const latest = load.last;
  if (!latest) return <Loaded load={load}>{() => null}</Loaded>;
  const { status, history, tags } = latest;
  const open = (draw: Draw): void => dialogs.open((props) => draw({ ...props, subject, profile: latest }));
  return (
    <>
      <div class="row">
        <h2 class="user-name">
          <bdi>{subject.user}</bdi>
        </h2>
        {status.hidden && <b class="tag bad">{status.blocked ? t('Blocked', '已封禁') : t('Hidden', '已隐藏')}</b>}
        {history.excusedThrough && (
          <b class="tag good">{t(`Excused through ${history.excusedThrough}`, `豁免至 ${history.excusedThrough}`)}</b>
        )}
        {tags.map((tag) => (
          <span key={tag} class="tag">
            {tag}
          </span>
        ))}
        <span class="quiet grow">{status.timeZone}</span>
        <Actions profile={latest} onOpen={open} />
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
            <div class="user-figures">
              <Figures items={figuresOf(profile)} />
            </div>
            <Details subject={subject} profile={profile} onOpen={open} />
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
          else location.hash = link('user', { id, tab: param('tab') });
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
            'Enter a user’s exact id to see their days, balances and ledger.',
            '输入完整的用户 ID，查看其签到记录、余额明细和流水。',
          )}
        </Empty>
      )}
    </>
  );
}
