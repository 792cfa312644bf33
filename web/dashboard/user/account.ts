// One user in one program, read from SQL so that no cache can be behind.
import type { Calendar, History, LedgerPage, Rank, Status, UserExport } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';

export interface Subject {
  program: string;
  user: string;
}

/** Where Daybit has anything of a user. Every id has a status, so a mistyped one looks like a new user. */
export type Seen = 'here' | 'elsewhere' | 'never';

export interface Account {
  status: Status;
  history: History;
  rank: Rank | null;
  tags: string[];
  seen: Seen;
  /** Changes whenever the user's days or ledger do. */
  stamp: string;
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

export function readCalendars(subject: Subject, months: string[]): Promise<Calendar[]> {
  return Promise.all(months.map((month) => read<Calendar>(subject, '/calendar', { month })));
}

async function seenElsewhere(user: string): Promise<Seen> {
  const { programs, events, tags } = await api<UserExport>(path`users/${user}`);
  return programs.length + events.length + tags.length > 0 ? 'elsewhere' : 'never';
}

export async function readAccount(subject: Subject): Promise<Account> {
  const [status, history, { entries }, rank, tags] = await Promise.all([
    readStatus(subject),
    read<History>(subject, '/history'),
    readLedger(subject, 1),
    read<Rank | null>(subject, '/ranks/total'),
    api<string[]>(path`users/${subject.user}/tags`),
  ]);
  const seen = history.count + entries.length > 0 ? 'here' : await seenElsewhere(subject.user);
  return { status, history, rank, tags, seen, stamp: JSON.stringify([status.today, history, entries[0]?.id]) };
}

/** An asset may be called `constructor`, which every object has. */
export function balanceOf({ balances }: Status, asset: string): number {
  return Object.hasOwn(balances, asset) ? (balances[asset] ?? 0) : 0;
}
