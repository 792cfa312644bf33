// The Programs page, with its tabs, boxes and the dialog that saves.
import { openDashboard, rowsOf } from './rig.js';

export const tenADay = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };

/** Matches a save, and not its dry run. */
export const A_SAVE = /^PUT (?!\S*dryRun)/;

/** With `rules`, the program `daily` is at version 2. */
export async function openEditor(rules, { route = 'programs', fill, ...options } = {}) {
  const opened = await openDashboard(
    route,
    async (served) => {
      if (rules) await served.daybit.programs.put('daily', rules);
      await fill?.(served);
    },
    options,
  );
  const { page, daybit, dialog, click, confirm } = opened;
  const box = (name) => page.getByRole('group', { name, exact: true });
  return {
    ...opened,
    box,
    tab: (name) => page.getByRole('tab', { name }).click(),
    saved: async (id = 'daily') => (await daybit.programs.get(id)).rules,
    state: () => page.locator('.save-bar [role=status]').textContent(),

    async save(verb = 'Save and apply') {
      await click('Save');
      await confirm(verb);
    },

    /** Types text, picks a choice given as `{ label }`, or ticks. A label is matched by its beginning. */
    async enter(name, values) {
      for (const [label, value] of Object.entries(values)) {
        const control = (name ? box(name) : page).getByLabel(new RegExp(`^${label}`)).first();
        if (typeof value === 'string') await control.fill(value);
        else await (value === true ? control.check() : control.selectOption(value));
      }
    },

    /** The rows of the open dialog's table. */
    changes: async () => (await rowsOf(dialog)).map((cells) => cells.join(' | ')),

    /** Each wrong field of the open tab, with what describes it. */
    wrongFields: () =>
      page.locator('[aria-invalid=true]').evaluateAll((fields) =>
        fields.map((field) => {
          const problems = field.ownerDocument.getElementById(field.getAttribute('aria-describedby'));
          return `${field.ariaLabel}: ${problems.textContent.trim()}`;
        }),
      ),

    tabMarks: () =>
      page
        .locator('[role=tab] [role=img]')
        .evaluateAll((marks) => marks.map((mark) => `${mark.parentElement.textContent} ${mark.ariaLabel}`)),
  };
}
