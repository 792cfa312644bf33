import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LedgerEntry, ProgramInfo, Status, WriteResult } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { assetsIn, FREEZES, USUAL_MAX_FREEZES } from '../assets.js';
import { amountsList, count, instant } from '../format.js';
import { useLoad } from '../load.js';
import type { Outcome } from '../parts/dialog.js';
import { DAY, SelectField, TextField } from '../parts/fields.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { AmountField, LARGEST_AMOUNT } from './amount-field.js';
import { CorrectionDialog, type CorrectionProps, correct, type Notes, outcomeOf } from './correction.js';
import { Fact } from './effect.js';
import { creditsOf } from './entry-words.js';
import { balanceOf, readLedger, readStatus, type Subject } from './profile.js';

const ENTRIES_SEARCHED = 30;

interface Offer {
  status: Status;
  assets: string[];
  pools: string[];
  maxFreezes: number;
  lastGrant?: LedgerEntry;
}

/** Read when the dialog opens, since a colleague may have helped this user a moment ago. */
async function readOffer(subject: Subject): Promise<Offer> {
  const [{ rules }, status, { entries }] = await Promise.all([
    api<ProgramInfo>(path`programs/${subject.program}`),
    readStatus(subject),
    readLedger(subject, ENTRIES_SEARCHED),
  ]);
  const pools = Object.keys(rules.pools ?? {});
  return {
    status,
    assets: [...new Set([...assetsIn(rules), ...Object.keys(status.balances)])].filter((name) => !pools.includes(name)),
    pools,
    maxFreezes: rules.maxFreezes ?? USUAL_MAX_FREEZES,
    lastGrant: entries.find(({ kind }) => kind === 'grant'),
  };
}

/** What a grant of the asset repays first. A rule's debt is withheld only from that rule's rewards. */
function debtText({ overpaid }: Status, asset: string): string {
  return amountsList(sumByAsset(overpaid.filter((debt) => debt.asset === asset && !debt.rule)));
}

/** Tells what the ledger entry gave rather than what was asked for: freezes stop at their limit, a draw may win nothing, and a debt comes first. */
function grantOutcome(result: WriteResult, asked: { asset: string; amount: number }): Outcome {
  const credits = result.entry ? creditsOf(result.entry) : {};
  const given = amountsList(credits);
  const text = given ? t(`Granted ${given}.`, `已发放 ${given}。`) : t('Nothing was given.', '没有发放任何内容。');
  const isCut = asked.asset === FREEZES && (credits[FREEZES] ?? 0) < asked.amount;
  const why = isCut ? t(' The user can hold no more freezes.', '该用户的保护卡已达持有上限。') : '';
  const repaid = amountsList(result.entry?.repaid ?? {});
  const debt = repaid && t(` Of that, ${repaid} repaid a debt.`, `其中 ${repaid} 已抵扣欠款。`);
  return { ...outcomeOf(result, text + debt + why), tone: given && !isCut && !repaid ? 'good' : 'warn' };
}

export function GrantDialog(props: CorrectionProps): VNode {
  const load = useLoad(() => readOffer(props.subject), null);
  const [picked, setPicked] = useState<string>();
  const [amount, setAmount] = useState('');
  const [lastDay, setLastDay] = useState('');
  const offer = load.data;
  const asset = picked ?? offer?.assets[0] ?? FREEZES;
  const isFreezes = asset === FREEZES;
  const room = offer && isFreezes ? offer.maxFreezes - balanceOf(offer.status, FREEZES) : LARGEST_AMOUNT;
  const write = async (notes: Notes): Promise<Outcome> => {
    const body = { amounts: { [asset]: +amount }, lastDay: (!isFreezes && lastDay) || undefined, ...notes };
    return grantOutcome(await correct(props.subject, '/grants', { body }), { asset, amount: +amount });
  };
  return (
    <CorrectionDialog
      {...props}
      title={t('Grant', '发放')}
      explanation={t('Adds to this user’s balances.', '增加该用户的余额。')}
      isReady={offer !== undefined && room > 0}
      write={write}
    >
      <div class="fields">
        <AmountField label={t('Amount', '数量')} required max={Math.max(1, room)} value={amount} onChange={setAmount} />
        {offer && (
          <SelectField
            label={t('Asset', '资产')}
            value={asset}
            options={[...offer.assets, ...offer.pools]}
            onChange={setPicked}
          />
        )}
      </div>
      <Loaded load={load}>
        {({ status, pools, maxFreezes, lastGrant }) => (
          <>
            {room <= 0 && (
              <p class="notice warn" role="status">
                {t(
                  `Nothing can be given: a user holds at most ${maxFreezes} freezes.`,
                  `无法发放：每位用户最多持有 ${maxFreezes} 张保护卡。`,
                )}
              </p>
            )}
            <dl class="facts">
              <dt>{t('Holds now', '当前持有')}</dt>
              <dd>
                {pools.includes(asset)
                  ? t('A pool: each unit is drawn at once', '这是奖池，每发放一个就立即抽奖一次')
                  : `${count(balanceOf(status, asset))} ${asset}`}
              </dd>
              <Fact
                name={t('Owes', '尚欠')}
                value={debtText(status, asset)}
                detail={t('The grant repays this first', '发放的部分会先抵扣欠款')}
              />
              {lastGrant && (
                <>
                  <dt>{t('Last grant', '上次发放')}</dt>
                  <dd>
                    {amountsList(creditsOf(lastGrant)) || '0'}
                    <p class="quiet">
                      {instant(lastGrant.at, status.timeZone)} <bdi>{lastGrant.actor}</bdi>
                    </p>
                  </dd>
                </>
              )}
            </dl>
            {!isFreezes && (
              <TextField
                {...DAY}
                min={status.today}
                label={t('Usable through (empty: as the rules say)', '有效期至（留空则按规则）')}
                value={lastDay}
                onChange={setLastDay}
              />
            )}
          </>
        )}
      </Loaded>
    </CorrectionDialog>
  );
}
