import { expect } from 'vitest';
import { axeViolations } from './browser.js';

/** Runs in the page. Lists what sticks out of the card or the screen, or is cut off. */
function stickingOut(element) {
  const edge = Math.min(element.getBoundingClientRect().right, document.documentElement.clientWidth);
  return [...element.shadowRoot.querySelectorAll('.card *'), ...element.children]
    .filter((part) => !part.closest('.unseen, svg') && part.clientWidth > 0)
    .filter((part) => part.getBoundingClientRect().right > edge || part.scrollWidth > part.clientWidth + 1)
    .map((part) => part.outerHTML);
}

/** Checks the element on the rig's phone, in English and light, and then in Chinese and dark, as it leaves it. */
export async function expectUsable({ page, element }) {
  const tag = await element.evaluate(({ localName }) => localName);
  for (const look of [
    { lang: 'en', theme: 'light' },
    { lang: 'zh-CN', theme: 'dark' },
  ]) {
    await element.evaluate((one, look) => {
      for (const [name, value] of Object.entries(look)) one.setAttribute(name, value);
    }, look);
    expect([await axeViolations(page, tag), await element.evaluate(stickingOut)]).toEqual([[], []]);
  }
}

/** The lines of text in each of the element's parts of a name. */
export async function textsOf({ element }, part) {
  const texts = await element.locator(`[part="${part}"]`).allInnerTexts();
  return texts.map((text) => text.trim().split(/\n+/));
}
