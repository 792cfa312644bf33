import type { Diagnosis } from './api.js';

export function judge(
  check: string,
  isGood: boolean,
  detail: string,
  cure: string,
  bad: Diagnosis['status'] = 'warning',
): Diagnosis {
  return isGood ? { check, status: 'ok', detail } : { check, status: bad, detail, cure };
}
