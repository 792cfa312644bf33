// The ways in which a balance moves, and their sums over the rows of one asset.
import type { RewardsRow } from '../../../src/index.js';
import { sum } from '../../../src/plumbing/collections.js';
import { colors } from '../parts/chart.js';
import { t } from '../preferences.js';

export interface Movement {
  id: 'issued' | 'refunded' | 'spent' | 'expired' | 'takenBack' | 'erased';
  name: string;
  color: string;
  /** Whether it adds to what users hold, or takes from it. */
  sign: 1 | -1;
}

export function movements(): Movement[] {
  return [
    { id: 'issued', name: t('Issued', '发放'), color: colors.indigo, sign: 1 },
    { id: 'refunded', name: t('Refunded', '退回'), color: colors.blue, sign: 1 },
    { id: 'spent', name: t('Spent', '消耗'), color: colors.green, sign: -1 },
    { id: 'expired', name: t('Expired', '过期'), color: colors.amber, sign: -1 },
    { id: 'takenBack', name: t('Taken back', '收回'), color: colors.red, sign: -1 },
    { id: 'erased', name: t('Erased', '清除'), color: colors.grey, sign: -1 },
  ];
}

/** One asset's books over a range. */
export interface Books {
  asset: string;
  /** Oldest first, and at least one. */
  rows: RewardsRow[];
  /** Whether the range takes in today. */
  isUnfinished: boolean;
  /** The name for a download of one part of them. */
  fileName(part: string): string;
}

export function totalOf(rows: readonly RewardsRow[], id: Movement['id']): number {
  return sum(rows.map((row) => row[id]));
}
