// Bundles the dashboard, the demo's sample page and the widget into dist/web.
import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const shared = { configFile: false, root: here('.'), base: './', logLevel: 'warn' };
const outDir = here('../dist/web');

await build({
  ...shared,
  build: {
    outDir,
    emptyOutDir: true,
    // The pages' policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The first browsers with light-dark().
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    license: { fileName: 'licenses.md' },
    modulePreload: false,
    rolldownOptions: { input: [here('index.html'), here('sample.html')] },
  },
});

// Calls of `h` are shorter than those of the automatic JSX runtime, and every visitor of a team's page loads the widget.
const widget = {
  ...shared,
  oxc: {
    jsx: { runtime: 'classic', pragma: '_h', pragmaFrag: '_Fragment' },
    jsxInject: "import { h as _h, Fragment as _Fragment } from 'preact'",
  },
};

await build({
  ...widget,
  build: {
    outDir,
    emptyOutDir: false,
    lib: { entry: here('widget/main.ts'), formats: ['iife'], name: 'daybit', fileName: () => 'widget.js' },
  },
});

// widget.js imports this when a page first shows tasks, a shop or a statement.
await build({
  ...widget,
  build: {
    outDir,
    emptyOutDir: false,
    lib: { entry: here('widget/points.ts'), formats: ['es'], fileName: () => 'widget-points.js' },
    // Vite would leave the white space in a library's module.
    rolldownOptions: { output: { minify: true } },
  },
});

cpSync(here('widget/types'), here('../dist/web/types'), { recursive: true });
