// Whole commands that repeat an import with answers to its questions.

import { existsSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { type AnswerOptions, flagsOf, type UndecidedImport } from '../../transfer/questions.js';
import { SHELL, shellWord, unescaped } from '../../transfer/shell-words.js';
import { counted, printJson, tell } from '../output.js';

const PASSWORD = /:\/\/[^/]*:.*@|(pass|pwd)\w*=/is;

/** An argument without the escapes of a printed command. A path such as C:\u0001 only looks like one. */
export const asMeant = (typed: string): string => (existsSync(typed) ? typed : unescaped(typed));

function programName({ npm_command: npm, PATH = '' } = process.env): string {
  const script = process.argv[1] as string;
  if (npm === 'exec' && basename(script) === 'daybit') return 'npx daybit';
  // Under npm, PATH has folders that the person's shell lacks.
  const isOnPath = !npm && PATH.split(delimiter).some((folder) => existsSync(join(folder, 'daybit')));
  return isOnPath ? 'daybit' : `node ${shellWord(script)}`;
}

/** The command as it was typed, with an answer. The `notes` say what it needs before it can run. */
export function repeated(answer: AnswerOptions): { command: string; notes: string[] } {
  const typed = process.argv
    .slice(2)
    .flatMap((text) => /^(--(?:database|redis|from))=(.*)/s.exec(text)?.slice(1) ?? text);
  const notes = typed.includes('-') ? ['Pipe the same input in again.'] : [];
  const words = typed.map((text, index) => {
    const address = /^--(database|redis|from)$/.exec(typed[index - 1] ?? '')?.[1];
    if (!address || !PASSWORD.test(text)) return shellWord(asMeant(text));
    const variable = `DAYBIT_${address.toUpperCase()}`;
    notes.push(`A password is never printed, so ${variable} stands for the address of --${address}. Give it first.`);
    // Both forms fail until the address is given, rather than import into another database.
    return SHELL === 'windows' ? `<${variable}>` : `"\${${variable}:?}"`;
  });
  words.splice(typed.includes('--') ? typed.indexOf('--') : words.length, 0, flagsOf(answer));
  return { command: [programName(), ...words].join(' '), notes };
}

/** A count stands above its command, because zsh and cmd.exe take no comment beside one. */
export function refuse({ code, message, explanation, questions, answers }: UndecidedImport, asJson: boolean): void {
  const commands = answers.map((answer) => ({ ...answer, ...repeated(answer.options) }));
  const blanks = questions
    .filter(({ placeholder = '' }) => answers.some(({ options }) => Object.values(options).includes(placeholder)))
    .map(({ placeholder }) => `Put your own value in place of ${placeholder}.`);
  const cures = commands.flatMap(({ rows, command }) => ['', `To keep ${counted(rows, 'row')}:`, `  ${command}`]);
  for (const line of [...`error: ${explanation}`.split('\n'), ...blanks, ...repeated({}).notes, ...cures]) tell(line);
  if (asJson) printJson({ code, message, questions, answers: commands });
  process.exitCode = 1;
}
