import { type Command, Option } from 'commander';
import type { FrequencyQuery, Retention, Segment } from '../../analytics/api.js';
import type { Analytics, Daybit } from '../../api.js';
import { nameField, parseDay, periodField, weekStartField } from '../../input/fields.js';
import { DaybitError } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import {
  type DayRange,
  type EpochDay,
  earlier,
  FIRST_DAY,
  formatDay,
  later,
  plus,
  type WeekStart,
} from '../../time/days.js';
import { type PeriodUnit, periodsBy, periodsOf, readPeriod } from '../../time/periods.js';
import { drawRewards, rewardsRows } from '../books/views.js';
import { answer } from '../context.js';
import { UsageError } from '../exit.js';
import { checked, integer, programOption, question, readSegment } from '../flags.js';
import { type Cell, csv, paint } from '../output.js';
import { drawActive, drawFrequency, drawLifecycle, drawRetention } from './report-views.js';

interface ReportFlags {
  source: string;
  from?: DayRange;
  to?: DayRange;
  by?: PeriodUnit;
  weekStart?: WeekStart;
  within?: Segment;
  csv?: boolean;
  json?: boolean;
}

interface Report<Result> {
  title: string;
  /** A program whose books are reported. Balances move without activity, so the range never follows that. */
  program?: string;
  /** How many periods are shown without `--from`. */
  span: Record<PeriodUnit, number>;
  /** `age` is the number of periods that have begun since the first of the range. */
  ask(analytics: Analytics, query: FrequencyQuery, age: number): Promise<Result>;
  draw(result: Result): string;
  rows(result: Result): (Cell | boolean)[][];
}

const USUAL_SPAN = { day: 30, week: 12, month: 12 };
const COHORTS = { day: 8, week: 8, month: 8 };
/** The most periods that a cohort is followed without `--periods`: a year by month. */
const USUAL_PERIODS = 12;
const SEARCH_DAYS = 366;

async function todayIn(daybit: Daybit, source: string): Promise<EpochDay> {
  const found = (await daybit.sources()).find(({ name }) => name === source);
  if (found) return parseDay(found.today, 'today');
  throw new DaybitError('not_found', `There is no program or event "${source}". \`daybit sources\` lists them.`);
}

/** The source's latest active day, if it has one and none lies in the range. */
async function lastActiveBefore(
  analytics: Analytics,
  source: string,
  from: EpochDay,
  to: EpochDay,
): Promise<EpochDay | undefined> {
  const range = (first: EpochDay, last: EpochDay): { from: string; to: string } => ({
    from: formatDay(later(FIRST_DAY, first)),
    to: formatDay(last),
  });
  if ((await analytics.count({ active: source, ...range(from, to) })) > 0) return undefined;
  for (let end = plus(from, -1); end >= 0; end = plus(end, -SEARCH_DAYS)) {
    const days = await analytics.active({ source, ...range(plus(end, 1 - SEARCH_DAYS), end) });
    const latest = days.findLast(({ users }) => users > 0);
    if (latest) return parseDay(latest.period, 'period');
  }
  return undefined;
}

async function runReport<Result>(command: Command, report: Report<Result>): Promise<void> {
  const { by = 'day', weekStart, within, ...flags } = command.opts<ReportFlags>();
  const source = report.program ?? flags.source;
  const periods = periodsOf({ by, weekStart });
  let heading = '';
  await answer(
    command,
    async (daybit) => {
      const today = await todayIn(daybit, source);
      if (flags.from && flags.from.from > today) throw new UsageError(`--from is after today, ${formatDay(today)}.`);
      const usualFrom = (end: EpochDay): EpochDay =>
        later(FIRST_DAY, periods.rangeOf(periods.indexOf(earlier(end, today)) - report.span[by] + 1).from);
      // A script gets the same range on every run. A person who has just imported old days gets to see them.
      const mayMove = !(report.program || flags.from || flags.to || flags.csv || flags.json);
      const lull = mayMove ? await lastActiveBefore(daybit.analytics, source, usualFrom(today), today) : undefined;
      const to = flags.to?.to ?? lull ?? today;
      const [from, last] = [flags.from?.from ?? usualFrom(to), periods.indexOf(earlier(to, today))];
      const query = { source, from: formatDay(from), to: formatDay(to), within };
      const range = `${periods.nameOf(periods.indexOf(from))} to ${periods.nameOf(last)}`;
      heading = `${report.title}: ${source}${within ? ' within the segment' : ''}, ${range}`;
      if (lull !== undefined) heading += `\nNobody has been active since ${query.to}, so the report ends there.`;
      return report.ask(daybit.analytics, query, Math.max(0, periods.indexOf(today) - periods.indexOf(from)));
    },
    (result) => (flags.csv ? csv(report.rows(result)) : `${paint('bold', heading)}\n\n${report.draw(result)}`),
  );
}

function columns<Row extends object>(...names: (keyof Row & string)[]): (rows: Row[]) => Cell[][] {
  return (rows) => [names, ...rows.map((row) => names.map((name) => row[name] as Cell))];
}

function retentionRows({ cohorts, mean }: Retention): Cell[][] {
  return [
    ['period', 'size', 'completePeriods', ...mean.map((_, n) => `returned${n}`)],
    ...cohorts.map(({ period, size, completePeriods, returned }) => [period, size, completePeriods, ...returned]),
  ];
}

function rangeCommand(group: Command, name: string, description: string, fromDefault: string): Command {
  const readRange = (text: string): DayRange | null => readPeriod(checked(periodField)(text));
  return question(group, name, description)
    .addOption(new Option('--csv', 'print the counts as CSV').conflicts('json'))
    .option('--from <period>', `a day, week (2026-W10) or month (default: ${fromDefault})`, readRange)
    .option('--to <period>', 'a day, week or month (default: today)', readRange);
}

function reportCommand(group: Command, name: string, description: string, fromDefault: string): Command {
  return rangeCommand(group, name, description, fromDefault)
    .option('--source <name>', 'a program or an event', checked(nameField), 'daily')
    .option('--within <json>', 'count only the users of a segment', readSegment);
}

function weekStartOption(): Option {
  return new Option('--week-start <day>', 'with --by week (default: "monday")').choices(weekStartField.options);
}

function byOption(): Option {
  return new Option('--by <unit>', 'the length of a period').choices(Object.keys(periodsBy)).default('day');
}

export function registerReports(root: Command): void {
  const group = root.command('report').description('active users, retention, lifecycle, frequency and rewards');
  const usualFrom = '30 days, 12 weeks or 12 months in all';

  reportCommand(group, 'active', 'count the distinct users of each period', usualFrom)
    .addOption(byOption())
    .addOption(weekStartOption())
    .option('--rolling <days>', 'count this many days that end on each day', integer(1, limits.rollingDays))
    .action(({ by, weekStart, rolling }, command: Command) => {
      if (rolling && by !== 'day') throw new UsageError('--rolling counts days, so it needs --by day.');
      return runReport(command, {
        title: rolling ? `Active users in the last ${rolling} days` : `Active users by ${by}`,
        span: USUAL_SPAN,
        ask: (analytics, query) => analytics.active({ ...query, by, weekStart, rolling }),
        draw: drawActive,
        rows: columns('period', 'users', 'complete'),
      });
    });

  reportCommand(group, 'retention', 'follow cohorts of users, and count who came back', '8 cohorts in all')
    .addOption(byOption())
    .addOption(weekStartOption())
    .option(
      '--periods <n>',
      'how long to follow each (default: up to today, at most 12)',
      integer(0, limits.retentionPeriods),
    )
    .addOption(
      new Option('--cohort <kind>', 'users first seen in the period, or any who were active')
        .choices(['first', 'any'])
        .default('first'),
    )
    .addOption(
      new Option('--mode <mode>', 'back in the nth period, or in it or later')
        .choices(['on', 'on_or_after'])
        .default('on'),
    )
    .option('--return-source <name>', 'what counts as coming back (default: the source)', checked(nameField))
    .action(({ by, weekStart, periods, cohort, mode, returnSource }, command: Command) =>
      runReport(command, {
        title: `Retention by ${by}`,
        span: COHORTS,
        ask: (analytics, query, age) =>
          analytics.retention({
            ...query,
            by,
            weekStart,
            cohort,
            mode,
            returnSource,
            periods: periods ?? Math.min(age, USUAL_PERIODS),
          }),
        draw: drawRetention,
        rows: retentionRows,
      }),
    );

  reportCommand(group, 'lifecycle', 'count new, returning, resurrected and dormant users', usualFrom)
    .addOption(byOption())
    .addOption(weekStartOption())
    .action(({ by, weekStart }, command: Command) =>
      runReport(command, {
        title: `Lifecycle by ${by}`,
        span: USUAL_SPAN,
        ask: (analytics, query) => analytics.lifecycle({ ...query, by, weekStart }),
        draw: drawLifecycle,
        rows: columns('period', 'new', 'returning', 'resurrected', 'dormant', 'complete'),
      }),
    );

  reportCommand(group, 'frequency', 'count the users who were active on 1, 2, 3 … days', '30 days in all').action(
    (_flags, command: Command) =>
      runReport(command, {
        title: 'Users by active days',
        span: USUAL_SPAN,
        ask: (analytics, query) => analytics.frequency(query),
        draw: drawFrequency,
        rows: columns('days', 'users'),
      }),
  );

  rangeCommand(group, 'rewards', 'add up what was issued, spent, expired, taken back and erased', usualFrom)
    .addOption(programOption())
    .addOption(byOption())
    .addOption(weekStartOption())
    .action(({ program, by, weekStart }, command: Command) =>
      runReport(command, {
        title: `Rewards by ${by}`,
        program,
        span: USUAL_SPAN,
        ask: (analytics, { from, to }) => analytics.rewards({ program, from, to, by, weekStart }),
        draw: drawRewards,
        rows: rewardsRows,
      }),
    );
}
