import { invalid } from '../plumbing/errors.js';
import type { BadRow, ImportSummary, LeftOut } from './api.js';

const LISTED = 100;
const NAMED_IN_ERROR = 5;

/** Counts every row that is not imported under its reason, and keeps the first few bad ones. */
export class LeftOutRows {
  readonly counts: LeftOut = {};
  readonly #badRows: BadRow[] = [];

  get bad(): number {
    return this.counts.bad ?? 0;
  }

  get summary(): Pick<ImportSummary, 'erased' | 'skipped' | 'badRows' | 'leftOut'> {
    const { erased } = this.counts;
    const reasons = Object.keys(this.counts).length > 0 && { leftOut: this.counts };
    return { ...(erased && { erased }), skipped: this.bad, badRows: this.#badRows, ...reasons };
  }

  add(reason: keyof LeftOut, rows = 1): void {
    if (rows > 0) this.counts[reason] = (this.counts[reason] ?? 0) + rows;
  }

  addBad(where: string, problem: string, rows = 1): void {
    this.add('bad', rows);
    if (this.#badRows.length < LISTED) this.#badRows.push({ where, problem });
  }

  describeBad(): string {
    const named = this.#badRows.slice(0, NAMED_IN_ERROR).map(({ where, problem }) => `At ${where}: ${problem}`);
    const [count, them] = this.bad === 1 ? ['1 row is', 'it'] : [`${this.bad} rows are`, 'them'];
    return `${count} bad. ${named.join(' ')} Correct ${them}, or leave ${them} out with --skip-bad-rows.`;
  }

  refuseBad(): void {
    if (this.bad > 0) throw invalid(`Nothing was imported, because ${this.describeBad()}`);
  }
}
