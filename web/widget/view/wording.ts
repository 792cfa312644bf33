import type { Amounts, CalendarDay, Refusal } from '../../../src/index.js';
import { formatDay } from '../../shared/days.js';
import { type Language, markName, refusalText, type Translate } from '../../shared/words.js';
import type { AssetNames, Names } from '../types/index.js';

export interface Wording {
  language: Language;
  t: Translate;
  /** In full, never rounded. */
  number(value: number): string;
  /** "March 4", with the year if that is not the one of `today`. */
  date(day: string, today?: string): string;
  asset(asset: string, amount: number): string;
  /** "10 points, 1 freeze". */
  amounts(amounts: Amounts): string;
  boost(id: string): string;
  task(id: string): string;
  item(id: string): string;
  level(id: string): string;
  prize(id: string): string;
  mark(mark: CalendarDay['mark']): string;
  /** Addressed to the user. */
  refusal(reason: Refusal | undefined): string;
}

/** The Chinese measure words of the assets that have a name of ours. */
const MEASURE_WORDS = new Map(Object.entries({ freezes: '张', makeUpCards: '张', chest: '个' }));

/** The team's name for an id. Without one, `inviteFriend` and `invite_friend` read "Invite friend". */
function namer(names: Record<string, string> | undefined, unnamed = inWords): (id: string) => string {
  return (id) => (names && Object.hasOwn(names, id) && names[id]) || unnamed(id);
}

function inWords(id: string): string {
  const words = id
    .replace(/[_-]+/g, ' ')
    .replace(/([a-z])([A-Z])(?=[a-z])/g, (_, end, start) => `${end} ${start.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function wordingFor(language: Language, names: Names): Wording {
  const t: Translate = (english, chinese) => (language === 'en' ? english : chinese);
  const ours = new Map(
    Object.entries<AssetNames[string]>({
      points: [t('point', '积分'), t('points', '积分')],
      freezes: [t('freeze', '保护卡'), t('freezes', '保护卡')],
      makeUpCards: [t('make-up card', '补签卡'), t('make-up cards', '补签卡')],
      chest: [t('chest', '宝箱'), t('chests', '宝箱')],
    }),
  );
  const theirs = new Map(Object.entries(names.assetNames ?? {}));

  const number = (value: number): string => value.toLocaleString(language);
  const date = (day: string, today = day): string => {
    const year = day.slice(0, 4) === today.slice(0, 4) ? undefined : 'numeric';
    return formatDay(day, language, { year, month: 'long', day: 'numeric' });
  };
  const asset = (id: string, amount: number): string => {
    const name = theirs.get(id) ?? ours.get(id) ?? id;
    return typeof name === 'string' ? name : name[amount === 1 ? 0 : 1];
  };
  const one = ([id, amount]: [string, number]): string => {
    const measureWord = theirs.has(id) ? '' : t('', MEASURE_WORDS.get(id) ?? '');
    return `${number(amount)} ${measureWord}${asset(id, amount)}`;
  };
  return {
    language,
    t,
    number,
    date,
    asset,
    amounts: (amounts) => Object.entries(amounts).map(one).join(t(', ', '、')),
    boost: namer(names.boostNames, () => t('Boost', '奖励加成')),
    task: namer(names.taskNames),
    item: namer(names.itemNames),
    level: namer(names.levelNames),
    prize: namer(names.prizeNames),
    mark: (mark) => markName(t, mark),
    refusal(reason) {
      if (reason === 'blocked') return t('Check-in is turned off for your account.', '你的账号暂时无法签到。');
      if (reason === 'goal_not_met') return t("Reach today's goal to check in.", '完成今日目标后即可签到。');
      return refusalText(t, reason);
    },
  };
}
