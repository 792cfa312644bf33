// Edits live outside the form, so that they outlast a visit to another page or program.
import type { ProgramInfo, ProgramRules, SavedProgram } from '../../../src/index.js';
import { ApiError, mayHaveBeenStored, path } from '../../shared/http.js';
import { api } from '../api.js';
import { actor } from '../preferences.js';
import { redraw } from '../redraw.js';
import { type Draft, draftOf } from './draft.js';
import { isSame, merged } from './merge.js';
import { readDraft } from './read-draft.js';

export interface Edit {
  id: string;
  draft: Draft;
  /** The version that the draft grew from. Only that one may be replaced. Absent for a new program. */
  base?: ProgramInfo;
}

const NEW_PROGRAM: Edit = {
  id: '',
  draft: draftOf({ rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] }),
};

/** Edits by the id of the program that they change. */
const edits = new Map<string | undefined, Edit>();

function says(draft: Draft, rules: ProgramRules): boolean {
  return isSame(readDraft(draft).rules, readDraft(draftOf(rules)).rules);
}

export function isChanged({ base, draft }: Edit): boolean {
  return !base || !says(draft, base.rules);
}

export function hasUnsavedEdits(): boolean {
  return [...edits.values()].some(isChanged);
}

function untouched(program: ProgramInfo): Edit {
  return { id: program.id, draft: draftOf(program.rules), base: program };
}

/** A form follows the versions that others save, unless that would lose a change. */
export function editOf(program: ProgramInfo | undefined): Edit {
  const kept = edits.get(program?.id);
  if (!program) return kept ?? NEW_PROGRAM;
  const isBehind = (kept?.base?.version ?? 0) < program.version;
  if (kept && (!isBehind || (isChanged(kept) && !says(kept.draft, program.rules)))) return kept;
  const edit = untouched(program);
  edits.set(program.id, edit);
  return edit;
}

export function keep(edit: Edit): void {
  edits.set(edit.base?.id, edit);
  redraw();
}

/** The same changes, made to a newer version. */
export function movedOnto({ id, draft, base }: Edit, newer: ProgramInfo): Edit {
  return { id, draft: merged(draftOf(base?.rules ?? {}), draft, draftOf(newer.rules)), base: newer };
}

/** Without an id, it means the edits of a program that has yet to be created. */
export function discard(id: string | undefined): void {
  edits.delete(id);
  redraw();
}

export function discardAll(): void {
  edits.clear();
  redraw();
}

export function readProgram(id: string): Promise<ProgramInfo> {
  return api(path`programs/${id}`);
}

export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'version_conflict';
}

function conditionsOf({ base }: Edit): Record<string, string> {
  return base ? { 'if-match': `"${base.version}"` } : { 'if-none-match': '*' };
}

/** With `isFinal`, a newer version is a conflict, as it would be for the save itself. */
export function dryRun(edit: Edit, rules: ProgramRules, isFinal: boolean): Promise<SavedProgram> {
  const headers = isFinal ? conditionsOf(edit) : {};
  return api(path`programs/${edit.id}`, { method: 'PUT', body: rules, query: { dryRun: 'true' }, headers });
}

async function put(edit: Edit, rules: ProgramRules): Promise<ProgramInfo> {
  const call = { method: 'PUT', body: rules, query: { actor: actor() }, headers: conditionsOf(edit) } as const;
  try {
    return await api(path`programs/${edit.id}`, call);
  } catch (error) {
    // The save may have worked although its reply was lost. Then the latest version already has these rules.
    const latest = (mayHaveBeenStored(error) || isConflict(error)) && (await readProgram(edit.id).catch(() => null));
    if (latest && says(edit.draft, latest.rules)) return latest;
    throw error;
  }
}

/** What is typed while the save is on its way stays in the form, as a change to the new version. */
export async function save(edit: Edit, rules: ProgramRules): Promise<void> {
  const saved = await put(edit, rules);
  const { draft } = edits.get(edit.base?.id) ?? edit;
  edits.delete(edit.base?.id);
  keep(draft === edit.draft ? untouched(saved) : { id: saved.id, draft, base: saved });
}
