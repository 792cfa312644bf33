// A workbook is a ZIP archive of XML parts. Its directory is at its end, so the input is first copied to a file.
import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { sum } from '../../../../plumbing/collections.js';
import { DaybitError, invalid, messageOf, printable } from '../../../../plumbing/errors.js';
import { limits } from '../../../../plumbing/limits.js';
import type { TemporaryFile } from '../../../temporary-file.js';
import { type XmlReader, xmlParser } from './xml.js';

export function unreadable(cause: string): DaybitError {
  return invalid(
    `Nothing was imported, because this is a damaged workbook, or a ZIP archive of another kind: ${printable(cause.slice(0, 200))}. Save the sheet again as .xlsx, or as CSV.`,
  );
}

function tooLarge(what: string, limitBytes: number): DaybitError {
  return invalid(
    `Nothing was imported, because ${what} unpacks to more than the limit of ${limitBytes / 2 ** 20} MiB. Save the sheet as CSV, which has no limit.`,
  );
}

function explain(error: unknown): DaybitError {
  return error instanceof DaybitError ? error : unreadable(messageOf(error).split('\n')[0] as string);
}

export class Archive {
  readonly #zip: ZipFile;
  /** By path, in lower case. */
  readonly #entries: Map<string, Entry>;

  constructor(zip: ZipFile, entries: Entry[]) {
    this.#zip = zip;
    this.#entries = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  }

  /** The size that a part states can be trusted, since yauzl fails a part that turns out to be larger. */
  entryAt(path: string, limitBytes: number): Entry {
    const entry = this.#entries.get(path.toLowerCase());
    if (!entry) throw unreadable(`it has no ${path}`);
    if (entry.uncompressedSize > limitBytes) throw tooLarge(`the workbook's ${printable(path)}`, limitBytes);
    return entry;
  }

  /** Hands a part to `reader`, and pauses after each chunk to give that chunk's size. */
  async *stream(path: string, reader: XmlReader, limitBytes: number): AsyncGenerator<number> {
    const entry = this.entryAt(path, limitBytes);
    const parser = xmlParser(reader);
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let checksum = 0;
    try {
      for await (const chunk of await this.#zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        parser.write(decoder.decode(chunk, { stream: true }));
        yield chunk.length;
      }
      parser.close();
    } catch (error) {
      throw explain(error);
    }
    if (checksum !== entry.crc32) throw unreadable(`the checksum of ${path} is wrong`);
  }

  async read(path: string, reader: XmlReader, limitBytes: number = limits.workbookIndexBytes): Promise<void> {
    for await (const _ of this.stream(path, reader, limitBytes));
  }
}

async function archiveIn(file: TemporaryFile): Promise<Archive> {
  // The archive is never closed, since that would close the descriptor, which the file does itself.
  const zip = await yauzl.fromFdPromise(file.descriptor, { autoClose: false });
  if (zip.entryCount > limits.workbookParts) throw unreadable(`it has more than ${limits.workbookParts} parts`);
  const entries: Entry[] = await Readable.from(zip.eachEntry()).toArray();
  const unpackedBytes = sum(entries.map((entry) => entry.uncompressedSize));
  if (unpackedBytes > limits.workbookBytes) throw tooLarge('the workbook', limits.workbookBytes);
  return new Archive(zip, entries);
}

export async function openArchive(chunks: AsyncIterable<Uint8Array>, file: TemporaryFile): Promise<Archive> {
  for await (const chunk of chunks) {
    if (file.size + chunk.length > limits.workbookBytes) throw tooLarge('the workbook', limits.workbookBytes);
    file.append(chunk);
  }
  return archiveIn(file).catch((error) => Promise.reject(explain(error)));
}
