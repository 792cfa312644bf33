import { NEVER } from './dates.js';

/** One user's assets but freezes, unit by unit: each unit is its last day. */
export class ModelWallet {
  /** By asset, soonest first. */
  units = {};
  /** By "asset lastDay": what expired unspent, and how much of that revokes have let off or a merge has taken away. */
  expired = {};
  forgiven = {};
  /** By asset: what any credit repays. */
  debts = {};

  copy() {
    const units = Object.fromEntries(Object.entries(this.units).map(([asset, held]) => [asset, [...held]]));
    const [expired, forgiven, debts] = [this.expired, this.forgiven, this.debts].map((book) => ({ ...book }));
    return Object.assign(new ModelWallet(), { units, expired, forgiven, debts });
  }

  balances() {
    const held = Object.entries(this.units).filter(([, units]) => units.length > 0);
    return Object.fromEntries(held.map(([asset, units]) => [asset, units.length]));
  }

  expiring() {
    const keys = Object.entries(this.units).flatMap(([asset, units]) =>
      units.filter((lastDay) => lastDay !== NEVER).map((lastDay) => `${lastDay} ${asset}`),
    );
    return [...new Set(keys)].sort().map((key) => {
      const [lastDay, asset] = key.split(' ');
      return { asset, amount: keys.filter((other) => other === key).length, lastDay };
    });
  }

  expire(today) {
    for (const [asset, units] of Object.entries(this.units)) {
      while (units[0] < today) {
        const key = `${asset} ${units.shift()}`;
        this.expired[key] = (this.expired[key] ?? 0) + 1;
      }
    }
  }

  credit(asset, amount, lastDay) {
    this.units[asset] = [...(this.units[asset] ?? []), ...Array(amount).fill(lastDay)].sort();
  }

  /** Takes the units whose last day is `first`, and then the soonest. */
  debit(asset, amount, first) {
    for (let taken = 0; taken < amount; taken++)
      this.units[asset].splice(Math.max(0, this.units[asset].indexOf(first)), 1);
  }

  /** Empties it into another wallet, or into none. */
  pourInto(other) {
    for (const [asset, units] of Object.entries(this.units))
      for (const lastDay of units) other?.credit(asset, 1, lastDay);
    for (const [asset, amount] of Object.entries(other ? this.debts : {}))
      other.debts[asset] = (other.debts[asset] ?? 0) + amount;
    [this.units, this.debts] = [{}, {}];
  }

  /** What expired here can from now on be let off in another wallet, or in none. */
  handOverExpiries(other) {
    for (const key of other ? Object.keys({ ...this.expired, ...this.forgiven }) : [])
      other.forgiven[key] = (other.forgiven[key] ?? 0) + (this.forgiven[key] ?? 0) - (this.expired[key] ?? 0);
    this.forgiven = { ...this.expired };
  }

  /** How much of an amount is gone already, with what has expired on its last day since it was paid, if that is known. */
  letOff(asset, amount, lastDay, expiredBefore) {
    const key = `${asset} ${lastDay}`;
    const [expired, forgiven, before] = [this.expired, this.forgiven, expiredBefore].map((book) => book?.[key] ?? 0);
    const gone = Math.min(amount, expired - forgiven - before);
    if (gone > 0) this.forgiven[key] = forgiven + gone;
    return Math.max(0, gone);
  }
}
