import type { Database } from '../sql/database.js';
import type { Catalogs } from './catalog.js';
import type { ClockCheck } from './clock-check.js';
import type { Restores } from './restores.js';
import type { Stats } from './stats.js';

/** The parts of a store that are opened first, and that its other parts work with. */
export interface StoreParts {
  db: Database;
  catalogs: Catalogs;
  clock: ClockCheck;
  restores: Restores;
  stats: Stats;
  nowMs(): number;
  onError(error: unknown): void;
}
