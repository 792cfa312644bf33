// Prints every type that a user of the built package can reach. Comments are left out, so that only a change of shape shows.
// A type that is written by hand is printed as it stands. One that is inferred, from a zod schema or from the declarations
// of operations, is printed as the compiler resolves it.

import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { isOurs, ResolvedTypes } from './resolved-types.js';

const entry = fileURLToPath(new URL('../dist/index.d.ts', import.meta.url));
const HEADER =
  '// The public types of daybit. `npm run api` writes this file, and a test fails when it is out of date.';

/** Whatever is inferred is inferred from a value, so it says `typeof`. */
function isInferred(node: ts.Node): boolean {
  return ts.isTypeQueryNode(node) || Boolean(ts.forEachChild(node, isInferred));
}

export function publicTypes(): string {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, strict: true, types: ['node'] });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const index = program.getSourceFile(entry);
  if (!index) throw new Error('dist/index.d.ts is missing. Run `npm run build` first.');

  const target = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exported = new Set(checker.getExportsOfModule(checker.getSymbolAtLocation(index) as ts.Symbol).map(target));
  const reached = new Set(exported);
  const imports = new Set<string>();

  function follow(node: ts.Node): void {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol && isOurs(target(symbol))) reached.add(target(symbol));
    else if (symbol) {
      const from = ts.findAncestor(symbol.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier.getText();
      if (from) imports.add(`import type { ${symbol.name} } from ${from};`);
    }
    ts.forEachChild(node, follow);
  }

  function asWritten(node: ts.Node): string {
    follow(node);
    return printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  }

  const resolved = new ResolvedTypes(checker, reached, asWritten);
  const blocks: [name: string, text: string][] = [];
  for (const symbol of reached) {
    for (const node of symbol.declarations ?? []) {
      const isType = ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
      const text = isType && isInferred(node) ? resolved.declaration(node) : asWritten(node).replace(/^export /, '');
      blocks.push([symbol.name, exported.has(symbol) ? `export ${text}` : text]);
    }
  }
  const declarations = blocks.sort(([a], [b]) => a.localeCompare(b, 'en')).map(([, text]) => text);
  return `${[[HEADER, ...[...imports].sort()].join('\n'), ...declarations, 'export {};'].join('\n\n')}\n`;
}
