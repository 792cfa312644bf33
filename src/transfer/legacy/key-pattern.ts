// A pattern such as sign:{user}:{yyyy}{mm}. Other braces are plain text, as in a Cluster's hash tag.
import { invalid, quote } from '../../plumbing/errors.js';
import { fullYear } from '../written-dates.js';

export type KeyPart = 'user' | 'year' | 'month' | 'day';

export interface KeyParts {
  user: string;
  year: number;
  month: number;
  day: number;
}

export interface KeyPattern {
  /** For SCAN. It matches more keys than `read` does. */
  glob: string;
  parts: KeyPart[];
  /** Parts that the pattern lacks are '' or NaN. */
  read(key: string): KeyParts | null;
}

const PLACEHOLDERS = {
  user: ['user', '.+'],
  yyyy: ['year', '\\d{4}'],
  yy: ['year', '\\d\\d'],
  mm: ['month', '\\d\\d'],
  m: ['month', '\\d\\d?'],
  dd: ['day', '\\d\\d'],
  d: ['day', '\\d\\d?'],
} as const;
const PLACEHOLDER = /\{(user|yyyy|yy|mm|m|dd|d)\}/i;
/** Two parts of varying length with only digits between them, as in {m}{d}. */
const AMBIGUOUS_PARTS = /\{(?:user|m|d)\}(?:\d|\{(?:yyyy|yy|mm|dd)\})*\{(?:user|m|d)\}/i;

export function compileKeyPattern(pattern: string): KeyPattern {
  if (AMBIGUOUS_PARTS.test(pattern))
    throw invalid(`--key ${quote(pattern)} does not show where one part ends and the next begins. Use {mm} and {dd}.`);
  const parts: KeyPart[] = [];
  let [glob, source] = ['', ''];
  for (const [index, piece] of pattern.split(PLACEHOLDER).entries()) {
    if (index % 2 === 0) {
      glob += piece.replace(/[*?[\]\\]/g, '\\$&');
      source += piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
      continue;
    }
    const [part, form] = PLACEHOLDERS[piece.toLowerCase() as keyof typeof PLACEHOLDERS];
    if (parts.includes(part)) throw invalid(`--key ${quote(pattern)} has the ${part} twice. Give it once.`);
    parts.push(part);
    glob += '*';
    source += `(?<${part}>${form})`;
  }
  const expression = new RegExp(`^${source}$`, 's');
  return {
    glob: glob.replace(/(?<!\\)\*{2,}/g, '*'),
    parts,
    read(key) {
      const found = expression.exec(key)?.groups;
      if (!found) return null;
      const { user = '', year, month, day } = found;
      return {
        user,
        year: year?.length === 2 ? fullYear(+year) : Number(year),
        month: Number(month),
        day: Number(day),
      };
    },
  };
}
