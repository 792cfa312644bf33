import { idempotencyOf, type Remarks } from '../members/write.js';
import type { Writer } from '../members/writer.js';
import { type Command, definitionOf } from '../rules/commands.js';
import type { Source } from '../rules/program/source.js';
import type { WriteResult } from '../rules/results.js';
import type { Store } from '../store/store.js';

/** What the input of every write has. */
export interface WriteInput extends Remarks {
  program: string;
  user: string;
  idempotencyKey?: string;
  dryRun?: boolean;
}

/** Calls `use` at once if the program is known. An `await` would cost each waiting write a frame and two promises. */
export function withProgram<Result>(
  { catalogs }: Store,
  program: string,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  const source = catalogs.source(program, 'program');
  return source instanceof Promise ? source.then(use) : use(source);
}

export function submitTo(
  writer: Writer,
  source: Source,
  input: WriteInput,
  command: Command,
  nowMs: number,
): Promise<WriteResult> {
  const { user, idempotencyKey, note, privateNote, actor, dryRun } = input;
  return writer.submit({
    source: source.id,
    sourceName: source.name,
    user,
    command,
    nowMs,
    note,
    privateNote,
    actor,
    dryRun,
    idempotency: idempotencyOf(idempotencyKey, command, input),
    unlessErasedSinceMs: definitionOf(command).isNotForErased ? 0 : undefined,
  });
}

/** Has the rules decide a command for one user of a program, and stores what they decide. */
export function submit(
  { store, writer }: { store: Store; writer: Writer },
  input: WriteInput,
  command: Command,
): Promise<WriteResult> {
  const nowMs = store.nowMs();
  return withProgram(store, input.program, (source) => submitTo(writer, source, input, command, nowMs));
}
