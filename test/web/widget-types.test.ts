// The elements' types, as a project that has installed the package gets them. `npm run build` comes first.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/storage.js';

const appFor = (library) => `
  /** @jsxImportSource ${library} */
  import type {} from 'daybit/widget/${library}';
  import type { GetToken } from 'daybit/widget';

  const getToken: GetToken = async () => null;
  export const good = (
    <daybit-calendar
      token-url="/token" week-start="sunday" lang="en" key="mei" getToken={getToken}
      ref={(calendar) => void calendar?.refresh()}
      ondaybit-check-in={({ detail }) => detail.status.streak.toFixed()}
    />
  );
  export const others = [
    <daybit-tasks token="t" taskNames={{ invite: 'Invite' }}><a slot="invite" href="/invite">Go</a></daybit-tasks>,
    <daybit-shop itemNames={{ mug: 'Mug' }} ondaybit-buy={({ detail }) => detail.entry?.item} />,
    <daybit-statement asset="gems" ref={(statement) => void statement?.refresh()} />,
  ];
  void document.querySelector('daybit-shop')?.refresh();
  document.querySelector('daybit-calendar')?.addEventListener('daybit-status', ({ detail }) => detail.streak.toFixed());

  // @ts-expect-error There is no such theme.
  export const bad = <daybit-calendar theme="blue" />;
  // @ts-expect-error Only a statement opens on an asset.
  export const worse = <daybit-tasks asset="gems" />;
  // @ts-expect-error A status has no such field.
  document.addEventListener('daybit-status', ({ detail }) => detail.outcome);
`;

test("the elements have types in React's and Preact's JSX, and in the DOM", () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/daybit'));
  for (const name of ['@types', 'preact'])
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  const files = ['react', 'preact'].map((library) => {
    const file = join(folder, `${library}-app.tsx`);
    writeFileSync(file, appFor(library));
    return file;
  });
  const program = ts.createProgram(files, {
    strict: true,
    jsx: ts.JsxEmit.ReactJSX,
    module: ts.ModuleKind.Preserve,
    types: [],
  });
  const ours = program
    .getSourceFiles()
    .filter(({ fileName }) => files.includes(fileName) || fileName.includes('dist/web/types'));
  const problems = ours.flatMap((file) => program.getSemanticDiagnostics(file));
  expect(ours).toHaveLength(5);
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
});
