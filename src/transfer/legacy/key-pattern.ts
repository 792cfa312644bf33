// A pattern such as sign:{user}:{yyyy}{mm}. Other braces are plain text, as in a Cluster's hash tag.
import { invalid, quote } from '../../plumbing/errors.js';
import { fullYear } from '../written-dates.js';

export interface KeyParts {
  user: string;
  year: number;
  month: number;
  day: number;
}

export interface KeyPattern {
  /** For SCAN. It matches more keys than `read` does. */
  glob: string;
  /** In alphabetical order, such as `month user year`. */
  parts: string;
  /** Parts that the pattern lacks are '' or NaN. */
  read(key: string): KeyParts | null;
}

const PLACEHOLDERS: Record<string, [part: keyof KeyParts, form: string]> = {
  user: ['user', '.+'],
  yyyy: ['year', '\\d{4}'],
  yy: ['year', '\\d\\d'],
  mm: ['month', '\\d\\d'],
  m: ['month', '\\d\\d?'],
  dd: ['day', '\\d\\d'],
  d: ['day', '\\d\\d?'],
};
const PLACEHOLDER_OR_CHARACTER = /\{(user|yyyy|yy|mm|m|dd|d)\}|./gis;
/** Two parts of varying length with only digits between them, as in {m}{d}. */
const AMBIGUOUS_PARTS = /\{(?:user|m|d)\}(?:\d|\{(?:yyyy|yy|mm|dd)\})*\{(?:user|m|d)\}/i;

export function compileKeyPattern(pattern: string): KeyPattern {
  if (AMBIGUOUS_PARTS.test(pattern))
    throw invalid(`--key ${quote(pattern)} does not show where one part ends and the next begins. Use {mm} and {dd}.`);
  const parts: string[] = [];
  let glob = '';
  const source = pattern.replace(PLACEHOLDER_OR_CHARACTER, (text, name?: string) => {
    const [part, form] = PLACEHOLDERS[name?.toLowerCase() ?? ''] ?? [];
    if (part) parts.push(part);
    glob += part ? '*' : text.replace(/[*?[\]\\]/, '\\$&');
    return part ? `(${form})` : text.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  });
  const expression = new RegExp(`^${source}$`, 's');
  return {
    glob: glob.replace(/(?<!\\)\*{2,}/g, '*'),
    parts: parts.toSorted().join(' '),
    read(key) {
      const found = expression.exec(key)?.slice(1);
      if (!found) return null;
      const [user = '', year, month, day] = ['user', 'year', 'month', 'day'].map((part) => found[parts.indexOf(part)]);
      const wholeYear = year?.length === 2 ? fullYear(+year) : Number(year);
      return { user, year: wholeYear, month: Number(month), day: Number(day) };
    },
  };
}
