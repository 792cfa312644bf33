import type { Diagnosis } from './results.js';

/** The outcome of one check of `doctor`. If it is not good, it has the status `bad` and the cure. */
export function judge(
  check: string,
  isGood: boolean,
  detail: string,
  cure: string,
  bad: Diagnosis['status'] = 'warning',
): Diagnosis {
  return isGood ? { check, status: 'ok', detail } : { check, status: bad, detail, cure };
}
