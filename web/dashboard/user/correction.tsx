// What support's writes share: the notes, being sent once, and the words for what came of them.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WriteResult } from '../../../src/index.js';
import { type Call, Intents } from '../../shared/http.js';
import { dayCount, refusalText, sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { Mistake } from '../errors.js';
import { amountsList } from '../format.js';
import { type DialogProps, done, type Outcome, WriteDialog } from '../parts/dialog.js';
import { Checkbox, TextField } from '../parts/fields.js';
import { actor, t } from '../preferences.js';
import { changesText } from './entry-words.js';
import { weekCount } from './figures.js';
import { type Profile, routeOf, type Seen, type Subject } from './profile.js';

export interface CorrectionProps extends DialogProps {
  subject: Subject;
  /** As it was when the dialog opened. */
  profile: Profile;
}

export interface Notes {
  note?: string;
  privateNote?: string;
  actor?: string;
}

/** The server's limit on a note. */
const NOTE_CHARACTERS = 1000;

// The idempotency keys outlive the dialog, so that a grant whose reply was lost pays once even if it is typed in again.
const intents = new Intents();

/** Throws unless the write is recorded. */
export async function correct(subject: Subject, part: string, call: Call): Promise<WriteResult> {
  const route = routeOf(subject) + part;
  const result = await intents.run(JSON.stringify([route, call]), (headers) =>
    api(route, { ...call, headers: { ...headers, ...call.headers } }),
  );
  if (result.outcome === 'recorded') return result;
  if (result.outcome === 'duplicate') throw new Mistake('There was nothing to change.', '没有需要更改的内容。');
  throw new Mistake(
    refusalText((english) => english, result.reason),
    refusalText((_, chinese) => chinese, result.reason),
  );
}

/** `what` says what the write did. An answer that was given before must not read like a second payment. */
export function outcomeOf({ replayed }: WriteResult, what: string): Outcome {
  if (!replayed) return done(what);
  return done(
    t(`That had already gone through, and was not done again. ${what}`, `该操作此前已生效，没有重复执行。${what}`),
  );
}

/** Adds the sums that the write moved, and any debt that the user has now. */
export function movedOutcome(result: WriteResult, what: string): Outcome {
  const moved = changesText(result.entry?.changes ?? []);
  const owed = amountsList(sumByAsset(result.status.overpaid));
  const sentences = [
    what,
    moved && t(`Balances: ${moved}.`, `余额变动：${moved}。`),
    owed && t(`The user owes ${owed}.`, `用户尚欠 ${owed}。`),
  ];
  return outcomeOf(result, sentences.filter(Boolean).join(t(' ', '')));
}

/** For a write that changes days. */
export function streakOutcome(result: WriteResult, what?: string): Outcome {
  const { streak, week } = result.status;
  const days = dayCount(t, streak);
  const state = week
    ? t(
        `The streak is ${days}, and the weekly streak ${weekCount(week.streak)}.`,
        `当前连签 ${days}，连续达标 ${weekCount(week.streak)}。`,
      )
    : t(`The streak is ${days}.`, `当前连签 ${days}。`);
  return movedOutcome(result, what ? t(`${what} ${state}`, what + state) : state);
}

/** For a change that has no ledger entry. */
export function ReasonField(field: { value: string; onChange(reason: string): void }): VNode {
  return <TextField {...field} label={t('Reason, for the audit list', '原因（记入审计）')} />;
}

interface CorrectionDialogProps extends CorrectionProps {
  title: string;
  explanation: string;
  isReady?: boolean;
  write(notes: Notes): Promise<Outcome>;
  children: ComponentChildren;
}

export function SubjectLine({ user, where }: { user: string; where: string }): VNode {
  return (
    <p>
      <b class="user">
        <bdi>{user}</bdi>
      </b>{' '}
      <span class="quiet">{where}</span>
    </p>
  );
}

export function CorrectionDialog({ subject, profile, write, children, ...dialog }: CorrectionDialogProps): VNode {
  const [note, setNote] = useState('');
  const [privateNote, setPrivateNote] = useState('');
  const [isMeant, setMeant] = useState(false);
  const doubts: Partial<Record<Seen, string>> = {
    never: t('This id has never been seen. Create a new user with it.', '该 ID 从未出现过，确认要以它新建一位用户。'),
    not_here: t(
      'This id has nothing in this program. It is the right one.',
      '该 ID 在此活动中没有任何记录，我已确认无误。',
    ),
    merged: t(
      'This id was part of a merge, and has nothing left. It is the right one.',
      '该 ID 参与过合并，现已没有任何记录，我已确认无误。',
    ),
  };
  const doubt = doubts[profile.seen];
  return (
    <WriteDialog
      {...dialog}
      write={() => write({ note: note || undefined, privateNote: privateNote || undefined, actor: actor() })}
    >
      <SubjectLine user={subject.user} where={subject.program} />
      {children}
      <TextField
        label={t('Note, which the user can see', '备注（用户可见）')}
        maxLength={NOTE_CHARACTERS}
        value={note}
        onChange={setNote}
      />
      <TextField
        label={t('Private note', '内部备注')}
        maxLength={NOTE_CHARACTERS}
        value={privateNote}
        onChange={setPrivateNote}
      />
      {doubt && (
        <div class="notice warn">
          <Checkbox required label={doubt} value={isMeant} onChange={setMeant} />
        </div>
      )}
    </WriteDialog>
  );
}
