import type { Command } from 'commander';
import type { ProgramInfo } from '../../check-ins/api.js';
import { nameField } from '../../input/fields.js';
import { describeEstimate } from '../books/views.js';
import { answer } from '../context.js';
import { checked, dayOption, integer, nameArgument, question } from '../flags.js';
import { instant, table } from '../output.js';
import { withProgress } from '../progress.js';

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

export function registerPrograms(root: Command): void {
  const group = root.command('program').description('list, show, change and price the rules of programs');

  question(group, 'list', 'list the programs').action(async (_flags, command: Command) => {
    await answer(command, (daybit) => daybit.programs.list(), describePrograms);
  });

  question(group, 'show', 'print the rules as YAML that can be applied again')
    .addArgument(nameArgument('<id>', 'the program'))
    .action(async (id: string, _flags, command: Command) => {
      const { formatRules } = await import('./rules-file.js');
      await answer(command, (daybit) => daybit.programs.get(id), formatRules);
    });

  question(group, 'apply', 'create a program, or change its rules from now on')
    .addArgument(nameArgument('<id>', 'the program'))
    .argument('<file>', 'the rules as YAML or JSON; - is standard input')
    .option('--if-version <n>', 'only if the program has this version; 0 if it must be new', integer(0))
    .action(async (id: string, file: string, { ifVersion }, command: Command) => {
      const { readRules } = await import('./rules-file.js');
      const rules = await readRules(file);
      let before: number | undefined;
      await answer(
        command,
        async ({ programs }) => {
          before = (await programs.list()).find((program) => program.id === id)?.version;
          return programs.put(id, rules, { ifVersion });
        },
        ({ version }) => {
          if (version === before) return `${id} already has these rules, as version ${version}.`;
          return `${before === undefined ? 'Created' : 'Changed'} ${id}: version ${version} applies from now on.`;
        },
      );
    });

  question(group, 'estimate', 'work out what some rules would have paid for real check-ins; stores nothing')
    .argument('<file>', 'the rules as YAML or JSON; - is standard input')
    .option('--source <name>', 'the program or event whose days are played', checked(nameField), 'daily')
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day').makeOptionMandatory())
    .option('--sample <users>', 'play only so many users, and scale the figures up to all', integer(1, 2 ** 31 - 1))
    .action(async (file: string, { source, from, to, sample }, command: Command) => {
      const { readRules } = await import('./rules-file.js');
      const rules = await readRules(file);
      await answer(
        command,
        ({ programs }) =>
          withProgress('Estimating', (onProgress) =>
            programs.estimate(rules, { source, from, to, sample, onProgress }),
          ),
        describeEstimate,
      );
    });
}
