import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { MergedProgram, MergeResult, ProgramInfo, Status, UserExport } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { dayCount, sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { FREEZES } from '../assets.js';
import { amountsList, listed, signed } from '../format.js';
import { useLoad } from '../load.js';
import { done, type Outcome, WriteDialog } from '../parts/dialog.js';
import { Checkbox, SelectField, TextField } from '../parts/fields.js';
import { Loaded } from '../parts/states.js';
import { actor, t } from '../preferences.js';
import { type CorrectionProps, ReasonField } from './correction.js';
import { isKnown, readExport } from './profile.js';

interface Belongings extends UserExport {
  /** The owner of the wallet, for each program that shares one. */
  wallets: Map<string, string | undefined>;
}

async function readBelongings(user: string): Promise<Belongings> {
  const [all, programs] = await Promise.all([readExport(user), api<ProgramInfo[]>('programs')]);
  return { ...all, wallets: new Map(programs.map(({ id, rules }) => [id, rules.wallet])) };
}

/** A shared balance or debt is named once, under its owner, so that it does not look like twice as much. Freezes and a rule's debt are never shared. */
function figuresText(
  { totalDays, balances, overpaid }: Pick<Status, 'totalDays' | 'balances' | 'overpaid'>,
  owner?: string,
): string {
  const own = Object.fromEntries(Object.entries(balances).filter(([asset]) => !owner || asset === FREEZES));
  const owed = amountsList(sumByAsset(overpaid.filter(({ rule }) => !owner || rule)));
  const parts = [
    dayCount(t, totalDays),
    amountsList(own),
    owner ? t(`wallet of ${owner}`, `共用 ${owner} 的钱包`) : '',
    owed && t(`owes ${owed}`, `尚欠 ${owed}`),
  ];
  return listed(parts.filter(Boolean));
}

function afterwardsText(program: MergedProgram, owner?: string): string {
  const byRules = amountsList(sumByAsset(program.changes.filter(({ rule }) => rule)), signed);
  return listed(
    [figuresText(program, owner), byRules && t(`rewards ${byRules}`, `奖励调整 ${byRules}`)].filter(Boolean),
  );
}

/** What a user has in each program, since a merge joins them all. */
function Side({ side }: { side: Belongings }): VNode {
  return (
    <dl class="facts">
      <dt>{t('User', '用户')}</dt>
      <dd class="user">
        <bdi>{side.user}</bdi>
      </dd>
      {side.programs.flatMap(({ program, status }) => [
        <dt key={`name ${program}`}>{program}</dt>,
        <dd key={`figures ${program}`}>{figuresText(status, side.wallets.get(program))}</dd>,
      ])}
    </dl>
  );
}

function stateName(isBlocked: boolean): string {
  return isBlocked ? t('blocked', '封禁') : t('hidden', '隐藏');
}

interface MergePreviewProps {
  into: string;
  result: MergeResult;
  wallets?: Belongings['wallets'];
}

/** What the other user will be left with. */
function MergePreview({ into, result, wallets }: MergePreviewProps): VNode {
  const { merged, hidden, blocked, programs } = result;
  const listedOwnerOf = ({ program }: MergedProgram): string | undefined =>
    programs.find((other) => other.program === wallets?.get(program))?.program;
  if (!merged) return <p class="notice warn">{t('This user has nothing to bring.', '该用户没有可合并的内容。')}</p>;
  return (
    <>
      {hidden && (
        <p class="notice warn">
          {t(`After the merge, ${into} is ${stateName(blocked)}.`, `合并后，${into} 将处于${stateName(blocked)}状态。`)}
        </p>
      )}
      {programs.length > 0 && (
        <dl class="facts">
          {programs.flatMap((line) => [
            <dt key={`name ${line.program}`}>{t(`Afterwards in ${line.program}`, `合并后（${line.program}）`)}</dt>,
            <dd key={`figures ${line.program}`}>{afterwardsText(line, listedOwnerOf(line))}</dd>,
          ])}
        </dl>
      )}
    </>
  );
}

export function MergeDialog({ subject: { user }, onClose }: CorrectionProps): VNode {
  const [into, setInto] = useState('');
  const [balances, setBalances] = useState<'' | 'add' | 'drop'>('');
  const [reason, setReason] = useState('');
  const [isMeant, setMeant] = useState(false);
  const guest = useLoad(() => readBelongings(user), null);
  const account = useLoad(async () => (into ? readBelongings(into) : null), into, { delayMs: 300 });
  const merge = (more: { dryRun: true } | { reason?: string }): Promise<MergeResult> =>
    api(path`users/${user}/merge`, { body: { into, balances, actor: actor(), ...more } });
  const isChosen = Boolean(into && balances) && into !== user;
  const dryRun = useLoad(async () => (isChosen ? merge({ dryRun: true }) : null), `${balances} ${into}`, {
    delayMs: 300,
  });
  const write = async (): Promise<Outcome> => {
    const { merged, hidden, blocked } = await merge({ reason: reason.trim() || undefined });
    if (!merged) return { tone: 'warn', text: t('Nothing was left to merge.', '已没有可合并的内容。') };
    if (!hidden) return done(t(`Merged into ${into}.`, `已合并到 ${into}。`));
    const state = stateName(blocked);
    return {
      tone: 'warn',
      text: t(`Merged into ${into}, who is now ${state}.`, `已合并到 ${into}，该用户现处于${state}状态。`),
    };
  };
  return (
    <WriteDialog
      title={t('Merge', '合并')}
      explanation={t(
        'Moves this user’s days, events and tags to another user, in every program. It cannot be undone.',
        '把该用户在所有活动中的签到记录、事件和标签并入另一位用户，无法撤销。',
      )}
      isReady={isChosen && Boolean(guest.data && account.data && dryRun.data?.merged)}
      write={write}
      onClose={onClose}
    >
      <Loaded load={guest}>{(side) => <Side side={side} />}</Loaded>
      <TextField
        label={t('Into the user', '并入的用户 ID')}
        required
        spellcheck={false}
        value={into}
        onChange={(id) => {
          setInto(id);
          setMeant(false);
        }}
      />
      {into === user && <p class="notice warn">{t('That is the same user.', '不能并入用户自己。')}</p>}
      {into && into !== user && (
        <Loaded load={account}>
          {(side) =>
            side && isKnown(side) ? (
              <Side side={side} />
            ) : (
              <div class="notice warn">
                <Checkbox
                  required
                  label={t(
                    'That id has never been seen. Create a new user with it.',
                    '该 ID 从未出现过，确认要以它新建一位用户。',
                  )}
                  value={isMeant}
                  onChange={setMeant}
                />
              </div>
            )
          }
        </Loaded>
      )}
      <SelectField<typeof balances>
        label={t('This user’s balances', '该用户的余额')}
        value={balances}
        options={{
          '': t('Choose…', '请选择…'),
          add: t('Add them to the other’s', '一并转入'),
          drop: t('Drop them', '作废'),
        }}
        onChange={setBalances}
      />
      <div class="preview" aria-live="polite">
        {isChosen && (
          <Loaded load={dryRun}>
            {(result) => result && <MergePreview into={into} result={result} wallets={guest.data?.wallets} />}
          </Loaded>
        )}
      </div>
      <ReasonField value={reason} onChange={setReason} />
    </WriteDialog>
  );
}
