// Writes out the types that the compiler has inferred, as plain interfaces, unions and method signatures.

import ts from 'typescript';

const INDENT = '    ';

/** True for a name that a file of this package declares at its top level. */
export function isOurs({ declarations = [] }: ts.Symbol): boolean {
  return declarations.some(
    ({ parent }) => parent && ts.isSourceFile(parent) && !parent.fileName.includes('/node_modules/'),
  );
}

export class ResolvedTypes {
  readonly #checker: ts.TypeChecker;
  readonly #reached: Set<ts.Symbol>;
  readonly #asWritten: (node: ts.Node) => string;
  /** The exported types. Inference loses many of their names, so they are recognised by their shape as well. */
  readonly #names = new Map<ts.Type, string>();
  readonly #namesByShape = new Map<string, string>();
  readonly #shapes = new Map<ts.Type, string>();

  /** `reached` starts with the exported names, and gains each other name that is printed. */
  constructor(checker: ts.TypeChecker, reached: Set<ts.Symbol>, asWritten: (node: ts.Node) => string) {
    this.#checker = checker;
    this.#reached = reached;
    this.#asWritten = asWritten;
    for (const symbol of [...reached].sort((a, b) => b.name.localeCompare(a.name, 'en'))) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const isGeneric = symbol.declarations?.some((node) => 'typeParameters' in node && node.typeParameters);
      if (isGeneric || !(type.flags & ts.TypeFlags.StructuredType)) continue;
      this.#names.set(type, symbol.name);
      this.#namesByShape.set(this.#shapeOf(type), symbol.name);
    }
  }

  declaration(node: ts.InterfaceDeclaration | ts.TypeAliasDeclaration): string {
    const type = this.#checker.getTypeAtLocation(node.name);
    const name =
      node.name.text + (node.typeParameters ? `<${node.typeParameters.map(this.#asWritten).join(', ')}>` : '');
    if (type.isUnion()) return `type ${name} = ${this.#union(type.types, type)};`;
    const text = ts.isInterfaceDeclaration(node) ? this.#object(type) : this.#unnamed(type);
    return text.startsWith('{') ? `interface ${name} ${text}` : `type ${name} = ${text};`;
  }

  /** A text that two types share only if they are the same at every depth. */
  #shapeOf(type: ts.Type): string {
    if (this.#shapes.has(type)) return this.#shapes.get(type) as string;
    // This stands for the type where it contains itself, and for good if it has no parts.
    this.#shapes.set(type, this.#checker.typeToString(type));
    const shapesOf = (types: readonly ts.Type[]): string[] => types.map((part) => this.#shapeOf(part));
    if (type.isUnion()) this.#shapes.set(type, `(${shapesOf(type.types).sort().join('|')})`);
    else if (this.#isBuiltIn(type))
      this.#shapes.set(type, `${type.symbol?.name}<${shapesOf(this.#argumentsOf(type))}>`);
    else if (type.flags & ts.TypeFlags.StructuredType && type.getCallSignatures().length === 0) {
      const fields = type
        .getProperties()
        .map((field) => `${this.#labelOf(field)}:${this.#shapeOf(this.#checker.getTypeOfSymbol(field))}`);
      const values = shapesOf(this.#checker.getIndexInfosOfType(type).map((index) => index.type));
      this.#shapes.set(type, `{${[...fields.sort(), ...values]}}`);
    }
    return this.#shapes.get(type) as string;
  }

  /** Such as an array, a promise or a date. */
  #isBuiltIn(type: ts.Type): boolean {
    const isNamed = type.symbol && type.symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class);
    return this.#checker.isTupleType(type) || Boolean(isNamed && !isOurs(type.symbol));
  }

  #argumentsOf(type: ts.Type): readonly ts.Type[] {
    return (type as ts.TypeReference).typeArguments ?? [];
  }

  #labelOf({ name, flags }: ts.Symbol): string {
    return `${/^[\w$]+$/.test(name) ? name : `'${name}'`}${flags & ts.SymbolFlags.Optional ? '?' : ''}`;
  }

  #type(type: ts.Type): string {
    const exported = this.#names.get(type) ?? this.#namesByShape.get(this.#shapeOf(type));
    if (exported) return exported;
    const symbol = type.aliasSymbol ?? type.symbol;
    const given = type.aliasTypeArguments ?? this.#argumentsOf(type);
    // A generic type that is not exported is part of the inference, and is resolved away.
    if (!symbol || !isOurs(symbol) || (given.length > 0 && !this.#reached.has(symbol))) return this.#unnamed(type);
    this.#reached.add(symbol);
    return this.#withArguments(symbol.name, given);
  }

  #withArguments(name: string, types: readonly ts.Type[]): string {
    return types.length > 0 ? `${name}<${types.map((type) => this.#type(type)).join(', ')}>` : name;
  }

  #unnamed(type: ts.Type): string {
    if (type.isUnion()) return this.#union(type.types);
    if (type.isStringLiteral()) return `'${type.value}'`;
    if (!(type.flags & ts.TypeFlags.StructuredType)) return this.#checker.typeToString(type);
    if (!this.#isBuiltIn(type)) return this.#object(type);
    const given = this.#argumentsOf(type);
    if (this.#checker.isTupleType(type)) return `[${given.map((item) => this.#type(item)).join(', ')}]`;
    // The further arguments of an iterable or a buffer are defaults that nobody writes.
    if (!this.#checker.isArrayType(type))
      return this.#withArguments(
        type.symbol.name,
        given.slice(0, type.symbol.name.endsWith('Iterable') ? 1 : undefined),
      );
    const item = this.#type(given[0] as ts.Type);
    return `${type.symbol.name === 'ReadonlyArray' ? 'readonly ' : ''}${/^[^{]* \| /.test(item) ? `(${item})` : item}[]`;
  }

  /** The compiler flattens unions, so those with a name are put together again. Its own order is arbitrary. */
  #union(members: readonly ts.Type[], itself?: ts.Type): string {
    const left = new Set(members);
    const parts: string[] = [];
    const named = [...this.#names, [this.#checker.getBooleanType(), 'boolean'] as const]
      .flatMap(([type, name]) => (type.isUnion() && type !== itself ? { name, types: type.types } : []))
      .sort((a, b) => b.types.length - a.types.length);
    for (const { name, types } of named) {
      if (!types.every((type) => left.has(type))) continue;
      for (const type of types) left.delete(type);
      parts.push(name);
    }
    const isAbsence = (text: string): number => Number(text === 'null' || text === 'undefined');
    return [...parts, ...[...left].map((type) => this.#type(type))]
      .map((text) => (text.startsWith('(') && text.includes(' => ') ? `(${text})` : text))
      .sort((a, b) => isAbsence(a) - isAbsence(b) || a.localeCompare(b, 'en'))
      .join(' | ');
  }

  /** `?` already says that it may be undefined. */
  #typeAfter(label: string, type: ts.Type): string {
    if (!label.endsWith('?') || !type.isUnion()) return `${label}: ${this.#type(type)}`;
    const members = type.types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
    return `${label}: ${members.length === 1 ? this.#type(members[0] as ts.Type) : this.#union(members)}`;
  }

  #object(type: ts.Type): string {
    const [call] = type.getCallSignatures();
    if (call) return `(${this.#parameters(call)}) => ${this.#type(call.getReturnType())}`;
    const [index] = this.#checker.getIndexInfosOfType(type);
    if (index && type.getProperties().length === 0) return this.#withArguments('Record', [index.keyType, index.type]);
    const fields = type.getProperties().toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
    const lines = fields.flatMap((field) => this.#member(field));
    if (index) lines.push(`[key: ${this.#type(index.keyType)}]: ${this.#type(index.type)};`);
    return `{\n${lines.join('\n').replace(/^/gm, INDENT)}\n}`;
  }

  /** A field, or each overload of a method. */
  #member(field: ts.Symbol): string[] {
    const type = this.#checker.getTypeOfSymbol(field);
    const label = this.#labelOf(field);
    if (type.getCallSignatures().length === 0 || type.aliasSymbol) return [`${this.#typeAfter(label, type)};`];
    return type.getCallSignatures().map((signature) => {
      const { declaration } = signature;
      if (declaration && ts.isMethodSignature(declaration)) return this.#asWritten(declaration);
      return `${label}(${this.#parameters(signature)}): ${this.#type(signature.getReturnType())};`;
    });
  }

  #parameters({ parameters }: ts.Signature): string {
    return parameters
      .map((parameter) => {
        const node = parameter.valueDeclaration as ts.ParameterDeclaration;
        const label = `${node.dotDotDotToken ? '...' : ''}${parameter.name}${node.questionToken ? '?' : ''}`;
        return this.#typeAfter(label, this.#checker.getTypeOfSymbol(parameter));
      })
      .join(', ');
  }
}
