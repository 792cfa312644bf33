// A module has no `currentScript`, and a file that must also run as a classic script cannot name `import.meta`. A stack
// trace starts with this file's URL either way. A search of the page's script tags could pick another site's widget.js,
// and send it the user's token.
const scriptUrl =
  (document.currentScript as HTMLScriptElement | null)?.src ||
  /https?:\/\/\S+?(?=:\d+:\d+)/.exec(new Error().stack ?? '')?.[0];

/** Where widget.js came from, which is Daybit's URL unless the page names another. */
export const scriptFolder = new URL('.', scriptUrl ?? location.href).href;
