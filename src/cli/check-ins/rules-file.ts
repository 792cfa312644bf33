// A program's rules as a YAML or JSON file.
import { createReadStream } from 'node:fs';
import { LineCounter, parseDocument, stringify, type YAMLError } from 'yaml';
import type { ProgramInfo } from '../../index.js';
import { messageOf, quote } from '../../plumbing/errors.js';
import { type ProgramRules, parseProgramRules } from '../../rules/program/written.js';

const MOST_MEBIBYTES = 1;

const SYNTAX_CURES: Record<string, string> = {
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces',
  MULTIPLE_DOCS: 'A second document begins here. Keep one program in a file',
};

/** Stray text that comes along when rules are pasted from a page. The parser's own messages for these do not help. */
const PASTE_CURES: [RegExp, string][] = [
  [/^ *```/m, 'This is a Markdown fence. Keep only what is between the fences'],
  [/^ *\/[/*]/m, 'A comment must begin with #'],
  [/^[^#\n]*[\u00a0\u3000]/m, 'It has a no-break or full-width space. Type a plain one'],
];

function explainSyntax(text: string, { code, message, pos }: YAMLError, lineCounter: LineCounter): string {
  const pasted = PASTE_CURES.find(([pattern]) => pattern.test(text));
  const { line, col } = lineCounter.linePos(pasted ? text.search(pasted[0]) : pos[0]);
  const cure = pasted?.[1] ?? SYNTAX_CURES[code] ?? message;
  return `line ${line}, column ${col}, in ${quote(text.split('\n')[line - 1]?.trim() ?? '')}: ${cure}.`;
}

async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
    bytes += chunk.length;
    if (bytes > MOST_MEBIBYTES * 2 ** 20) throw new Error(`It is over ${MOST_MEBIBYTES} MiB. Give a file of rules.`);
    chunks.push(chunk);
  }
  return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
}

/** JSON is YAML too, so one parser reads both, and refuses a key that is given twice. */
function parseRules(text: string): ProgramRules {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const faults = [...document.errors, ...document.warnings];
  const fault = faults.find(({ code }) => code in SYNTAX_CURES) ?? faults[0];
  if (fault) throw new Error(explainSyntax(text, fault, lineCounter));
  const value = document.toJS();
  if (value === null) throw new Error('It is empty. For a program without rewards, write {}.');
  const isOutputOfShow = typeof value === 'object' && 'rules' in value && 'updatedAt' in value;
  return parseProgramRules(isOutputOfShow ? value.rules : value);
}

const READ_CURES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'It is a folder. Give a file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'It is not UTF-8 text. Save it as UTF-8.',
};

/** `-` is standard input. */
export async function readRules(path: string): Promise<ProgramRules> {
  try {
    // The parser does not end a line at a bare CR, so a comment would swallow the rules after it.
    return parseRules((await readText(path)).replace(/\r\n?/g, '\n'));
  } catch (error) {
    const reason = READ_CURES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Error(`${path === '-' ? 'standard input' : path}: ${reason}`);
  }
}

export function formatRules({ id, version, updatedAt, rules }: ProgramInfo): string {
  // Quotes keep dates and times as text for YAML 1.1 tools too.
  const text = stringify(rules, { compat: 'yaml-1.1' });
  return `# ${id}, version ${version}, updated ${updatedAt}\n${text.trimEnd()}`;
}
