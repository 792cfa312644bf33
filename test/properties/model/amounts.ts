export const byName = (amounts) => Object.entries(amounts).sort(([a], [b]) => (a < b ? -1 : 1));

export const multiplied = (amounts = {}, times = 1) =>
  Object.fromEntries(byName(amounts).flatMap(([asset, amount]) => (times > 0 ? [[asset, amount * times]] : [])));

/** No cost is above a `most` that is absent. */
export const isAbove = (cost, most) =>
  most !== undefined && Object.entries(cost).some(([asset, amount]) => amount > (most[asset] ?? 0));

export function addInto(sums, amounts) {
  for (const [key, amount] of Object.entries(amounts)) sums[key] = (sums[key] ?? 0) + amount;
}
