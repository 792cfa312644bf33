import { axeViolations } from '../browser.js';

export const PHONE = { width: 360, height: 740 };

/** What lies beyond the screen or the edge of its table. Only the menu and a heat map are meant to scroll sideways. */
export function cutOff(page) {
  return page.locator('html').evaluate((html) => {
    const scrolling = [html, ...html.querySelectorAll('dialog[open], .scroller:not(:has(.heat))')].filter(
      (box) => box.scrollWidth > box.clientWidth,
    );
    const outside = [...html.querySelectorAll('main :is(a, button, input, select)')].filter((control) => {
      const { left, right } = control.getBoundingClientRect();
      return left < 0 || right > html.clientWidth;
    });
    return [...scrolling, ...outside].map((element) => element.outerHTML.slice(0, 120));
  });
}

/** What is cut off, and what axe finds in the page or in what a selector matches. */
export async function troubleIn(page, selector) {
  return [...(await cutOff(page)), ...(await axeViolations(page, selector))];
}

/** What axe finds in the open page, and then also what is cut off at 360 px in Chinese and dark, once those texts show. */
export async function troubleOnDeskAndPhone(page, ...chinese) {
  const desk = page.viewportSize();
  const onDesk = await axeViolations(page, 'main');
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.getByLabel('Language').selectOption('zh-CN');
  for (const text of chinese) await page.getByText(text).first().waitFor();
  const onPhone = await troubleIn(page, 'main');
  await page.locator('footer select:has([value="en"])').selectOption('en');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(desk);
  return [...onDesk, ...onPhone];
}
