import type { Source } from '../rules/program/source.js';
import { isShared } from '../rules/wallets/shared.js';

/** A wallet's other programs hold their own freezes, so its owner neither reports nor lists those. */
export function isInBooksOf(program: Source, { source, asset }: { source: number; asset: string }): boolean {
  return source === program.id || isShared(asset);
}
