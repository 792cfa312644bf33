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

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function damaged(what: string): DaybitError {
  return new DaybitError('damaged', `${what} is damaged. Run \`daybit verify --repair\`.`);
}

export function isDamage(error: unknown): error is DaybitError {
  return error instanceof DaybitError && error.code === 'damaged';
}

/** For work in several transactions that fails after its first, when "Nothing was written" is no longer so. */
export function partlyWritten(error: unknown): unknown {
  if (!(error instanceof DaybitError)) return error;
  const truth = 'Part of it may have been written, and the same call again does the rest.';
  return new DaybitError(error.code, error.message.replace('Nothing was written.', truth));
}

/** Whatever became of a step that prepares a write, the caller's own write was not made. */
export function withoutDoubt(error: unknown): never {
  if (!(error instanceof DaybitError) || error.code !== 'outcome_unknown') throw error;
  throw new DaybitError('unavailable', 'The connection to the database was lost. Nothing was written. Try again.');
}

export function invalid(message: string): DaybitError {
  return new DaybitError('invalid_input', message);
}

/** Text that a terminal or a log shows as it is. JSON alone leaves in DEL, the C1 controls and those of direction. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A caller's value as it may stand in a message: quoted, escaped and short. */
export function quote(value: unknown): string {
  if (typeof value === 'string') return printable(JSON.stringify(value.length > 48 ? `${value.slice(0, 48)}…` : value));
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === 'object' && value !== null ? 'an object' : String(value).slice(0, 48);
}

export function messageOf(error: unknown): string {
  // A failed connection to a name with several addresses is an AggregateError without a message.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** A name that nothing has. The message lists those that exist, and `brief` is for a caller who may not know them. */
export class UnknownName extends DaybitError {
  readonly brief: string;

  constructor(brief: string, cure: string) {
    super('not_found', `${brief} ${cure}`);
    this.brief = brief;
  }
}

/** Another transaction held a lock for too long. The server is well, so calls that need other rows go on. */
export class LockTimeout extends DaybitError {
  constructor(what: string) {
    const cure = 'Try again; `daybit doctor` shows what is held.';
    super('unavailable', `Another transaction holds a lock on ${what}. Nothing was written. ${cure}`);
  }
}

/** The server refused a row, such as one whose key is taken. The fault lies with one of a batch's calls. */
export class RefusedRow extends DaybitError {
  constructor(cause: string) {
    super('damaged', `${cause} Nothing was written. Run \`daybit verify --repair\`.`);
  }
}
