import type { Command } from 'commander';
import type { Daybit } from '../../api.js';
import type { ProgramInfo, ProgramVersion } from '../../index.js';
import { nameField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import type { ProgramRules } from '../../rules/program/written.js';
import { describeEstimate } from '../books/views.js';
import { change, type DaybitCommand, deleteCommand, question } from '../command.js';
import { checked, dayOption, integer, limitOption, nameArgument } from '../flags.js';
import { instant, listing, paint, table } from '../output.js';
import { withProgress } from '../progress.js';
import { changesBetween, describeRestarts, describeRuleChanges } from './rule-changes.js';

function describePrograms(programs: ProgramInfo[]): string {
  return listing(programs, {
    Program: ({ id }) => id,
    Version: ({ version }) => version,
    'Updated (UTC)': ({ updatedAt }) => instant(updatedAt),
    Runs: ({ rules: { starts, ends } }) => (starts || ends ? `${starts ?? '…'} to ${ends ?? '…'}` : 'always'),
    'Reward rules': ({ rules }) => rules.rewards?.map(({ id }) => id).join(', '),
  });
}

function describeVersions(versions: ProgramVersion[]): string {
  const rows = versions.map(({ version, updatedAt, actor, rules }, index) => {
    const before = versions[index + 1];
    const changed = before && changesBetween(before.rules, rules).map(({ path }) => path);
    return [version, instant(updatedAt), printable(actor ?? ''), changed?.join(', ')];
  });
  return table(['Version', 'Saved (UTC)', 'Actor', 'Changed'], rows);
}

/** Saves rules, unless it is a dry run. Both begin with a dry run, since only that tells what can never pay. */
async function apply({ programs }: Daybit, rules: ProgramRules, command: DaybitCommand): Promise<void> {
  const { id, ifVersion, dryRun, actor } = command.input;
  const before = (await programs.list()).find((program) => program.id === id);
  const { neverPays = [], restarts, ...planned } = await programs.put(id, rules, { ifVersion, dryRun: true });
  const after = dryRun ? planned : await programs.put(id, rules, { ifVersion, actor });
  const { version } = after;
  const isChanged = version !== before?.version;
  const changes = changesBetween(before?.rules ?? {}, after.rules);

  function outcome(): string {
    if (!isChanged) return `${id} already has these rules, as version ${version}.`;
    if (!dryRun) return `${before ? 'Changed' : 'Created'} ${id}: version ${version} applies from now on.`;
    return `Dry run: this would be version ${version} of ${id}.\n\n${describeRuleChanges(changes)}`.trimEnd();
  }
  const warnings = neverPays.map(({ message }) => `\n- ${message}`).join('');
  const text = [
    outcome(),
    describeRestarts(restarts, before?.rules),
    warnings && `${paint('yellow', 'These can never pay:')}${warnings}`,
  ]
    .filter(Boolean)
    .join('\n\n');
  command.show(dryRun ? { id, version, isChanged, changes, neverPays, restarts } : after, () => text);
}

/** The action of a command with a file of rules. It reads the file first, so that a bad one opens no database. */
function withRules(work: typeof apply): (this: DaybitCommand) => Promise<void> {
  return async function () {
    const { readRules } = await import('./rules-file.js');
    const rules = await readRules(this.input.file);
    await this.open((daybit) => work(daybit, rules, this));
  };
}

async function estimate({ programs }: Daybit, rules: ProgramRules, command: DaybitCommand): Promise<void> {
  const { source, from, to, sample, newProgram } = command.input;
  const result = await withProgress('Estimating', (onProgress) =>
    programs.estimate(rules, { source, from, to, sample, newProgram, onProgress }),
  );
  command.show(result, describeEstimate);
}

export function registerPrograms(root: Command): void {
  const group = root.command('program').description('list, show, change, price and delete programs');

  question(group, 'list', 'list the programs').answer(({ programs }) => programs.list(), describePrograms);

  question(group, 'show', 'print the rules as YAML that can be applied again')
    .addArgument(nameArgument('<id>', 'the program'))
    .run(async ({ programs }, { id }, command) => {
      const { formatRules } = await import('./rules-file.js');
      command.show(await programs.get(id), formatRules);
    });

  change(group, 'apply', 'create a program, or change its rules from now on')
    .addArgument(nameArgument('<id>', 'the program'))
    .argument('<file>', 'the rules as YAML or JSON; - is standard input')
    .option('--if-version <n>', 'only if the program has this version; 0 if it must be new', integer(0))
    .option('--dry-run', 'show what would change and what can never pay, and store nothing')
    .action(withRules(apply));

  question(group, 'versions', 'list the versions of the rules, newest first')
    .addArgument(nameArgument('<id>', 'the program'))
    .addOption(limitOption(100))
    .answer(({ programs }, { id, limit }) => programs.versions(id, { limit }), describeVersions);

  deleteCommand(
    group,
    'delete',
    'remove a program with its days, balances and ledger, for good',
    ({ programs }, id, options) => programs.delete(id, options),
  );

  question(group, 'estimate', 'work out what some rules would have paid for real check-ins; stores nothing')
    .argument('<file>', 'the rules as YAML or JSON; - is standard input')
    .option('--source <name>', 'the program or event whose days are played', checked(nameField), 'daily')
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day').makeOptionMandatory())
    .option('--sample <users>', 'play only so many users, and scale the figures up to all', integer(1, 2 ** 31 - 1))
    .option('--new-program', 'everybody starts at zero, rather than with the streaks and totals that they had')
    .action(withRules(estimate));
}
