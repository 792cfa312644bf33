// One user in one program, read from SQL so that no cache can be behind.
import type {
  Calendar,
  GuaranteeOffer,
  History,
  LedgerEntry,
  LedgerPage,
  ProgramInfo,
  ProgramRules,
  Remainder,
  Statement,
  Status,
  UserExport,
  UserRank,
} from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api, unlessForbidden } from '../api.js';
import { type Wallet, walletOf } from './wallet.js';

/** The server's limit. */
export const LARGEST_PAGE = 1000;

export interface Subject {
  program: string;
  user: string;
}

/**
 * Where Daybit has data about a user. Every id has a status, so a mistyped one looks like a new user. `not_here` is all
 * that a key which is limited to some programs can tell.
 */
export type Seen = 'here' | 'merged' | 'elsewhere' | 'never' | 'not_here';

export interface Profile {
  status: Status;
  history: History;
  rules: ProgramRules;
  wallet: Wallet;
  rank: UserRank | null;
  tags: string[];
  seen: Seen;
  /** Changes whenever the user's days, balances or ledger do. */
  revision: string;
}

export function routeOf({ program, user }: Subject): string {
  return path`programs/${program}/users/${user}`;
}

function read<Body>(
  subject: Subject,
  part: string,
  query: Record<string, string | number | undefined> = {},
): Promise<Body> {
  return api<Body>(routeOf(subject) + part, { query: { ...query, consistent: 'true' } });
}

export function readStatus(subject: Subject): Promise<Status> {
  return read(subject, '');
}

export function readLedger(subject: Subject, limit: number, cursor?: string): Promise<LedgerPage> {
  return read(subject, '/ledger', { limit, cursor });
}

export function readStatement(subject: Subject, asset: string, limit: number, cursor?: string): Promise<Statement> {
  return api(`${routeOf(subject)}/statement`, { query: { asset, limit, cursor } });
}

export function readRemainders(subject: Subject, entries: string[]): Promise<Remainder[]> {
  return api(`${routeOf(subject)}/remainders`, { body: { entries } });
}

export function readGuarantees(subject: Subject): Promise<GuaranteeOffer[]> {
  return api(`${routeOf(subject)}/guarantees`);
}

export function readWeekHistory(subject: Subject): Promise<History> {
  return read(subject, '/history', { of: 'week' });
}

export function readCalendars(subject: Subject, months: string[]): Promise<Calendar[]> {
  return Promise.all(months.map((month) => read<Calendar>(subject, '/calendar', { month })));
}

export function readExport(user: string): Promise<UserExport> {
  return api(path`users/${user}`);
}

export function isKnown({ programs, events, tags }: UserExport): boolean {
  return programs.length + events.length + tags.length > 0;
}

async function whereSeen(status: Status, newest: LedgerEntry | undefined): Promise<Seen> {
  if (status.totalDays > 0) return 'here';
  if (newest) return newest.kind === 'merge' && Object.keys(status.balances).length === 0 ? 'merged' : 'here';
  const all = await unlessForbidden(readExport(status.user), null);
  if (!all) return 'not_here';
  return isKnown(all) ? 'elsewhere' : 'never';
}

export async function readProfile(subject: Subject): Promise<Profile> {
  const [status, history, { entries }, rank, tags, programs] = await Promise.all([
    readStatus(subject),
    read<History>(subject, '/history'),
    readLedger(subject, 1),
    read<UserRank | null>(subject, '/ranks/total'),
    unlessForbidden(api<string[]>(path`users/${subject.user}/tags`), []),
    api<ProgramInfo[]>('programs'),
  ]);
  const seen = await whereSeen(status, entries[0]);
  // A program that has only just been made can be missing from the list.
  const program =
    programs.find(({ id }) => id === subject.program) ?? (await api<ProgramInfo>(path`programs/${subject.program}`));
  const revision = JSON.stringify([status.today, status.balances, status.overpaid, history, entries[0]?.id]);
  return {
    status,
    history,
    rules: program.rules,
    wallet: walletOf(program, programs, status),
    rank,
    tags,
    seen,
    revision,
  };
}

/** An asset may be called `constructor`, which every object has. */
export function balanceOf({ balances }: Status, asset: string): number {
  return Object.hasOwn(balances, asset) ? (balances[asset] ?? 0) : 0;
}
