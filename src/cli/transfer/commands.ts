import type { Command } from 'commander';
import { registerCopy } from './copy.js';
import { registerExport } from './export.js';
import { registerFileImports } from './files.js';
import { registerLegacyImports } from './legacy.js';

export function registerTransfer(program: Command): void {
  registerFileImports(program);
  registerLegacyImports(program);
  registerExport(program);
  registerCopy(program);
}
