import { type Field, type Issue, type IssueData, type IssuePath, issueAt } from './issues.js';

/** Why a call failed. Codes are stable; messages may be reworded. */
export type ErrorCode =
  | 'invalid_input'
  | 'not_found'
  | 'idempotency_conflict'
  | 'version_conflict'
  | 'unauthorized'
  | 'overloaded'
  | 'unavailable'
  | 'outcome_unknown'
  | 'misconfigured'
  | 'damaged'
  | 'closed';

/** Everything that goes wrong rejects with this. Duplicates and refusals are results, not errors. */
export class DaybitError extends Error {
  override readonly name = 'DaybitError';
  readonly code: ErrorCode;
  /** What was wrong with the call. An `invalid_input` has at least one, and its message tells of the first. */
  readonly issues: Issue[];

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown; issues?: Issue[] }) {
    super(message, options);
    this.code = code;
    this.issues = options?.issues ?? (code === 'invalid_input' ? [issueAt([], message)] : []);
  }
}

/** The issue's message, after the name of its field. */
export function describeIssue({ path, message }: Issue): string {
  if (path.length === 0) return message;
  const steps = path.slice(1).map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return `${printable(path[0] + steps.join(''))} ${message}`;
}

export function invalidWith(issues: Issue[]): DaybitError {
  return new DaybitError('invalid_input', describeIssue(issues[0] as Issue), { issues });
}

/** For a fault of the call as a whole, or of several fields together. */
export function invalid(message: string, data?: IssueData): DaybitError {
  return invalidField([], message, data);
}

/** `message` goes on from the field's name, as "is past. Give a later day." */
export function invalidField(field: Field, message: string, data?: IssueData): DaybitError {
  return invalidWith([issueAt(field, message, data)]);
}

/** An `invalid_input` with other paths, for a caller who knows the fields by other names. Any other error stays as it is. */
export function renamingFields(error: unknown, rename: (path: IssuePath) => IssuePath): unknown {
  if (!(error instanceof DaybitError && error.code === 'invalid_input')) return error;
  return invalidWith(error.issues.map((issue) => ({ ...issue, path: rename(issue.path) })));
}

/** `cure` may list the names that exist. The issue leaves it out, so that it can be shown to a caller who may not know them. */
export function unknownName(kind: string, name: string, cure: string): DaybitError {
  const issue = issueAt([], `There is no ${kind} ${quote(name)}.`, {
    code: 'unknown_name',
    kind,
    name: shortened(name),
  });
  return new DaybitError('not_found', `${issue.message} ${cure}`, { issues: [issue] });
}

/** The same, with the first few names that exist. */
export function unknownAmong(kind: string, name: string, known: Iterable<string>): DaybitError {
  const names = [...known];
  const choice = `${names.slice(0, 10).join(', ')}${names.length > 10 ? ', …' : ''}`;
  return unknownName(kind, name, choice ? `Use one of: ${choice}.` : 'None exists yet.');
}

export function damaged(what: string): DaybitError {
  return new DaybitError('damaged', `${what} is damaged. Run \`daybit verify --repair\`.`);
}

export function isDamage(error: unknown): error is DaybitError {
  return error instanceof DaybitError && error.code === 'damaged';
}

/** A failure of one transaction, which says "Nothing was written". Work in several transactions may have to take that back. */
export class NothingWritten extends DaybitError {
  readonly #reason: string;
  readonly #cure: string;

  constructor(code: ErrorCode, reason: string, cure: string, options?: { cause?: unknown }) {
    super(code, `${reason} Nothing was written. ${cure}`.trimEnd(), options);
    this.#reason = reason;
    this.#cure = cure;
  }

  /** The message with another sentence, or none, in the place of "Nothing was written." */
  messageWith(outcome = ''): string {
    return [this.#reason, outcome, this.#cure].filter(Boolean).join(' ');
  }
}

/** Another transaction held a lock for too long. The server is well, so calls that need other rows go on. */
export class LockTimeout extends NothingWritten {
  constructor(what: string) {
    const cure = 'Try again; `daybit doctor` shows what is held.';
    super('unavailable', `Another transaction holds a lock on ${what}.`, cure);
  }
}

/** The server refused a row, such as one whose key is taken. The fault lies with one of a batch's calls. */
export class RefusedRow extends NothingWritten {
  constructor(reason: string) {
    super('damaged', reason, 'Run `daybit verify --repair`.');
  }
}

/** For work in several transactions that fails after its first. */
export function partlyWritten(error: unknown): unknown {
  if (!(error instanceof NothingWritten)) return error;
  const outcome = 'Part of it may have been written, and the same call again does the rest.';
  return new DaybitError(error.code, error.messageWith(outcome));
}

/** For a step that only prepares a write. Even if the step's own outcome is unknown, the caller's write was not made. */
export function withoutDoubt(error: unknown): never {
  if (!(error instanceof DaybitError) || error.code !== 'outcome_unknown') throw error;
  throw new NothingWritten('unavailable', 'The connection to the database was lost.', 'Try again.');
}

/** Text that a terminal or a log shows as it is. JSON alone leaves in DEL, the C1 controls and those of direction. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function shortened(text: string): string {
  return text.length > 48 ? `${text.slice(0, 48)}…` : text;
}

/** A caller's value as it may stand in a message: quoted, escaped and short. */
export function quote(value: unknown): string {
  if (typeof value === 'string') return printable(JSON.stringify(shortened(value)));
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === 'object' && value !== null ? 'an object' : String(value).slice(0, 48);
}

export function messageOf(error: unknown): string {
  // A failed connection to a name with several addresses is an AggregateError without a message.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
