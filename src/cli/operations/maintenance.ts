import { type Command, Option } from 'commander';
import { zoneField } from '../../input/fields.js';
import type { VerifyResult } from '../../maintenance/api.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { answer, blamingArguments, connectionOf, withDaybit } from '../context.js';
import { checked, integer, question } from '../flags.js';
import { counted, figure, paint, print, table, tell } from '../output.js';
import { withProgress } from '../progress.js';

/** The settings of the archive job, wherever it runs. */
export function addArchiveFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--archive-day <n>', 'the day on which the month before closes (default: 8)')
        .env('DAYBIT_ARCHIVE_DAY')
        .argParser(integer(2, 28)),
    )
    .addOption(
      new Option('--ledger-days <n>', 'drop older ledger entries, and carry their sum forward (default: keep all)')
        .env('DAYBIT_LEDGER_DAYS')
        .argParser(integer(limits.fewestLedgerDays, limits.counter)),
    )
    .addOption(
      new Option('--presence-days <n>', 'drop older history of rooms (default: keep all)')
        .env('DAYBIT_PRESENCE_DAYS')
        .argParser(integer(1, limits.counter)),
    );
}

async function printMigrations(command: Command): Promise<void> {
  const { migrationScript } = await import('../../maintenance/migration-script.js');
  const { engine, from, to, statements, unreachable } = await blamingArguments(command, () =>
    migrationScript(connectionOf(command).database),
  );
  if (unreachable)
    tell(`warning: This is the script for an empty database, since yours did not answer. ${unreachable}`);
  if (from === 0)
    tell(
      'note: The script stores no time zone. Give --time-zone to a process that opens the database before its first check-in.',
    );
  if (statements.length === 0) return print(`-- The database has format ${to}, the newest. There is nothing to run.`);
  print(`-- Daybit on ${engine}: from ${from === 0 ? 'an empty database' : `format ${from}`} to format ${to}.`);
  for (const statement of statements) print(`\n${statement};`);
}

function describeVerification({ ok, users, problemCount, problems, repaired }: VerifyResult): string {
  if (ok) return paint('green', `Verified ${counted(users, 'user')}: nothing is wrong.`);
  const rows = problems.map(({ kind, source, user = '', detail }) => [
    kind,
    source,
    printable(user),
    printable(detail),
  ]);
  const listed = problems.length < problemCount ? `; the first ${figure(problems.length)} are listed` : '';
  const found = `Verified ${counted(users, 'user')} and found ${counted(problemCount, 'problem')}${listed}.`;
  const unsure = problems.some(({ needsDecision }) => needsDecision)
    ? ' It changes no balance that it cannot be sure of.'
    : '';
  const next = repaired ? 'They were repaired.' : `\`daybit verify --repair\` mends them.${unsure}`;
  return `${table(['Kind', 'Source', 'User', 'Problem'], rows)}\n\n${found} ${next}`;
}

export function registerMaintenance(root: Command): void {
  root
    .command('migrate')
    .description('create the tables, or bring them up to date')
    .option('--print', 'print the SQL for a DBA, and change nothing')
    .addOption(
      new Option('--change-time-zone <zone>', "change the database's zone; stored days stay as they are")
        .argParser(checked(zoneField))
        .conflicts('print'),
    )
    .action((flags: { print?: boolean; changeTimeZone?: string }, command: Command) => {
      if (flags.print) return printMigrations(command);
      const { changeTimeZone } = flags;
      return withDaybit(
        command,
        async (daybit) => {
          if (changeTimeZone) await daybit.changeTimeZone(changeTimeZone);
          const { sql, timeZone } = await daybit.health();
          print(
            `${printable(sql.address)} is up to date. Its time zone is ${changeTimeZone ? 'now ' : ''}${timeZone}.`,
          );
        },
        // DAYBIT_TIME_ZONE may name the new zone already, which opening would refuse.
        changeTimeZone ? { timeZone: undefined } : {},
      );
    });

  addArchiveFlags(
    question(
      root,
      'archive',
      'write due expiries, compact the bitmaps and ledger of closed months, and free their Redis keys',
    ),
  ).action(async ({ archiveDay, ledgerDays, presenceDays }, command: Command) => {
    await answer(
      command,
      (daybit) =>
        withProgress('Archiving', (onProgress) => daybit.archive({ archiveDay, ledgerDays, presenceDays, onProgress })),
      ({ through, freedKeys, expiries, droppedEntries, packedEntries }) =>
        `Archived through ${through}: freed ${counted(freedKeys, 'Redis key')}, dropped ${counted(droppedEntries, 'ledger entry', 'ledger entries')}, packed ${counted(packedEntries, 'entry', 'entries')}, wrote ${counted(expiries, 'expiry', 'expiries')}.`,
    );
  });

  question(root, 'rebuild', 'empty Redis and fill it from SQL, while check-ins go on')
    .option('--take-over', 'claim a Redis prefix that belongs to another database')
    .action(async ({ takeOver }, command: Command) => {
      await answer(
        command,
        (daybit) => withProgress('Rebuilding', (onProgress) => daybit.rebuild({ onProgress })),
        ({ records, bitmaps }) => `Rebuilt Redis with ${counted(records, 'record')} and ${counted(bitmaps, 'bitmap')}.`,
        { takeOverRedis: takeOver },
      );
    });

  question(
    root,
    'detach',
    'make a copy of a database independent: new identity, secret and Redis keys, no webhooks or API keys',
  ).action(async (_flags, command: Command) => {
    await answer(
      command,
      (daybit) => daybit.detach(),
      ({ installation, subscribers, keys }) =>
        `This database is now the installation ${installation}. It accepts no earlier token, has dropped ${counted(subscribers.length, 'subscriber')}, and has revoked ${counted(keys.length, 'API key')}. Make its own with \`daybit keys create\`.`,
      // Until it is detached, the copy would take the original's keys in Redis for its own.
      { redis: undefined },
    );
  });

  question(root, 'verify', 'recompute counters, balances, bitmaps and boards, and compare')
    .option('--repair', 'mend what is wrong, then verify again')
    .option('--trust-ledger', 'with --repair: accept a ledger that may not tell all that a user had')
    .action(async ({ repair, trustLedger }, command: Command) => {
      let remaining = 0;
      await answer(
        command,
        async (daybit) => {
          const result = await withProgress('Verifying', (onProgress) =>
            daybit.verify({ repair, trustLedger, onProgress }),
          );
          const after =
            repair && !result.ok
              ? await withProgress('Verifying again', (onProgress) => daybit.verify({ onProgress }))
              : result;
          remaining = after.problemCount;
          if (remaining > 0) process.exitCode = 1;
          return result;
        },
        describeVerification,
      );
      if (repair && remaining > 0)
        throw new Error(
          `After the repair, ${counted(remaining, 'problem remains', 'problems remain')}. \`daybit verify\` lists them.`,
        );
    });
}
