import { invalidField } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { type Draft, withAmount } from '../member/draft.js';
import type { Member } from '../member/member.js';
import type { Draw } from '../payment-details.js';
import { countDraw, drawsUntil, nextTowards } from './guarantee.js';
import type { Pool, Prize } from './pool-rule.js';

/** A prize or an item. */
export type Limited = Pick<Prize, 'id' | 'stock'>;

/** What a draw needs from outside the rules. */
export interface Chance {
  /** A dry run asks what is in stock, but opens no pool. */
  isDryRun?: boolean;
  /** A whole number from 0 to `bound` − 1, each equally likely. */
  roll(bound: number): number;
  /** A short name without spaces that no earlier call has given. */
  newName(): string;
  /** Whether a prize or an item with a `total` or a `perDay` has one more, given that this write has taken `wonInWrite`. */
  isInStock(pool: string, limited: Limited, wonInWrite: number): boolean;
}

function timesDrawn(draws: readonly Draw[] | undefined, pool: string, prize: string): number {
  return draws?.filter((draw) => draw.pool === pool && draw.prize === prize).length ?? 0;
}

/** For the next entry of a write whose earlier entries have taken the user from `before` to `after`. */
export function afterWins(chance: Chance, before: Member, after: Member): Chance {
  return {
    ...chance,
    isInStock: (pool, prize, wonInWrite) =>
      chance.isInStock(pool, prize, wonInWrite + winsOf(after, pool, prize.id) - winsOf(before, pool, prize.id)),
  };
}

/** `field` is the argument that decides how many there are. */
export function checkDraws(draws: number, field: string): void {
  if (draws > limits.drawsPerWrite)
    throw invalidField(
      field,
      `would make ${draws} draws, and one write makes at most ${limits.drawsPerWrite}. Make them in parts.`,
      {
        code: 'too_many_draws',
        max: limits.drawsPerWrite,
      },
    );
}

export function winsOf({ wins }: Member, pool: string, prize: string): number {
  return wins.get(`${pool} ${prize}`) ?? 0;
}

function pick({ prizes, totalWeight }: Pool, chance: Chance): Prize {
  let ticket = chance.roll(totalWeight);
  return prizes.find(({ weight }) => {
    ticket -= weight;
    return ticket < 0;
  }) as Prize;
}

export function isLimited({ stock }: Limited): boolean {
  return stock.total !== undefined || stock.perDay !== undefined;
}

function mayWin(draft: Draft, pool: Pool, prize: Prize, chance: Chance): boolean {
  if (winsOf(draft, pool.name, prize.id) >= (prize.stock.perUser ?? Infinity)) return false;
  return !isLimited(prize) || chance.isInStock(pool.name, prize, timesDrawn(draft.details?.draws, pool.name, prize.id));
}

/** Whether a draw is sure to give this user nothing. */
export function isSoldOut(draft: Draft, pool: Pool, chance: Chance): boolean {
  if (pool.otherwise.gives.length > 0) return false;
  const prizes = pool.prizes.filter(({ gives }) => gives.length > 0);
  // Asking whether a prize is in stock makes the write lock the program's stock, so unlimited prizes are tried first.
  return ![...prizes.filter((prize) => !isLimited(prize)), ...prizes.filter(isLimited)].some((prize) =>
    mayWin(draft, pool, prize, chance),
  );
}

export function countWin(draft: Draft, pool: string, prize: string, times = 1): void {
  draft.wins = withAmount(draft.wins, `${pool} ${prize}`, Math.max(0, winsOf(draft, pool, prize) + times));
}

function prizeDrawn(draft: Draft, pool: Pool, chance: Chance): Prize {
  const { guarantee } = pool;
  const picked = pick(pool, chance);
  if (guarantee && drawsUntil(draft, pool.name, guarantee) === 1 && mayWin(draft, pool, guarantee.prize, chance))
    return guarantee.prize;
  // The fallback takes the place of a prize that is gone, so the chances of the others never rise.
  return mayWin(draft, pool, picked, chance) ? picked : pool.otherwise;
}

function drawOnce(draft: Draft, pool: Pool, chance: Chance, rule: string | undefined): void {
  const prize = prizeDrawn(draft, pool, chance);
  const towards = pool.guarantee ? nextTowards(draft, pool.name, pool.guarantee, chance.newName) : undefined;
  if (prize !== pool.otherwise) countWin(draft, pool.name, prize.id);
  const origin = { rule, pool: pool.name, prize: prize.id };
  const gave = prize.gives.map(({ asset, low, high }): Draw['gave'][number] => {
    const amount = low === high ? low : low + chance.roll(high - low + 1);
    const withheld = rule === undefined ? 0 : draft.withhold(rule, asset, amount);
    const credited = draft.credit(asset, amount - withheld, origin);
    return withheld > 0 ? [asset, credited, withheld] : [asset, credited];
  });
  const draw = { rule, pool: pool.name, prize: prize.id, gave, towards };
  draft.note('draws', draw);
  countDraw(draft, draw);
}

/** Makes the draws. Without `chance`, or in a dry run, none is made, and the pool shows among the changes as if it were an asset. */
export function openPool(draft: Draft, pool: Pool, draws: number, chance: Chance | null, rule?: string): void {
  if (chance && !chance.isDryRun) for (let drawn = 0; drawn < draws; drawn++) drawOnce(draft, pool, chance, rule);
  else if (draws > 0) draft.changes.push({ asset: pool.name, amount: draws, rule });
}
