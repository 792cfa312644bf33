// One program's form, with what it would pay beside it.
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ProgramInfo, SourceInfo } from '../../../src/index.js';
import { refresh, useAction } from '../load.js';
import { type Outcome, OutcomeNotice } from '../parts/dialog.js';
import { currentPage, param, setParams } from '../route.js';
import { changesBetween } from './changes.js';
import { problemsOf, useCheck, type Verdict } from './check.js';
import { draftOf } from './draft.js';
import { type Edit, editOf, isConflict } from './edits.js';
import { EstimatePanel } from './estimate.js';
import { MarksContext, show, useWantedFocus } from './marks.js';
import { partsOf } from './parts.js';
import { Preview } from './preview.js';
import { readChanges } from './read-draft.js';
import { Conflict, SaveBar } from './save-bar.js';
import { SaveDialog } from './save-dialog.js';
import { Sections } from './sections.js';
import { NewAssets, Warnings, warningsOf } from './warnings.js';

interface EditorProps {
  /** The latest version. Absent for a new program. */
  program?: ProgramInfo;
  /** Whose activity the estimate replays. Absent if there is no program at all. */
  source?: SourceInfo;
}

export function Editor({ program, source }: EditorProps): VNode {
  const today = source?.today ?? new Date().toISOString().slice(0, 10);
  const edit = editOf(program);
  const { draft, base } = edit;
  const newer = program && base && program.version > base.version ? program : undefined;
  const { rules } = useMemo(() => readChanges(draft, base?.rules ?? {}), [draft, base]);
  const saved = useMemo(() => base && draftOf(base.rules), [base]);
  const check = useCheck(edit);
  const marks = {
    parts: partsOf(draft),
    changes: saved ? changesBetween(saved, draft) : [],
    problems: check.problems,
    warnings: warningsOf(draft, check.neverPays, today),
  };

  const form = useRef<HTMLFormElement>(null);
  const action = useAction();
  const [asked, setAsked] = useState<Verdict>();
  /** What became of a save that did not plainly succeed. It is shown until the edit changes. */
  const [ended, setEnded] = useState<{ edit: Edit; outcome: Outcome }>();
  useWantedFocus();
  // The newer version that stopped a save has yet to be read, and its notice may then be out of view.
  const wasStopped = useRef(false);
  useEffect(() => {
    if (newer && wasStopped.current) show('conflict');
    wasStopped.current = false;
  }, [newer?.version]);

  const ask = async (): Promise<void> => {
    // Only the browser knows of a date that is half typed.
    if (!form.current?.reportValidity()) return;
    if (newer) return show('conflict');
    setEnded(undefined);
    const verdict = await check.beforeSave();
    const [problem] = problemsOf(verdict);
    wasStopped.current = isConflict(verdict.error);
    if (problem) show(problem.place);
    else if (wasStopped.current) refresh();
    else setAsked(verdict);
  };
  const onSaved = (id: string): void => {
    // The operator may have gone elsewhere during a slow save.
    if (currentPage() === 'programs' && !base && (param('new') || !source))
      setParams({ program: id, source: undefined, new: undefined });
  };
  const onClose = (outcome?: Outcome): void => {
    // A save can end after its dialog was closed, and must not close another.
    setAsked((present) => (present === asked ? undefined : present));
    setEnded(asked && outcome && outcome.tone !== 'good' ? { edit: asked.edit, outcome } : undefined);
    wasStopped.current = outcome?.tone === 'bad';
    if (outcome) refresh();
  };

  return (
    <MarksContext.Provider value={marks}>
      {/* It has no submit button and ignores Enter: only the dialog saves. */}
      <form ref={form} class="stack rules" onSubmit={(event) => event.preventDefault()}>
        <SaveBar edit={edit} check={check} isBusy={action.busy} onSave={() => action.run(ask)} />
        {newer ? (
          <Conflict edit={edit} newer={newer} />
        ) : (
          ended?.edit === edit && <OutcomeNotice outcome={ended.outcome} />
        )}
        <Sections edit={edit} rules={rules}>
          <Warnings warnings={marks.warnings} onShow={show} />
          <NewAssets saved={base?.rules} edited={rules} />
          {source && <EstimatePanel edit={edit} rules={rules} program={source.name} today={today} />}
          <Preview rules={rules} today={today} />
        </Sections>
      </form>
      {asked?.rules && (
        <SaveDialog verdict={{ ...asked, rules: asked.rules }} today={today} onSaved={onSaved} onClose={onClose} />
      )}
    </MarksContext.Provider>
  );
}
