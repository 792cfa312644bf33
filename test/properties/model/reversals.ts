// Reversing a deed, wholly or in part.
import { byName } from './amounts.js';
import { deedsOf, isReversible } from './deeds.js';
import { duplicate, recorded, refuse } from './outcomes.js';
import { reach } from './reached.js';
import { Reclaiming } from './reclaiming.js';
import { reverseTask } from './tasks.js';

const isEmpty = (amounts) => Object.values(amounts).every((amount) => amount === 0);

/** `amounts` can name the pool, whose latest draws are then undone with what is left of their prizes. */
function reverseGrant(user, deed, amounts = { ...deed.gave, chest: deed.draws.length }) {
  const { chest: draws = 0, ...assets } = amounts;
  if (draws > deed.draws.length || byName(assets).some(([asset, amount]) => amount > (deed.gave[asset] ?? 0)))
    return refuse('exceeds_entry');
  const take = (asset, most) => {
    const amount = Math.min(most, deed.gave[asset]);
    deed.gave[asset] -= amount;
    new Reclaiming(user).take(deed, asset, amount);
  };
  for (const [asset, amount] of byName(assets)) take(asset, amount);
  for (const draw of deed.draws.splice(deed.draws.length - draws)) {
    for (const { asset, amount } of draw.gave) take(asset, amount);
    user.uncount(draw);
  }
  deed.isUndone = isEmpty(deed.gave) && deed.draws.length === 0;
  return recorded;
}

/** With `amounts`, the user keeps what they bought. */
function refund(user, deed, amounts) {
  const costLeft = () => Object.fromEntries(byName(deed.cost).map(([asset, units]) => [asset, units.length]));
  const [returned, goods] = amounts ? [amounts, {}] : [costLeft(), deed.gave];
  if (!amounts && deed.draws.length > 0) return refuse('not_reversible');
  if (byName(returned).some(([asset, amount]) => amount > (costLeft()[asset] ?? 0))) return refuse('exceeds_entry');
  if (!user.canAfford(goods)) return refuse('insufficient_balance');
  for (const [asset, amount] of byName(goods)) new Reclaiming(user).take(deed, asset, amount);
  if (returned.freezes > Math.max(0, user.rules.maxFreezes - user.balance('freezes'))) return refuse('at_limit');

  for (const [asset, amount] of byName(returned)) {
    reach('refund that settles a debt', amount > 0 && user.debtsFor(asset)[asset] > 0);
    user.giveBack(asset, deed.cost[asset].splice(deed.cost[asset].length - amount));
  }
  deed.isUndone = !amounts || (isEmpty(costLeft()) && isEmpty(deed.gave) && !deed.sale);
  if (amounts || !deed.sale) return recorded;
  reach('item back in stock');
  user.program.takeBackSale(user.person.name, deed.sale);
  return { ...recorded, shows: { entry: { item: deed.sale.item, quantity: deed.sale.quantity } } };
}

function undo(user, deed, { amounts, times }) {
  if (deed.kind === 'task') return reverseTask(user, deed, times);
  return deed.kind === 'grant' ? reverseGrant(user, deed, amounts) : refund(user, deed, amounts);
}

export function reverse(user, { entry, key }, part) {
  const deed = deedsOf(user.withOwnDeeds()).find((one) => (entry ? one.id === entry : one.key === key));
  if (!deed) return refuse('no_such_entry');
  if (!isReversible(deed)) return refuse('not_reversible');
  if (deed.isUndone) return part.amounts || part.times ? refuse('exceeds_entry') : duplicate;
  const result = undo(user.settleAt(user.now), deed, part);
  if (result.reason) return result;

  reach("reversal of a guest's entry", user.state.deedsOfGuests.includes(deed));
  user.repay();
  reach(
    'refund that lapses at once',
    user.wallet.expire(user.owner.today(user.now), user.owner.program.today(user.now)),
  );
  return { ...result, shows: { entry: { ...result.shows?.entry, reverses: deed.id } } };
}
