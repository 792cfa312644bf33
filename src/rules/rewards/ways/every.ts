import { amountsField, wholeNumber } from '../../../input/fields.js';
import { limits } from '../../../plumbing/limits.js';
import type { Way } from './way.js';

/** Each multiple of `every` pays `give`. */
export const every: Way = {
  fields: { every: wholeNumber(1, limits.counter).optional(), give: amountsField.optional() },
  amountsOf: ({ give = {} }) => [give],
  earnedBy({ every = 1, give }, amountIn) {
    const amount = amountIn(give);
    return (counter) => Math.floor(counter / every) * amount;
  },
};
