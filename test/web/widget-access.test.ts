// Everyone can use the widget: by keyboard, with a screen reader, on a narrow screen and in a page's own colours.
import { expect, test } from 'vitest';
import { until } from '../support/until.js';
import { axeViolations } from './browser.js';
import { embed, hasFocus, inBrowser, RULES } from './widget-rig.js';

/** A program and a user with something in every part of the card. */
const everything = (amount) => ({
  rules: {
    ...RULES,
    ends: '2025-03-31',
    rest: { weekdays: ['sat'] },
    weekGoal: 3,
    pools: { chest: { prizes: [{ id: 'only', weight: 1, give: { points: amount } }] } },
    boosts: [{ id: 'double', times: 2 }],
    rewards: [
      {
        id: 'week',
        count: 'total',
        to: '2025-03-31',
        steps: [
          ...Array(4).fill({ points: amount }),
          { chest: 1, points: amount },
          { makeUpCards: 2, aVeryLongNameForOneAsset: amount },
          { chest: 1 },
        ],
      },
    ],
  },
  days: [2, 9, 11],
  async prepare({ daily }) {
    await daily.importDays(
      ['made_up', 'frozen', 'excused'].map((mark, index) => ({ user: 'mei', day: `2025-03-0${3 + index}`, mark })),
    );
    await daily.grant('mei', { points: amount, aVeryLongNameForOneAsset: amount }, { lastDay: '2025-03-12' });
  },
});

/** Runs in the page. With each style in both themes, lists the texts whose contrast with what is behind is under 4.5. */
function faintTexts(calendar, styles) {
  const canvas = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const hasText = ({ childNodes }) => [...childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const texts = [...calendar.shadowRoot.querySelectorAll(':not(.unseen)')].filter(hasText);
  const faint = [];
  for (const [theme, page] of Object.entries({ light: '#fff', dark: '#111' })) {
    for (const style of styles) {
      calendar.setAttribute('theme', theme);
      calendar.style.cssText = style;
      for (const element of texts) {
        const layers = [page, ...behind(element)];
        const pair = [luminance(layers), luminance([...layers, getComputedStyle(element).color])];
        const contrast = Math.max(...pair) / Math.min(...pair);
        if (contrast < 4.5) faint.push(`${theme}, ${style}, ${element.textContent}: ${contrast.toFixed(1)}`);
      }
    }
  }
  return faint;
}

/** Runs in the page. Lists what sticks out of its parent. */
function overflowing(calendar) {
  return [...calendar.shadowRoot.querySelectorAll('.card, ol, li, li *, dd, button, table')]
    .filter((element) => !element.closest('.unseen, svg') && element.clientWidth > 0)
    .filter((element) => {
      const { right } = element.getBoundingClientRect();
      return element.scrollWidth > element.clientWidth + 1 || right > innerWidth;
    })
    .map((element) => element.textContent);
}

inBrowser("the widget's accessibility", () => {
  test('a day that the user cannot afford is reached by keyboard, says why, and gets the focus back', async () => {
    const { page, day, dialog } = await embed({ points: 3 });
    for (let tabs = 0; tabs < 4; tabs++) await page.keyboard.press('Tab');
    expect(await hasFocus(day(10))).toBe(true);
    await page.keyboard.press('Enter');
    await dialog.getByText('The balance is too low').waitFor();
    expect(await dialog.textContent()).toMatch(/Cost5 points.*You have3 points/);
    expect(await dialog.getByRole('button').allTextContents()).toEqual(['Close']);
    await page.keyboard.press('Escape');
    await until(() => hasFocus(day(10)));
  });

  test.each(['Cancel', 'Confirm'])('the focus returns to the day after %s', async (name) => {
    const { day, dialog, refresh } = await embed({ points: 50 });
    await day(10).press('Enter');
    const choice = dialog.getByRole('button', { name, disabled: false });
    await choice.press('Enter');
    await dialog.waitFor({ state: 'hidden' });
    await refresh();
    expect(await hasFocus(day(10, name === 'Confirm' ? 'made_up' : 'missed'))).toBe(true);
  });

  test('axe finds nothing in the card or the dialog, and Chinese leaves no English', async () => {
    const { page, element, button, day, confirm, refresh, shows, text } = await embed(everything(50));
    await button.click();
    await shows('From your chest');
    await element.evaluate((calendar) => Promise.all(calendar.shadowRoot.getAnimations().map((one) => one.finished)));
    expect(await axeViolations(page, 'daybit-calendar')).toEqual([]);
    await day(10).click();
    await confirm.click({ trial: true });
    await element.evaluate((calendar) => Promise.all(calendar.shadowRoot.getAnimations().map((one) => one.finished)));
    expect(await axeViolations(page, 'daybit-calendar')).toEqual([]);

    await element.evaluate((calendar) => {
      calendar.assetNames = { aVeryLongNameForOneAsset: '金币' };
      calendar.lang = 'zh-CN';
    });
    await refresh();
    expect(await text()).toContain('宝箱已开启');
    expect(await text()).not.toMatch(/[a-z]/i);
  });

  test('any one theme colour leaves every text readable, in both themes', async () => {
    const { element, button, day, dialog, shows } = await embed(everything(50));
    const colours = {
      accent: ['#c2410c', '#ffd400', '#000', '#fff', '#0a84ff'],
      'on-accent': ['#fff', '#111'],
      background: ['#fff', '#fff7ed', '#0b1f3a', 'transparent'],
      text: ['#222', '#eee'],
      muted: ['#666', '#bbb'],
      error: ['#b00020'],
      'made-up': ['#fff', '#000'],
    };
    const styles = Object.entries(colours).flatMap(([name, all]) => all.map((one) => `--daybit-${name}: ${one}`));
    expect(await element.evaluate(faintTexts, ['--daybit-text: #777; --daybit-background: #888'])).not.toEqual([]);
    expect(await element.evaluate(faintTexts, ['', ...styles])).toEqual([]);
    await button.click();
    await shows('From your chest');
    await day(10).click();
    await dialog.waitFor();
    expect(await element.evaluate(faintTexts, ['', ...styles])).toEqual([]);
  });

  test("a page's own pair of colours is used as it is", async () => {
    const { page, element, button } = await embed();
    await element.evaluate((calendar) => {
      calendar.style.cssText =
        '--daybit-accent: #c2410c; --daybit-on-accent: #ffe; --daybit-background: #000; --daybit-text: #0f0';
    });
    const painted = (locator) =>
      locator.evaluate((element) => {
        const canvas = document.createElement('canvas').getContext('2d');
        return ['backgroundColor', 'color'].map((property) => {
          canvas.fillStyle = getComputedStyle(element)[property];
          canvas.fillRect(0, 0, 1, 1);
          return canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
        });
      });
    expect(await painted(button)).toEqual(['194,65,12', '255,255,238']);
    expect(await painted(page.locator('[part="card"]'))).toEqual(['0,0,0', '0,255,0']);
  });

  test.each([999, 99_999, 400_000_000])('amounts of %i fit in 360 px', async (amount) => {
    const { element, button, day, dialog, shows } = await embed(everything(amount));
    await button.click();
    await shows('From your chest');
    await day(10).click();
    await dialog.waitFor();
    expect(await element.evaluate(overflowing)).toEqual([]);
  });
});
