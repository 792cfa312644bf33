import type { Command } from 'commander';
import { registerFileImports } from './files.js';

export function registerTransfer(program: Command): void {
  registerFileImports(program);
}
