// Taking back what a deed gave, by a reversal or by a merge of tasks.
import { addInto, byName } from './amounts.js';
import { lastDayOf, NEVER } from './dates.js';
import { reach } from './reached.js';
import { lower } from './scores.js';

/** `user` pays it back, and `payee` was paid it. In a reversal they are the same, and in a merge the payee is the guest. */
export class Reclaiming {
  constructor(user, payee = user) {
    Object.assign(this, { user, payee, cause: user === payee ? 'a reversal' : 'a merge' });
  }

  /** From its own last day; then it is let off as far as it was lost to expiry; then from other units; then as a debt. */
  take({ kind, earned, lastDays, expiredBefore }, asset, amount) {
    const { user, payee } = this;
    if (kind !== 'spend' && kind !== 'buy') lower(user, this.cause, asset, amount, earned);
    const lastDay = lastDays[asset] ?? NEVER;
    const short = Math.max(0, amount - user.unitsOf(asset).filter((unit) => unit === lastDay).length);
    const lapsed = payee.wallet.letOff(asset, short, lastDay, expiredBefore);
    const lostTwice = payee.wallet.letOffLostTwice(asset, short - lapsed);
    payee.wallet.noteReversed(asset, lastDay, amount, short - lapsed);
    const due = amount - lapsed - lostTwice;
    const taken = Math.min(due, user.balance(asset));
    user.debit(asset, taken, 'takenBack', lastDay);
    addInto(user.debtsFor(asset), { [asset]: due - taken });
    reach('reversal of a lapsed credit', lapsed > 0);
    reach('credit that was lost twice', lostTwice > 0);
    reach('reversal that leaves a debt', taken < due);
  }

  /**
   * Undoes more of what a task or a boost earned in a deed, unit by unit: first what did not fit, then what was withheld,
   * which is overpaid again, and then what the user got.
   */
  undoLine(deed, line, amount) {
    const { user } = this;
    for (let unit = 0; unit < amount; unit++) {
      if (line.cut > 0) line.cut--;
      else if (line.withheld > 0) {
        line.withheld--;
        user.tally('overpaid', line.rule, line.asset, 1);
        lower(user, this.cause, line.asset, 1, deed.earned);
      } else if (line.paid > 0) {
        line.paid--;
        if (line.draws.length > 0) this.undoDraw(deed, line.rule, line.draws.pop());
        else this.take(deed, line.asset, 1);
      }
    }
  }

  undoDraw(deed, rule, draw) {
    for (const { asset, amount, withheld } of draw.gave) {
      this.user.tally('overpaid', rule, asset, withheld);
      lower(this.user, this.cause, asset, withheld, deed.earned);
      this.take(deed, asset, amount);
    }
    this.user.uncount(draw);
  }

  /** Takes back up to `most` of a task's payments, each by `give` but never more than it was. Gives how many. */
  undoPayments(deed, most, give) {
    const payments = Math.min(most, deed.paymentsLeft);
    deed.paymentsLeft -= payments;
    for (const line of deed.lines)
      this.undoLine(deed, line, payments * Math.min(give[line.asset] ?? 0, deed.give[line.asset]));
    return payments;
  }

  /** Goes on until `part` of `whole` of each boost is undone. */
  undoBoosts(deed, part, whole) {
    for (const line of deed.boosts) {
      const undone = line.earned - line.cut - line.withheld - line.paid;
      const more = Math.floor((line.earned * part) / whole) - undone;
      reach('boost of a task taken back', more > 0);
      this.undoLine(deed, line, more);
    }
  }

  /** Payments that no entry tells count as made on their period's last day. Their draws are withheld from later ones. */
  undoUntold({ task, until }, payments, give, earned) {
    const { user } = this;
    reach('payment whose entry is gone', payments > 0);
    for (const [asset, amount] of byName(give)) {
      const lastDays = until === NEVER ? {} : { [asset]: lastDayOf(user.owner.rules.assets?.[asset]?.expires, until) };
      if (asset in user.rules.pools) user.tally('overpaid', task, asset, amount * payments);
      else this.take({ lastDays, earned }, asset, amount * payments);
    }
  }
}
