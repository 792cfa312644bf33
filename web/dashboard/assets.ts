import type { ProgramRules } from '../../src/index.js';
import { assetsNamedIn } from '../shared/assets.js';

export const FREEZES = 'freezes';
export const USUAL_MAX_FREEZES = 2;

/** Every program has freezes, whether its rules name them or not. */
export function assetsIn(rules: ProgramRules): string[] {
  return [...new Set([...assetsNamedIn(rules), FREEZES])];
}
