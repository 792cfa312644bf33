// Edits live outside the form, so that they outlast a visit to another page or program, and even signing in again.
import type { ProgramInfo } from '../../../src/index.js';
import { ApiError, mayHaveBeenStored, path } from '../../shared/http.js';
import { api } from '../api.js';
import { actor } from '../preferences.js';
import { redraw } from '../redraw.js';
import { type Draft, draftOf, rulesOf, says } from './draft.js';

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

export function isChanged({ base, draft }: Edit): boolean {
  return !base || !says(draft, base.rules);
}

export function hasUnsavedEdits(): boolean {
  return [...edits.values()].some(isChanged);
}

function untouched(program: ProgramInfo): Edit {
  return { id: program.id, draft: draftOf(program.rules), base: program };
}

/** A form without changes follows the versions that others save. */
export function editOf(program: ProgramInfo | undefined): Edit {
  const kept = edits.get(program?.id);
  if (!program) return kept ?? NEW_PROGRAM;
  return kept && (isChanged(kept) || (kept.base?.version ?? 0) >= program.version) ? kept : untouched(program);
}

export function keep(edit: Edit): void {
  edits.set(edit.base?.id, edit);
  redraw();
}

/** Without an id, it means the edits of a program that has yet to be created. */
export function discard(id: string | undefined): void {
  edits.delete(id);
  redraw();
}

export function readProgram(id: string): Promise<ProgramInfo> {
  return api(path`programs/${id}`);
}

export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'version_conflict';
}

async function put({ id, draft, base }: Edit): Promise<ProgramInfo> {
  const headers: Record<string, string> = base ? { 'if-match': `"${base.version}"` } : { 'if-none-match': '*' };
  try {
    return await api(path`programs/${id}`, { method: 'PUT', body: rulesOf(draft), query: { actor: actor() }, headers });
  } catch (error) {
    // The save may have worked although its reply was lost. Then the latest version already has these rules.
    const latest = (mayHaveBeenStored(error) || isConflict(error)) && (await readProgram(id).catch(() => null));
    if (latest && says(draft, latest.rules)) return latest;
    throw error;
  }
}

/** What is typed while the save is on its way stays in the form, as a change to the new version. */
export async function save(edit: Edit): Promise<ProgramInfo> {
  const saved = await put(edit);
  const { draft } = edits.get(edit.base?.id) ?? edit;
  edits.delete(edit.base?.id);
  keep(draft === edit.draft ? untouched(saved) : { id: saved.id, draft, base: saved });
  return saved;
}
