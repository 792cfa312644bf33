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
