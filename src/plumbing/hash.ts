/** FNV-1a with a final mix, so that ids which differ only in their last digits spread evenly. Stored data depends on it. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

/** The same for equal amounts, in whatever order they were added. Stored data depends on it. */
export function hashOfAmounts(amounts: ReadonlyMap<string | number, number>): number {
  let hash = 0;
  amounts.forEach((amount, name) => {
    hash ^= hashOf(`${amount} ${name}`);
  });
  return hash;
}
