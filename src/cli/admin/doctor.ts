import type { Command } from 'commander';
import type { Diagnosis } from '../../maintenance/results.js';
import { messageOf, printable } from '../../plumbing/errors.js';
import { type DaybitCommand, question } from '../command.js';
import { withDaybit } from '../context.js';
import { counted, paint, table } from '../output.js';

const COLOURS = { ok: 'green', warning: 'yellow', failure: 'red' } as const;

function describeDiagnoses(found: Diagnosis[]): string {
  const rows = found.flatMap(({ check, status, detail, cure }) => [
    [paint(COLOURS[status], status), check, printable(detail)],
    ...(cure ? [['', '', `→ ${printable(cure)}`]] : []),
  ]);
  const count = (status: Diagnosis['status']): string =>
    counted(found.filter((one) => one.status === status).length, status);
  const isWell = found.every(({ status }) => status === 'ok');
  return `${table([], rows)}\n\n${isWell ? 'All is well.' : `${count('failure')}, ${count('warning')}.`}`;
}

/** The library's messages give the cause first, and end with the cure if they know one. */
function failureToOpen(error: unknown): Diagnosis {
  const [, detail = messageOf(error), cure = 'Start the server, or correct --database and --redis.'] =
    /^(.*\.) ([A-Z].*)$/s.exec(messageOf(error)) ?? [];
  return { check: 'Opening', status: 'failure', detail, cure };
}

export function registerDoctor(root: Command): void {
  question(root, 'doctor', 'check connections, versions, settings, lag and clocks').action(
    async (_flags, command: DaybitCommand) => {
      // Errors in the background are among the diagnoses, so they are not printed as warnings too.
      const diagnosing = withDaybit(command, (daybit) => daybit.doctor(), { onError: () => {} });
      const found = await diagnosing.catch((error) => [failureToOpen(error)]);
      if (found.some(({ status }) => status === 'failure')) process.exitCode = 1;
      command.show(found, describeDiagnoses);
    },
  );
}
