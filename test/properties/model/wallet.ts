import { addInto } from './amounts.js';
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
  /** By "asset lastDay": the credits that have not been reversed, and how much of the others was not found in its own place. */
  standing = {};
  displaced = {};
  /** One for each entry of the kind `expire`, oldest first. */
  expiries = [];

  copy() {
    const units = Object.fromEntries(Object.entries(this.units).map(([asset, held]) => [asset, [...held]]));
    const copy = Object.assign(new ModelWallet(), { units, expiries: [...this.expiries] });
    for (const book of ['expired', 'forgiven', 'debts', 'standing', 'displaced']) copy[book] = { ...this[book] };
    return copy;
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

  /** Gives whether anything has. It is booked on the day after its last day, unless `bookedOn` says otherwise. */
  expire(today, bookedOn) {
    const due = Object.values(this.units).flatMap((units) => units.filter((lastDay) => lastDay < today));
    for (const lastDay of new Set(due.sort())) {
      const amounts = {};
      for (const [asset, units] of Object.entries(this.units))
        for (; units[0] === lastDay; units.shift()) {
          addInto(amounts, { [asset]: 1 });
          addInto(this.expired, { [`${asset} ${lastDay}`]: 1 });
        }
      this.expiries.push({ lastDay, amounts, bookedOn });
    }
    return due.length > 0;
  }

  add(asset, units) {
    this.units[asset] = [...(this.units[asset] ?? []), ...units].sort();
  }

  credit(asset, amount, lastDay) {
    this.add(asset, Array(amount).fill(lastDay));
    addInto(this.standing, { [`${asset} ${lastDay}`]: amount });
  }

  /** Takes the units whose last day is `first`, and then the soonest. */
  debit(asset, amount, first) {
    for (let taken = 0; taken < amount; taken++)
      this.units[asset].splice(Math.max(0, this.units[asset].indexOf(first)), 1);
  }

  /** Empties it into another wallet, or into none. */
  pourInto(other) {
    for (const [asset, units] of Object.entries(this.units)) other?.add(asset, units);
    if (other) addInto(other.debts, this.debts);
    [this.units, this.debts] = [{}, {}];
  }

  /** What expired here can from now on be let off in another wallet, or in none. */
  handOverExpiries(other) {
    for (const key of other ? Object.keys({ ...this.expired, ...this.forgiven }) : [])
      other.forgiven[key] = (other.forgiven[key] ?? 0) + (this.forgiven[key] ?? 0) - (this.expired[key] ?? 0);
    this.forgiven = { ...this.expired };
    for (const book of ['standing', 'displaced']) {
      if (other) addInto(other[book], this[book]);
      this[book] = {};
    }
  }

  /** How much of an amount is gone already, with what has expired on its last day since it was paid, if that is known. */
  letOff(asset, amount, lastDay, expiredBefore) {
    const key = `${asset} ${lastDay}`;
    const [expired, forgiven, before] = [this.expired, this.forgiven, expiredBefore].map((book) => book?.[key] ?? 0);
    const gone = Math.min(amount, expired - forgiven - before);
    if (gone > 0) this.forgiven[key] = forgiven + gone;
    return Math.max(0, gone);
  }

  noteReversed(asset, lastDay, amount, displaced) {
    addInto(this.standing, { [`${asset} ${lastDay}`]: -amount });
    addInto(this.displaced, { [`${asset} ${lastDay}`]: displaced });
  }

  /** Lets off up to `most` for units that a refund brought back and that expired, although their credit had been reversed. */
  letOffLostTwice(asset, most) {
    let gone = 0;
    for (const key of Object.keys(this.displaced).sort()) {
      if (!key.startsWith(`${asset} `)) continue;
      const lost = (this.expired[key] ?? 0) - (this.forgiven[key] ?? 0) - Math.max(0, this.standing[key]);
      const amount = Math.max(0, Math.min(most - gone, this.displaced[key], lost));
      if (amount > 0) addInto(this.forgiven, { [key]: amount });
      this.displaced[key] -= amount;
      gone += amount;
    }
    return gone;
  }
}
