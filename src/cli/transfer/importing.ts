// The action that every import shares: run it, and ask or refuse if it has questions.

import { statSync } from 'node:fs';
import type { Transfer } from '../../api.js';
import { type AnswerOptions, UndecidedImport } from '../../transfer/questions.js';
import type { DaybitCommand, Input } from '../command.js';
import { withDaybit } from '../context.js';
import { print, printJson } from '../output.js';
import { withProgress } from '../progress.js';
import { refuse, repeated } from './repeat.js';
import { printSummary, type Summary } from './summary.js';

function withAnswer(given: AnswerOptions, answer: AnswerOptions): AnswerOptions {
  return { ...given, ...answer, ...(answer.where && { where: [...(given.where ?? []), ...answer.where] }) };
}

/** After the answers the input is read again, which a pipe does not allow. */
function canAsk(file?: string): boolean {
  const isPipe = file !== undefined && (file === '-' || !statSync(file).isFile());
  return process.stdin.isTTY && process.stdout.isTTY && !isPipe;
}

/** It does not use `answer`, because a bad file is a failure and not wrong usage. */
export function importWith(command: DaybitCommand, run: (transfer: Transfer, input: Input) => Promise<Summary>): void {
  async function attempt(answers: AnswerOptions): Promise<void> {
    try {
      const summary = await withDaybit(command, ({ transfer }) =>
        withProgress('Importing', (onProgress) => run(transfer, { ...withAnswer(command.input, answers), onProgress })),
      );
      if (command.wantsJson) printJson(summary);
      else printSummary(summary);
    } catch (error) {
      if (!(error instanceof UndecidedImport)) throw error;
      if (command.wantsJson || !canAsk(command.input.file)) return refuse(error, command.wantsJson);
      const { ask } = await import('./ask.js');
      for (const question of error.questions) answers = withAnswer(answers, await ask(question));
      const again = repeated(answers);
      print(['', ...again.notes, 'To repeat these answers:', `  ${again.command}`, ''].join('\n'));
      return attempt(answers);
    }
  }
  command.action(() => attempt({}));
}
