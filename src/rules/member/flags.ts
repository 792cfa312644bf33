/** What is true of a user in every program and event. Each of their members has a copy, so a check-in reads no other row. */
export interface Flags {
  /** Taken off the boards by `hide`. */
  readonly hidden: boolean;
  readonly blocked: boolean;
  /** They have been merged into another user at some time. */
  readonly merged: boolean;
}

/** Every combination, indexed by its bits, which are part of the stored format. So equal flags are the same object. */
const ALL: readonly Flags[] = Array.from({ length: 8 }, (_, bits) => ({
  hidden: (bits & 1) !== 0,
  blocked: (bits & 2) !== 0,
  merged: (bits & 4) !== 0,
}));

export const FLAG_BITS = ALL.length - 1;
export const NO_FLAGS = flagsIn(0);

export function flagsIn(bits: number): Flags {
  return ALL[bits & FLAG_BITS] as Flags;
}

export function bitsOf({ hidden, blocked, merged }: Flags): number {
  return Number(hidden) + 2 * Number(blocked) + 4 * Number(merged);
}

export function withFlags(flags: Flags, changed: Partial<Flags>): Flags {
  return flagsIn(bitsOf({ ...flags, ...changed }));
}

export function isHidden({ hidden, blocked }: Flags): boolean {
  return hidden || blocked;
}
