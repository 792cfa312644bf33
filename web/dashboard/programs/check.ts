// Asks the server what it makes of an edit: at each pause in the typing, and once more before a save.
import { useState } from 'preact/hooks';
import type { NeverPays, PreviewDay, ProgramRules, SavedProgram } from '../../../src/index.js';
import { ApiError } from '../../shared/http.js';
import { api } from '../api.js';
import { useCaller, useCatalog } from '../catalog.js';
import { useLoad } from '../load.js';
import { useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import type { Place } from './draft.js';
import { dryRun, type Edit, isChanged, isConflict } from './edits.js';
import { isSame } from './merge.js';
import { follow, PROGRAM_ID, type Problem, problemOfIssue, problemOfTypo } from './problems.js';
import { readChanges, type Typo } from './read-draft.js';

/** What the server, or before it the form, said of one edit. */
export interface Verdict extends Pick<SavedProgram, 'neverPays' | 'restarts'> {
  edit: Edit;
  typos: Typo[];
  error?: Error;
  /** Present if nothing is wrong with them. */
  rules?: ProgramRules;
}

/** A preview checks less than a dry run, but needs neither an id nor the right to save. */
async function preview(rules: ProgramRules): Promise<Pick<SavedProgram, 'neverPays' | 'restarts'>> {
  const [first] = await api<PreviewDay[]>('program-previews', { body: { rules, days: 1 } });
  return { neverPays: first?.neverPays };
}

async function judge(edit: Edit, how: 'preview' | 'dry run' | 'final'): Promise<Verdict> {
  const { rules, typos } = readChanges(edit.draft, edit.base?.rules ?? {});
  if (how === 'final' && !edit.id) typos.unshift({ place: PROGRAM_ID, kind: 'missing', text: '' });
  if (!rules || typos.length > 0) return { edit, typos };
  try {
    const { neverPays, restarts } = await (how === 'preview' ? preview(rules) : dryRun(edit, rules, how === 'final'));
    return { edit, typos, rules, neverPays, restarts };
  } catch (error) {
    return { edit, typos, error: error as Error };
  }
}

export function problemsOf({ edit, typos, error }: Verdict): Problem[] {
  const issues = error instanceof ApiError && error.status === 400 ? error.issues : [];
  const problems = [...typos.map(problemOfTypo), ...issues.map((issue) => problemOfIssue(edit.draft, issue))];
  return problems.filter(({ place }) => place !== '');
}

function valueAt({ id, draft }: Edit, place: Place): unknown {
  return place === PROGRAM_ID ? id : follow(draft, place.split('.'))[1];
}

export interface Check {
  problems: Problem[];
  neverPays: NeverPays[];
  /** Why the last press of Save led nowhere, if no field is at fault. */
  failure?: Error;
  /** The key's programs do not reach the program, or something that its rules name. */
  isBeyondKey: boolean;
  /** Checks the edit as a save would. */
  beforeSave(): Promise<Verdict>;
}

export function useCheck(edit: Edit): Check {
  const { id, draft, base } = edit;
  const { programs } = useCaller();
  const isAdmin = useMay('admin');
  const isReached = programs === null || programs.includes(id);
  const { sources } = useCatalog();
  const isTaken = !base && sources.some(({ name, kind }) => kind === 'program' && name === id);
  const how = isAdmin && isReached && id && !isTaken ? 'dry run' : 'preview';
  const { last } = useLoad(() => judge(edit, how), [id, draft, base?.version, how], { delayMs: 400 });
  const [pressed, setPressed] = useState<Verdict & { replaces?: Verdict }>();
  const final = pressed?.edit === edit && !isConflict(pressed.error) ? pressed : undefined;
  // The verdict of a press stands until the typing brings a newer one.
  const verdict = final ?? (pressed && pressed.replaces === last ? pressed : last);
  // A problem goes as soon as its field changes. The next verdict brings it back if it is still there.
  const problems =
    verdict && isChanged(edit)
      ? problemsOf(verdict).filter(({ place }) => isSame(valueAt(verdict.edit, place), valueAt(edit, place)))
      : [];
  const taken = { place: PROGRAM_ID, text: t('A program has that id already.', '已有同名活动，请换一个 ID。') };
  const isForbidden = verdict?.error instanceof ApiError && verdict.error.status === 403;
  return {
    problems: isTaken ? [taken, ...problems] : problems,
    neverPays: verdict?.neverPays ?? [],
    failure: problems.length > 0 || isForbidden ? undefined : final?.error,
    isBeyondKey: !isReached || isForbidden,
    async beforeSave() {
      const answer = await judge(edit, 'final');
      setPressed({ ...answer, replaces: last });
      return answer;
    },
  };
}
