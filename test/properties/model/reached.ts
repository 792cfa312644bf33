/** The rare branches that random stories are there to reach, each with how often the model has taken it. */
export const reached = {
  'reversal of a lapsed credit': 0,
  'credit that was lost twice': 0,
  'reversal that leaves a debt': 0,
  'refund that settles a debt': 0,
  'refund that lapses at once': 0,
  'item back in stock': 0,
  "reversal of a guest's entry": 0,
  'reversal in a past period': 0,
  'payment of another entry': 0,
  'payment of a merge': 0,
  'payment whose entry is gone': 0,
  'boost of a task taken back': 0,
  'boost of a level': 0,
  'merge that pays for a task': 0,
  'merge that takes a task back': 0,
  'guaranteed prize': 0,
  'guarantee due while sold out': 0,
  'draw that stops counting': 0,
  'several days made up': 0,
};

export function reach(branch, isTaken = true) {
  if (isTaken) reached[branch]++;
}
