/** Told how far long work has got. `total` is null where it cannot be known beforehand. */
export type OnProgress = (done: number, total: number | null) => void;
