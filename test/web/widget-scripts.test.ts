// One script tag gives all four elements, and a page loads only the code of those that it shows.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { embed, hurry, inBrowser } from './widget-rig.js';

const POINTS_SCRIPT = /^GET \/widget-points\.js/;

test("the calendar's script stays within its budget", () => {
  // A fifth more than it had before it could show points.
  const script = readFileSync('dist/web/widget.js');
  expect(script.length).toBeLessThanOrEqual(58_884 * 1.2);
  expect(gzipSync(script).length).toBeLessThanOrEqual(23_105 * 1.2);
});

/** Adds elements inside another element's shadow root, as a framework's component may. */
const add = (page, html) =>
  page.evaluate((html) => {
    document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'open' }).innerHTML = html;
  }, html);

inBrowser("the widget's scripts", () => {
  test("the second is fetched once it is needed, and a write reaches the same user's other elements", async () => {
    const { page, button, sent, shows } = await embed({ points: 50 });
    expect(sent(/\.js/)).toHaveLength(1);
    await add(page, '<daybit-statement token-url="/token"></daybit-statement>');
    await add(page, '<daybit-tasks token-url="/token?user=lin"></daybit-tasks>');
    await shows('Balance 50');
    await shows('There are no tasks');
    expect(sent(POINTS_SCRIPT)).toHaveLength(1);

    await button.click();
    await shows('Balance 52');
    expect(sent(/users\/lin\/tasks/)).toHaveLength(1);
  });

  test('a module fetches it too, and tries again until it comes', async () => {
    let down;
    const { page, element, heard, shows, text } = await embed({
      tag: 'daybit-tasks',
      rules: { tasks: [{ id: 'share', give: { points: 1 } }] },
      script: (url) => `<script type="module" src="${url}"></script>`,
      prepare({ proxy }) {
        down = proxy.fail(POINTS_SCRIPT, 502);
      },
      fakesTimers: true,
      waits: false,
    });
    await shows('No connection. Still trying…');
    await element.evaluate((tasks) => {
      tasks.taskNames = { share: 'Tell a friend' };
    });
    await hurry(page, () => down.hits >= 2);
    down.end();
    await hurry(page, async () => (await text()).includes('Tell a friend'));
    expect(await heard('error')).toEqual([{ code: 'network', message: expect.stringContaining('widget-points.js') }]);
  });
});
