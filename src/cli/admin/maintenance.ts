import { type Command, Option } from 'commander';
import type { Daybit } from '../../api.js';
import { zoneField } from '../../input/fields.js';
import type { VerifyResult } from '../../maintenance/results.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { question } from '../command.js';
import { blamingArguments, connectionOf, withDaybit } from '../context.js';
import { checked, integer, setting } from '../flags.js';
import { counted, figure, listing, paint, print, tell } from '../output.js';
import { withProgress } from '../progress.js';

/** The settings of archiving, which `archive`, `serve` and `worker` all take. */
export function addArchiveFlags<Given extends Command>(command: Given): Given {
  const ledger = 'drop older ledger entries, and carry their sum forward (default: keep all)';
  const presence = 'drop older history of rooms (default: keep all)';
  return command
    .addOption(setting('--archive-day <n>', 'the day on which the month before closes (default: 8)', integer(2, 28)))
    .addOption(setting('--ledger-days <n>', ledger, integer(limits.fewestLedgerDays, limits.counter)))
    .addOption(setting('--presence-days <n>', presence, integer(1, limits.counter)));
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
  const start = from === 0 ? 'an empty database' : `format ${from}`;
  print(`-- Daybit on ${engine}: ${from < to ? `from ${start} to` : 'the rest of'} format ${to}.`);
  for (const statement of statements) print(`\n${statement};`);
}

function describeVerification({ ok, users, problemCount, problems, repaired }: VerifyResult): string {
  if (ok) return paint('green', `Verified ${counted(users, 'user')}: nothing is wrong.`);
  const table = listing(problems, {
    Kind: ({ kind }) => kind,
    Source: ({ source }) => source,
    User: ({ user }) => user,
    Problem: ({ detail }) => detail,
  });
  const listed = problems.length < problemCount ? `; the first ${figure(problems.length)} are listed` : '';
  const found = `Verified ${counted(users, 'user')} and found ${counted(problemCount, 'problem')}${listed}.`;
  const unsure = problems.some(({ needsDecision }) => needsDecision)
    ? ' It changes nothing that it cannot be sure of.'
    : '';
  const next = repaired ? 'They were repaired.' : `\`daybit verify --repair\` mends them.${unsure}`;
  return `${table}\n\n${found} ${next}`;
}

async function migrate(command: Command, newZone: string | undefined): Promise<void> {
  // Opening the database migrates it. DAYBIT_TIME_ZONE may name the new zone already, which opening would refuse.
  const options = newZone ? { timeZone: undefined } : {};
  async function work(daybit: Daybit): Promise<void> {
    if (newZone) await daybit.changeTimeZone(newZone);
    const { sql, timeZone } = await daybit.health();
    print(`${printable(sql.address)} is up to date. Its time zone is ${newZone ? 'now ' : ''}${timeZone}.`);
  }
  await withDaybit(command, work, options);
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
    .action((flags, command) => (flags.print ? printMigrations(command) : migrate(command, flags.changeTimeZone)));

  const archiving = 'write due expiries, pack the ledger, and compact closed months and free their Redis keys';
  addArchiveFlags(question(root, 'archive', archiving)).answer(
    (daybit, options) => withProgress('Archiving', (onProgress) => daybit.archive({ ...options, onProgress })),
    ({ through, freedKeys, expiries, droppedEntries, packedEntries }) =>
      `Archived through ${through}: freed ${counted(freedKeys, 'Redis key')}, dropped ${counted(droppedEntries, 'ledger entry', 'ledger entries')}, packed ${counted(packedEntries, 'entry', 'entries')}, wrote ${counted(expiries, 'expiry', 'expiries')}.`,
  );

  question(root, 'rebuild', 'empty Redis and fill it from SQL, while check-ins go on')
    .option('--take-over', 'claim a Redis prefix that belongs to another database')
    .answer(
      (daybit) => withProgress('Rebuilding', (onProgress) => daybit.rebuild({ onProgress })),
      ({ records, bitmaps }) => `Rebuilt Redis with ${counted(records, 'record')} and ${counted(bitmaps, 'bitmap')}.`,
      ({ takeOver }) => ({ takeOverRedis: takeOver }),
    );

  const detaching =
    'make a copy of a database independent: new identity, secret and Redis keys, no webhooks or API keys';
  question(root, 'detach', detaching).answer(
    (daybit) => daybit.detach(),
    ({ installation, subscribers, keys }) =>
      `This database is now the installation ${installation}. It accepts no earlier token, has dropped ${counted(subscribers.length, 'subscriber')}, and has revoked ${counted(keys.length, 'API key')}. Make its own with \`daybit keys create\`.`,
    // Until it is detached, the copy would treat the original's keys in Redis as its own.
    () => ({ redis: undefined }),
  );

  question(root, 'verify', 'recompute counters, balances, bitmaps and boards, and compare')
    .option('--repair', 'mend what is wrong, then verify again')
    .option('--trust-ledger', 'with --repair: accept a ledger that may not tell all that a user had')
    .run(async (daybit, options, command) => {
      const found = await withProgress('Verifying', (onProgress) => daybit.verify({ ...options, onProgress }));
      const wasRepaired = options.repair && !found.ok;
      const left = wasRepaired
        ? await withProgress('Verifying again', (onProgress) => daybit.verify({ onProgress }))
        : found;
      command.show(found, describeVerification);
      if (left.problemCount === 0) return;
      process.exitCode = 1;
      const remaining = counted(left.problemCount, 'problem remains', 'problems remain');
      if (wasRepaired) throw new Error(`After the repair, ${remaining}. \`daybit verify\` lists them.`);
    });
}
