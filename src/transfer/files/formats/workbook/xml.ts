// The XML of a workbook's parts. Sheets and the table of shared texts write a cell's text in the same way.
import sax from 'sax';
import { limits } from '../../../../plumbing/limits.js';

export type Attributes = Record<string, string | undefined>;

/** Is told of a part's elements, whose names come without their namespace's prefix. */
export interface XmlReader {
  open?(name: string, attributes: Attributes): void;
  close?(name: string): void;
  /** At the end of a cell or of a shared text. Its runs, each in a font of its own, are joined. */
  cell?(text: string): void;
}

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';
const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A character that XML cannot carry is written as _x000D_. */
function unescaped(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

export function xmlParser(reader: XmlReader): sax.SAXParser {
  const parser = sax.parser(true);
  let text = '';
  let isInText = false;
  /** A reading aid for Japanese, which is no part of the text. */
  let isInPhonetics = false;
  parser.onopentag = (tag) => {
    const name = localName(tag.name);
    if (name === 'rPh') isInPhonetics = true;
    isInText = (name === 't' || name === 'v') && !isInPhonetics;
    reader.open?.(name, tag.attributes as Attributes);
  };
  parser.ontext = (piece) => {
    if (isInText) text += piece;
    if (text.length > limits.importRowBytes) throw new Error('a cell is longer than 1 MiB');
  };
  parser.oncdata = parser.ontext;
  parser.onclosetag = (fullName) => {
    const name = localName(fullName);
    if (name === 'rPh') isInPhonetics = false;
    isInText = false;
    if (name !== 'c' && name !== 'si') return reader.close?.(name);
    reader.cell?.(text.includes('_x') ? unescaped(text) : text);
    text = '';
  };
  parser.onerror = (error) => {
    throw error;
  };
  return parser;
}
