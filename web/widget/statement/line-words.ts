// A statement's line in the user's words.
import type { LedgerEntry, StatementLine } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import type { Wording } from '../view/wording.js';

/** The kinds that take freezes for a reason of their own. In any other, a freeze that goes has covered a missed day. */
const TAKES_FREEZES: LedgerEntry['kind'][] = [
  'spend',
  'buy',
  'make_up',
  'reversal',
  'revoke',
  'merge',
  'carried_forward',
];

/** What an entry did to one asset. Each is zero or more. */
interface Moves {
  credited: number;
  /** Apart from `repaid`. */
  debited: number;
  repaid: number;
}

function movesOf({ changes, repaid: allRepaid = {} }: LedgerEntry, asset: string): Moves {
  const total = (sign: number): number =>
    changes.reduce((sum, change) => sum + (change.asset === asset ? Math.max(0, sign * change.amount) : 0), 0);
  const repaid = new Map(Object.entries(allRepaid)).get(asset) ?? 0;
  return { credited: total(1), debited: total(-1) - repaid, repaid };
}

function subjectOf({ task, times = 1, item, quantity = 1 }: LedgerEntry, wording: Wording): string | undefined {
  const counted = (name: string, count: number): string => (count > 1 ? `${name} × ${wording.number(count)}` : name);
  if (task) return counted(wording.task(task), times);
  return item && counted(wording.item(item), quantity);
}

function titleOf(entry: LedgerEntry, isCredit: boolean, day: string | undefined, wording: Wording): string {
  const { t } = wording;
  const subject = subjectOf(entry, wording);
  const about = (title: string, what = subject): string => (what ? `${title}${t(': ', '：')}${what}` : title);
  switch (entry.kind) {
    case 'check_in':
      return about(t('Check-in', '签到'), day);
    case 'make_up':
      return about(t('Make-up', '补签'), day);
    case 'revoke':
      return about(t('Check-in cancelled', '签到被撤销'), day);
    case 'task':
      return subject ?? t('Task', '完成任务');
    case 'buy':
      return about(t('Purchase', '兑换'));
    case 'grant':
      return t('Received', '奖励发放');
    case 'spend':
      return isCredit ? t('Received in exchange', '兑换所得') : t('Spent', '消费');
    case 'reversal':
      if (isCredit) return about(t('Refund', '退款'));
      return about(entry.item ? t('Returned', '退货') : t('Taken back', '奖励撤回'));
    case 'expire':
      return t('Expired', '已过期');
    case 'import':
      return t('Brought over', '历史记录转入');
    case 'merge':
      return t('Accounts joined', '账号合并');
    case 'carried_forward':
      return t('Earlier activity', '往期结转');
    default:
      return t('Adjustment', '调整');
  }
}

export interface LineWords {
  title: string;
  /** What the line's one amount would hide. */
  details: string[];
}

/** `writtenOn` is the day of the line's time. An entry's own day is named only if it is another. */
export function wordsOf(line: StatementLine, asset: string, writtenOn: string, wording: Wording): LineWords {
  const { entry, lastDay, debt } = line;
  const { t, date } = wording;
  const of = (amount: number): string => wording.amounts({ [asset]: amount });
  const { credited, debited, repaid } = movesOf(entry, asset);
  const usedFreezes = asset === 'freezes' && debited > 0 && !TAKES_FREEZES.includes(entry.kind);
  if (usedFreezes && credited === 0) return { title: t('Streak protected', '保护连签'), details: [] };

  const prizes = entry.changes.flatMap((change) =>
    change.asset === asset && change.amount > 0 && change.pool ? wording.asset(change.pool, 1) : [],
  );
  const pools = [...new Set(prizes)].join(t(', ', '、'));
  const withheld = new Map(Object.entries(sumByAsset(entry.withheld ?? []))).get(asset);
  const details = [
    pools && t(`With a prize from the ${pools}`, `含${pools}奖品`),
    credited > 0 &&
      debited > 0 &&
      t(`${of(credited)} in, ${of(debited)} out`, `收入 ${of(credited)}，支出 ${of(debited)}`),
    repaid > 0 &&
      t(
        `${of(credited)} in, of which ${wording.number(repaid)} repaid a debt`,
        `收入 ${of(credited)}，其中 ${of(repaid)}用于抵扣`,
      ),
    withheld && t(`${of(withheld)} more had been paid earlier`, `另有 ${of(withheld)}此前已发放`),
    debt && t(`You then owed ${of(debt)}`, `当时共有 ${of(debt)}待扣回`),
    lastDay && t(`The last day was ${date(lastDay, writtenOn)}`, `有效期至${date(lastDay, writtenOn)}`),
  ];
  const day = entry.day && entry.day !== writtenOn ? date(entry.day, writtenOn) : undefined;
  return {
    title: titleOf(entry, credited > 0, day, wording),
    details: details.flatMap((detail) => detail || []),
  };
}
