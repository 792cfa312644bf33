import type { Amounts } from '../../src/index.js';
import type { Language, Translate } from '../shared/words.js';

/** What users call each asset: one name, or a singular and a plural. */
export type AssetNames = Record<string, string | [one: string, many: string]>;

export interface Wording {
  language: Language;
  t: Translate;
  asset(asset: string, amount: number): string;
  /** "10 points, 1 freeze". */
  amounts(amounts: Amounts): string;
}

export function wordingFor(language: Language, assetNames: AssetNames = {}): Wording {
  const t: Translate = (english, chinese) => (language === 'en' ? english : chinese);
  const names = new Map(
    Object.entries<AssetNames[string]>({
      points: [t('point', '积分'), t('points', '积分')],
      freezes: [t('freeze', '保护卡'), t('freezes', '保护卡')],
      makeUpCards: [t('make-up card', '补签卡'), t('make-up cards', '补签卡')],
      ...assetNames,
    }),
  );
  const asset = (id: string, amount: number): string => {
    const name = names.get(id) ?? id;
    return typeof name === 'string' ? name : name[amount === 1 ? 0 : 1];
  };
  const one = ([id, amount]: [string, number]): string => {
    const isCard = (id === 'freezes' || id === 'makeUpCards') && !Object.hasOwn(assetNames, id);
    return `${amount.toLocaleString(language)} ${isCard ? t('', '张') : ''}${asset(id, amount)}`;
  };
  return { language, t, asset, amounts: (amounts) => Object.entries(amounts).map(one).join(t(', ', '、')) };
}
