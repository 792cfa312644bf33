import type { Command } from 'commander';
import { USUAL_LENGTH, USUAL_WITHIN_DAYS } from '../../analytics/reports/defaults.js';
import type { Analytics, Daybit } from '../../api.js';
import { rewardsTable } from '../../books/columns.js';
import type { Funnel, FunnelStep, Retention } from '../../index.js';
import { nameField, parseDay, periodField, weekStartField } from '../../input/fields.js';
import { DaybitError } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { type DayRange, type EpochDay, earlier, FIRST_DAY, formatDay, later, plus } from '../../time/days.js';
import { type PeriodUnit, periodsBy, periodsOf, readPeriod } from '../../time/periods.js';
import { drawRewards } from '../books/views.js';
import { type DaybitCommand, type Input, question } from '../command.js';
import { UsageError } from '../exit.js';
import { checked, choice, commaList, integer, programOption, readSegment } from '../flags.js';
import { type Cell, csv, paint, print } from '../output.js';
import { addRowFlags, saveRows } from '../rows.js';
import { drawActive, drawDropOff, drawFrequency, drawFunnel, drawLifecycle, drawRetention } from './report-views.js';
import { whileReading } from './segment-progress.js';

/** What a report's command adds to the flags that all reports share. */
interface Report<Result> {
  description: string;
  title(input: Input): string;
  /** The source whose today and last active day set the range. Default: `--source` or `--program`. */
  sourceOf?(input: Input): string;
  /** How many periods are shown without `--from`. Default: `USUAL_SPAN`. */
  span?: Record<PeriodUnit, number>;
  spanInWords?: string;
  /** `query` has the range and the command's other flags. `age` is how many periods have begun since the range's first. */
  ask(analytics: Analytics, query: Input & { source: string; from: string; to: string }, age: number): Promise<Result>;
  draw(result: Result): string;
  /** For CSV and workbooks, with the header first. */
  rows(result: Result): (Cell | boolean)[][];
}

const USUAL_SPAN = { day: 30, week: 12, month: 12 };
/** The most periods that a cohort is followed without `--periods`: a year by month. */
const USUAL_PERIODS = 12;
/** How many days one query covers in the search for the last active day. */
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

async function runReport<Result>(daybit: Daybit, command: DaybitCommand, report: Report<Result>): Promise<void> {
  const { csv: wantsCsv, xlsx, from: firstPeriod, to: lastPeriod, ...flags } = command.input;
  const source = report.sourceOf?.(flags) ?? flags.program ?? flags.source;
  const by: PeriodUnit = flags.by ?? 'day';
  const periods = periodsOf({ by, weekStart: flags.weekStart });
  const today = await todayIn(daybit, source);
  if (firstPeriod?.from > today) throw new UsageError(`--from is after today, ${formatDay(today)}.`);

  const span = (report.span ?? USUAL_SPAN)[by];
  const usualFrom = (end: EpochDay): EpochDay =>
    later(FIRST_DAY, periods.rangeOf(periods.indexOf(earlier(end, today)) - span + 1).from);
  // If nobody was active lately, the range moves back, so that a person who has just imported old days sees them. It stays
  // for a script, which needs the same range on every run, and for a program's rewards, which move without activity.
  const mayMove = !(flags.program || firstPeriod || lastPeriod || wantsCsv || xlsx || command.wantsJson);
  const lastActive = mayMove ? await lastActiveBefore(daybit.analytics, source, usualFrom(today), today) : undefined;
  const to: EpochDay = lastPeriod?.to ?? lastActive ?? today;
  const from: EpochDay = firstPeriod?.from ?? usualFrom(to);

  const query = { ...flags, source, from: formatDay(from), to: formatDay(to) };
  const age = Math.max(0, periods.indexOf(today) - periods.indexOf(from));
  const result = await whileReading(flags.within, (progress) =>
    report.ask(daybit.analytics, { ...query, ...progress }, age),
  );
  if (wantsCsv) return print(csv(report.rows(result)));
  const saved = xlsx && (await saveRows(command.name(), report.rows(result), xlsx));

  const range = [from, earlier(to, today)].map((day) => periods.nameOf(periods.indexOf(day))).join(' to ');
  let heading = `${report.title(flags)}: ${source}${flags.within ? ' within the segment' : ''}, ${range}`;
  if (lastActive !== undefined) heading += `\nNobody has been active since ${query.to}, so the report ends there.`;
  command.show(result, () => `${paint('bold', heading)}\n\n${saved || report.draw(result)}`);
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

/** A command with the flags that every report has. */
function reportCommand<Result>(group: Command, name: string, report: Report<Result>): DaybitCommand {
  const { description, spanInWords = '30 days, 12 weeks or 12 months in all' } = report;
  const readRange = (text: string): DayRange | null => readPeriod(checked(periodField)(text));
  return addRowFlags(question(group, name, description))
    .option('--from <period>', `a day, week (2026-W10) or month (default: ${spanInWords})`, readRange)
    .option('--to <period>', 'a day, week or month (default: today)', readRange)
    .run((daybit, _input, command) => runReport(daybit, command, report));
}

function addSourceFlags(command: DaybitCommand): DaybitCommand {
  return addWithinFlag(command.option('--source <name>', 'a program or an event', checked(nameField), 'daily'));
}

function addWithinFlag(command: DaybitCommand): DaybitCommand {
  return command.option('--within <json>', 'count only the users of a segment', readSegment);
}

function addPeriodFlags(command: DaybitCommand): DaybitCommand {
  return command
    .addOption(choice('--by <unit>', 'the length of a period', Object.keys(periodsBy)).default('day'))
    .addOption(choice('--week-start <day>', 'with --by week (default: "monday")', weekStartField.options));
}

export function registerReports(root: Command): void {
  const group = root
    .command('report')
    .description('active users, retention, lifecycle, frequency, funnels, drop-off and rewards');

  const active = reportCommand(group, 'active', {
    description: 'count the distinct users of each period',
    title: ({ by, rolling }) => (rolling ? `Active users in the last ${rolling} days` : `Active users by ${by}`),
    ask: (analytics, query) => analytics.active(query),
    draw: drawActive,
    rows: columns('period', 'users', 'complete'),
  });
  addPeriodFlags(addSourceFlags(active))
    .option('--rolling <days>', 'count this many days that end on each day', integer(1, limits.rollingDays))
    .refuseIf(({ by, rolling }) => rolling && by !== 'day', '--rolling counts days, so it needs --by day.');

  const followed = 'how long to follow each (default: up to today, at most 12)';
  const cohorts = 'users first seen in the period, or any who were active';
  const retention = reportCommand(group, 'retention', {
    description: 'follow cohorts of users, and count who came back',
    spanInWords: '8 cohorts in all',
    title: ({ by }) => `Retention by ${by}`,
    span: { day: 8, week: 8, month: 8 },
    ask: (analytics, query, age) => analytics.retention({ periods: Math.min(age, USUAL_PERIODS), ...query }),
    draw: drawRetention,
    rows: retentionRows,
  });
  addPeriodFlags(addSourceFlags(retention))
    .option('--periods <n>', followed, integer(0, limits.retentionPeriods))
    .addOption(choice('--cohort <kind>', cohorts, ['first', 'any']).default('first'))
    .addOption(
      choice('--mode <mode>', 'back in the nth period, or in it or later', ['on', 'on_or_after']).default('on'),
    )
    .option('--return-source <name>', 'what counts as coming back (default: the source)', checked(nameField));

  const lifecycle = reportCommand(group, 'lifecycle', {
    description: 'count new, returning, resurrected and dormant users',
    title: ({ by }) => `Lifecycle by ${by}`,
    ask: (analytics, query) => analytics.lifecycle(query),
    draw: drawLifecycle,
    rows: columns('period', 'new', 'returning', 'resurrected', 'dormant', 'complete'),
  });
  addPeriodFlags(addSourceFlags(lifecycle));

  const frequency = reportCommand(group, 'frequency', {
    description: 'count the users who were active on 1, 2, 3 … days',
    spanInWords: '30 days in all',
    title: () => 'Users by active days',
    ask: (analytics, query) => analytics.frequency(query),
    draw: drawFrequency,
    rows: columns('days', 'users'),
  });
  addSourceFlags(frequency);

  const funnel = reportCommand<Funnel>(group, 'funnel', {
    description: 'count the users who went on from each step to the next',
    spanInWords: '30 days in all',
    title: ({ withinDays }) => `Funnel within ${withinDays} ${withinDays === 1 ? 'day' : 'days'} of the first step`,
    sourceOf: ({ steps }) => steps[0],
    ask: (analytics, { source, steps, ...query }) => analytics.funnel({ ...query, steps }),
    draw: drawFunnel,
    rows: ({ steps }) => columns<FunnelStep>('source', 'users', 'open')(steps),
  });
  const allowed = 'how many days after the first step the others may come';
  funnel
    .requiredOption('--steps <names>', 'programs or events in order, as signup,daily,purchase', commaList)
    .option('--within-days <days>', allowed, integer(0, limits.funnelWithinDays), USUAL_WITHIN_DAYS)
    .refuseIf(
      ({ steps }) => steps.length < 2 || steps.length > limits.funnelSteps,
      `--steps needs 2 to ${limits.funnelSteps} programs or events, as signup,daily,purchase.`,
    );
  addWithinFlag(funnel);

  const dropOff = reportCommand(group, 'drop-off', {
    description: 'count the runs of active days that reached day 1, 2, 3 …',
    spanInWords: '30 days in all',
    title: () => 'Runs by the day that they reached',
    ask: (analytics, query) => analytics.dropOff(query),
    draw: drawDropOff,
    rows: columns('day', 'reached', 'open'),
  });
  addSourceFlags(dropOff).option(
    '--length <days>',
    'how far to follow each',
    integer(2, limits.daysInARow),
    USUAL_LENGTH,
  );

  const rewards = reportCommand(group, 'rewards', {
    description: 'add up what was issued, spent, expired, taken back and erased',
    title: ({ by }) => `Rewards by ${by}`,
    ask: (analytics, { source, ...query }) => analytics.rewards({ ...query, program: source }),
    draw: drawRewards,
    rows: rewardsTable,
  });
  addPeriodFlags(rewards.addOption(programOption()));
}
