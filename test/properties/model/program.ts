import { expect } from 'vitest';
import { dayOf } from './dates.js';

/** Every prize gives some of this asset, which nothing spends, so that each draw shows among an entry's changes. */
export const TOKENS = 'tokens';

export const drawsIn = (entry) => (entry?.changes ?? []).filter(({ asset, amount }) => asset === TOKENS && amount > 0);

/** The versions of a program's rules, and who has won what. */
export class ModelProgram {
  versions = [];
  wins = [];
  /** The entries before this instant have been dropped. */
  keptFrom = 0;

  put(now, rules) {
    this.rules = { dayStart: '00:00', lateHours: 48, maxFreezes: 2, starts: '0000', ends: '9999', ...rules };
    this.versions.push({ savedAt: now, rules: this.rules });
  }

  today(now) {
    return dayOf(now, this.rules.timeZone, this.rules.dayStart);
  }

  won(match) {
    return this.wins.filter((win) => Object.entries(match).every(([key, value]) => win[key] === value)).length;
  }

  /** Checks that a draw which the product made could have come out so, counts it, and gives its amounts. */
  draw(now, user, pool, drawn) {
    expect(drawn, 'a draw').toMatchObject({ pool });
    const { prizes, otherwise } = this.rules.pools[pool];
    const day = this.today(now);
    const isGone = ({ id: prize, stock = {} }) =>
      this.won({ pool, prize }) >= stock.total ||
      this.won({ pool, prize, day }) >= stock.perDay ||
      this.won({ pool, prize, user }) >= stock.perUser;
    const prize = prizes.find(({ id }) => id === drawn.prize);
    if (prize) {
      expect(isGone(prize), `${prize.id} is out of stock`).toBe(false);
      this.wins.push({ pool, prize: prize.id, day, user });
    } else expect([drawn.prize, prizes.some(isGone)]).toEqual(['otherwise', true]);
    const give = prize?.give ?? otherwise;
    const [low, high = low] = [give[TOKENS]].flat();
    expect(drawn.amount).toBeGreaterThanOrEqual(low);
    expect(drawn.amount).toBeLessThanOrEqual(high);
    return { ...give, [TOKENS]: drawn.amount };
  }

  stock(now) {
    return Object.entries(this.rules.pools).flatMap(([pool, { prizes }]) =>
      prizes.map(({ id: prize, stock }) => {
        const won = this.won({ pool, prize });
        const left = stock?.total === undefined ? null : Math.max(0, stock.total - won);
        return { pool, prize, won, wonToday: this.won({ pool, prize, day: this.today(now) }), left };
      }),
    );
  }
}
