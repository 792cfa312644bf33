import { invalid } from '../plumbing/errors.js';
import type { BadRow } from './api.js';

const LISTED = 100;
const NAMED_IN_ERROR = 5;

/** Counts every row that cannot be imported, and keeps the first few. */
export class BadRows {
  count = 0;
  readonly listed: BadRow[] = [];

  add(where: string, problem: string): void {
    this.count++;
    if (this.listed.length < LISTED) this.listed.push({ where, problem });
  }

  describe(): string {
    const named = this.listed.slice(0, NAMED_IN_ERROR).map(({ where, problem }) => `At ${where}: ${problem}`);
    const [count, them] = this.count === 1 ? ['1 row is', 'it'] : [`${this.count} rows are`, 'them'];
    return `${count} bad. ${named.join(' ')} Correct ${them}, or leave ${them} out with --skip-bad-rows.`;
  }

  refuseAny(): void {
    if (this.count > 0) throw invalid(`Nothing was imported, because ${this.describe()}`);
  }
}
