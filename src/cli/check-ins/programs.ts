import type { Command } from 'commander';
import type { ProgramInfo, Programs, ProgramVersion } from '../../index.js';
import { nameField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import type { NeverPays } from '../../rules/program/never-pays.js';
import type { ProgramRules } from '../../rules/program/written.js';
import { describeEstimate } from '../books/views.js';
import { answer } from '../context.js';
import { deleteCommand } from '../deleting.js';
import { change, checked, dayOption, integer, limitOption, nameArgument, question } from '../flags.js';
import { instant, paint, table } from '../output.js';
import { withProgress } from '../progress.js';
import { changesBetween, describeRuleChanges, type RuleChange } from './rule-changes.js';

function describePrograms(programs: ProgramInfo[]): string {
  const rows = programs.map(({ id, version, updatedAt, rules }) => [
    id,
    version,
    instant(updatedAt),
    rules.starts || rules.ends ? `${rules.starts ?? '…'} to ${rules.ends ?? '…'}` : 'always',
    rules.rewards?.map((rule) => rule.id).join(', '),
  ]);
  return table(['Program', 'Version', 'Updated (UTC)', 'Runs', 'Reward rules'], rows);
}

interface Plan {
  id: string;
  /** The version that it would have. */
  version: number;
  isChanged: boolean;
  changes: RuleChange[];
  neverPays: NeverPays[];
}

async function plan(programs: Programs, id: string, rules: ProgramRules, ifVersion?: number): Promise<Plan> {
  const present = (await programs.list()).find((program) => program.id === id);
  const next = await programs.put(id, rules, { ifVersion, dryRun: true });
  const isChanged = next.version !== present?.version;
  const changes = changesBetween(present?.rules ?? {}, next.rules);
  return { id, version: next.version, isChanged, changes, neverPays: next.neverPays ?? [] };
}

function withNeverPays(text: string, neverPays: readonly NeverPays[]): string {
  if (neverPays.length === 0) return text;
  return [text, '', paint('yellow', 'These can never pay:'), ...neverPays.map(({ message }) => `- ${message}`)].join(
    '\n',
  );
}

function describePlan({ id, version, isChanged, changes }: Plan): string {
  if (!isChanged) return `${id} already has these rules, as version ${version}.`;
  return `Dry run: this would be version ${version} of ${id}.\n\n${describeRuleChanges(changes)}`.trimEnd();
}

function describeSave(id: string, before: number | undefined, version: number): string {
  if (version === before) return `${id} already has these rules, as version ${version}.`;
  return `${before === undefined ? 'Created' : 'Changed'} ${id}: version ${version} applies from now on.`;
}

function describeVersions(versions: ProgramVersion[]): string {
  const rows = versions.map(({ version, updatedAt, actor, rules }, index) => {
    const before = versions[index + 1];
    const changed = before && changesBetween(before.rules, rules).map(({ path }) => path);
    return [version, instant(updatedAt), printable(actor ?? ''), changed?.join(', ')];
  });
  return table(['Version', 'Saved (UTC)', 'Actor', 'Changed'], rows);
}

export function registerPrograms(root: Command): void {
  const group = root.command('program').description('list, show, change, price and delete programs');

  question(group, 'list', 'list the programs').action(async (_flags, command: Command) => {
    await answer(command, (daybit) => daybit.programs.list(), describePrograms);
  });

  question(group, 'show', 'print the rules as YAML that can be applied again')
    .addArgument(nameArgument('<id>', 'the program'))
    .action(async (id: string, _flags, command: Command) => {
      const { formatRules } = await import('./rules-file.js');
      await answer(command, (daybit) => daybit.programs.get(id), formatRules);
    });

  change(group, 'apply', 'create a program, or change its rules from now on')
    .addArgument(nameArgument('<id>', 'the program'))
    .argument('<file>', 'the rules as YAML or JSON; - is standard input')
    .option('--if-version <n>', 'only if the program has this version; 0 if it must be new', integer(0))
    .option('--dry-run', 'show what would change and what can never pay, and store nothing')
    .action(async (id: string, file: string, { ifVersion, dryRun, actor }, command: Command) => {
      const { readRules } = await import('./rules-file.js');
      const rules = await readRules(file);
      if (dryRun)
        return void (await answer(
          command,
          ({ programs }) => plan(programs, id, rules, ifVersion),
          (planned) => withNeverPays(describePlan(planned), planned.neverPays),
        ));
      let before: number | undefined;
      let neverPays: NeverPays[] = [];
      await answer(
        command,
        async ({ programs }) => {
          before = (await programs.list()).find((program) => program.id === id)?.version;
          neverPays = (await programs.put(id, rules, { ifVersion, dryRun: true })).neverPays ?? [];
          return programs.put(id, rules, { ifVersion, actor });
        },
        ({ version }) => withNeverPays(describeSave(id, before, version), neverPays),
      );
    });

  question(group, 'versions', 'list the versions of the rules, newest first')
    .addArgument(nameArgument('<id>', 'the program'))
    .addOption(limitOption(100))
    .action(async (id: string, { limit }, command: Command) => {
      await answer(command, ({ programs }) => programs.versions(id, { limit }), describeVersions);
    });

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
    .action(async (file: string, { source, from, to, sample, newProgram }, command: Command) => {
      const { readRules } = await import('./rules-file.js');
      const rules = await readRules(file);
      await answer(
        command,
        ({ programs }) =>
          withProgress('Estimating', (onProgress) =>
            programs.estimate(rules, { source, from, to, sample, newProgram, onProgress }),
          ),
        describeEstimate,
      );
    });
}
