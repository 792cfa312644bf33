// The text in cells, and the table in which a workbook keeps each text once.
import { limits } from '../../../../plumbing/limits.js';
import { type Archive, unreadable, type XmlReader } from './archive.js';

/** Gathers one cell's text, which may come in several runs, each in a font of its own. */
export class CellText implements XmlReader {
  #text = '';
  #isInText = false;
  /** A reading aid for Japanese, which is no part of the text. */
  #isInPhonetics = false;

  open(name: string): void {
    if (name === 'rPh') this.#isInPhonetics = true;
    this.#isInText = (name === 't' || name === 'v') && !this.#isInPhonetics;
  }

  text(text: string): void {
    if (!this.#isInText) return;
    this.#text += text;
    if (this.#text.length > limits.importRowBytes) throw unreadable('a cell is longer than 1 MiB');
  }

  close(name: string): void {
    if (name === 'rPh') this.#isInPhonetics = false;
    this.#isInText = false;
  }

  take(): string {
    const text = this.#text;
    this.#text = '';
    // A character that XML cannot carry is written as _x000D_.
    return text.includes('_x')
      ? text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
      : text;
  }
}

export type SharedTexts = (index: number) => string | undefined;

/** The texts are kept as bytes, end to end: a million strings would take several times the memory. */
export async function readSharedTexts(archive: Archive, path: string): Promise<SharedTexts> {
  // The system gives memory only to the pages that are written.
  const bytes = Buffer.allocUnsafeSlow(archive.sizeOf(path, limits.workbookTextBytes));
  const ends = new Uint32Array(Math.ceil(bytes.length / '<si/>'.length) + 1);
  let count = 0;
  const text = new CellText();
  const reader: XmlReader = {
    open: (name) => text.open(name),
    text: (piece) => text.text(piece),
    close(name) {
      text.close(name);
      if (name !== 'si') return;
      const start = ends[count++] as number;
      ends[count] = start + bytes.write(text.take(), start);
    },
  };
  await archive.read(path, reader, limits.workbookTextBytes);
  return (index) => (index >= 0 && index < count ? bytes.toString('utf8', ends[index], ends[index + 1]) : undefined);
}
