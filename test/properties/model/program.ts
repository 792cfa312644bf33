import { expect } from 'vitest';
import { dayOf, weekdayOf, weekOf } from './dates.js';
import { reach } from './reached.js';

/** Every prize gives some of this asset, which nothing spends, so that each draw shows among an entry's changes. */
export const TOKENS = 'tokens';

export const drawsIn = (entry) => (entry?.changes ?? []).filter(({ asset, amount }) => asset === TOKENS && amount > 0);

const matching = (match) => (one) => Object.entries(match).every(([key, value]) => one[key] === value);

/** The versions of a program's rules, and who has won and bought what. */
export class ModelProgram {
  versions = [];
  wins = [];
  /** One for each unit that was sold and has not come back. */
  sales = [];
  /** What has moved, as `{ at, asset, field, rule, amount }`, where `field` is that of the rewards report. */
  movements = [];
  /** By user, the instant before which their entries are gone: dropped by age, or erased. */
  keptFrom = {};
  /** By day. */
  placesGiven = {};
  /** All the programs of its wallet. */
  sharers = [this];

  put(now, rules) {
    this.rules = {
      dayStart: '00:00',
      lateHours: 48,
      maxFreezes: 2,
      starts: '0000',
      ends: '9999',
      weekStart: 'monday',
      ...rules,
    };
    this.versions.push({ savedAt: now, savedOn: this.today(now), rules: this.rules });
  }

  isKept(user, at) {
    return at >= (this.keptFrom[user] ?? 0);
  }

  /** How often a task's `per` or `every` has changed. */
  roundOf(id) {
    const saved = this.versions.flatMap(({ rules }) => rules.tasks.filter((task) => task.id === id));
    const terms = saved.map(({ per = 'total', every = 1 }) => `${per} ${every}`);
    return terms.filter((one, index) => index > 0 && one !== terms[index - 1]).length;
  }

  isBoostedByDefault(asset) {
    const isOfLevels = this.sharers.some(({ rules }) => rules.levels?.asset === asset);
    return asset !== 'freezes' && !this.rules.pools[asset] && !isOfLevels;
  }

  isRest(day) {
    const { rest } = (this.versions.findLast(({ savedOn }) => savedOn <= day) ?? this.versions[0]).rules;
    return (rest?.weekdays?.includes(weekdayOf(day)) || rest?.dates?.includes(day)) && !rest.except?.includes(day);
  }

  weekOf(day) {
    return weekOf(day, this.rules.weekStart);
  }

  /** Any day but Monday, so that a report names each week by its first day. */
  get reportWeekStart() {
    return this.rules.weekStart === 'monday' ? 'sunday' : this.rules.weekStart;
  }

  /** That of the last version saved before the week began, or else the first goal ever. Undefined for none. */
  goalOfWeek(week) {
    const first = this.versions.findIndex(({ rules }) => rules.weekGoal);
    if (first < 0) return undefined;
    return this.versions.findLast(({ savedOn }, index) => savedOn < week || index === first).rules.weekGoal;
  }

  today(now) {
    return dayOf(now, this.rules.timeZone, this.rules.dayStart);
  }

  won(match) {
    return this.wins.filter(matching(match)).length;
  }

  sold(match) {
    return this.sales.filter(matching(match)).length;
  }

  /** How many more of an item can be sold today. */
  leftOf(now, user, { id: item, stock: { total, perDay, perUser } = {} }) {
    const left = (most = Infinity, match = {}) => Math.max(0, most - this.sold({ item, ...match }));
    return { forAll: Math.min(left(total), left(perDay, { day: this.today(now) })), forUser: left(perUser, { user }) };
  }

  sell(now, user, item, quantity) {
    const day = this.today(now);
    this.sales.push(...Array.from({ length: quantity }, () => ({ item, day, user })));
    return { item, day, quantity };
  }

  takeBackSale(user, { item, day, quantity }) {
    for (let unit = 0; unit < quantity; unit++)
      this.sales.splice(this.sales.findIndex(matching({ item, day, user })), 1);
  }

  /** Checks that a draw which the product made could have come out so, counts it, and gives its amounts. A prize can be `due`. */
  draw(now, user, pool, drawn, due) {
    expect(drawn, 'a draw').toMatchObject({ pool });
    const { prizes, otherwise } = this.rules.pools[pool];
    const day = this.today(now);
    const isGone = ({ id: prize, stock = {} }) =>
      this.won({ pool, prize }) >= stock.total ||
      this.won({ pool, prize, day }) >= stock.perDay ||
      this.won({ pool, prize, user }) >= stock.perUser;
    if (due) {
      const isSoldOut = isGone(prizes.find(({ id }) => id === due));
      reach(isSoldOut ? 'guarantee due while sold out' : 'guaranteed prize');
      if (!isSoldOut) expect(drawn.prize, 'the guaranteed prize').toBe(due);
    }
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
        const wonToday = this.won({ pool, prize, day: this.today(now) });
        const room = Math.max(0, stock?.perDay - wonToday);
        const leftToday = stock?.perDay === undefined ? null : Math.min(room, left ?? room);
        return { pool, prize, won, wonToday, left, leftToday, stock: stock ?? {} };
      }),
    );
  }
}
