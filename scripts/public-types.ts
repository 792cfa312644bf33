// Prints every type that a user of the built package can reach. Comments are left out, so that only a change of shape shows.
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const entry = fileURLToPath(new URL('../dist/index.d.ts', import.meta.url));
const HEADER =
  '// The public types of daybit. `npm run api` writes this file, and a test fails when it is out of date.';

export function publicTypes(): string {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const index = program.getSourceFile(entry);
  if (!index) throw new Error('dist/index.d.ts is missing. Run `npm run build` first.');

  const resolved = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(index) as ts.Symbol);
  const names = new Map(exported.map((symbol) => [resolved(symbol), symbol.name]));
  const reached = new Set(names.keys());
  const imports = new Set<string>();

  function statementsOf(symbol: ts.Symbol): ts.Node[] {
    return (symbol.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter(({ parent }) => parent && ts.isSourceFile(parent) && !parent.fileName.includes('/node_modules/'));
  }

  function follow(node: ts.Node): void {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol && statementsOf(resolved(symbol)).length > 0) reached.add(resolved(symbol));
    else if (symbol) {
      const from = ts.findAncestor(symbol.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier.getText();
      if (from) imports.add(`import type { ${symbol.name} } from ${from};`);
    }
    ts.forEachChild(node, follow);
  }

  const blocks: [name: string, text: string][] = [];
  for (const symbol of reached) {
    for (const node of statementsOf(symbol)) {
      follow(node);
      const text = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^export /, '');
      const name = names.get(symbol);
      if (name === symbol.name) blocks.push([name, `export ${text}`]);
      else blocks.push([symbol.name, name ? `${text}\nexport { ${symbol.name} as ${name} };` : text]);
    }
  }
  const declarations = blocks.sort(([a], [b]) => a.localeCompare(b, 'en')).map(([, text]) => text);
  return `${[[HEADER, ...[...imports].sort()].join('\n'), ...declarations, 'export {};'].join('\n\n')}\n`;
}
