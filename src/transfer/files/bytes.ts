// Opens a file or a stream for import, and gives its bytes as UTF-8, which is what the CSV parser reads.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { type DaybitError, invalid, messageOf, quote } from '../../plumbing/errors.js';
import type { FileInput } from '../api.js';

const HEAD_BYTES = 64 * 1024;
/** Workbooks begin as a ZIP archive (.xlsx, .ods, .numbers) or an OLE file (.xls). */
const WORKBOOK = /^(504b0304|d0cf11e0)/;
/** The encoding that a byte-order mark stands for, by its first two bytes. `TextDecoder` does not choose by itself. */
const BYTE_ORDER_MARKS: Record<string, string> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

export interface Bytes {
  /** The start of the file, from which its format is worked out. `all` gives these bytes again. */
  head: Buffer;
  /** Whether `head` is the whole file. */
  isWhole: boolean;
  all: AsyncIterable<Uint8Array>;
}

export function notText(encoding: string | undefined, where = ''): DaybitError {
  return invalid(
    `Nothing was imported, because the file is not ${encoding ?? 'UTF-8'} text${where}. Name its encoding with --encoding, such as gbk, big5, windows-1252 or utf-16le.`,
  );
}

function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw invalid(`--encoding ${quote(encoding)} is unknown. Give one such as utf-8, gbk, big5 or windows-1252.`);
  }
}

function streamOf(input: FileInput): AsyncIterable<Uint8Array> {
  if (typeof input !== 'string') return input;
  const file = createReadStream(input);
  // A failure reaches whoever reads the last stream.
  return /\.gz$/i.test(input) ? pipeline(file, createGunzip({ chunkSize: HEAD_BYTES }), () => {}) : file;
}

async function* chunksOf(input: FileInput): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of streamOf(input)) yield Buffer.from(chunk);
  } catch (error) {
    const name = typeof input === 'string' ? input : 'the input';
    throw invalid(`Cannot read ${name}: ${messageOf(error)}. Nothing was imported. Check the path and the file.`);
  }
}

/**
 * Gives a function that turns each chunk into UTF-8; a call without a chunk ends the text. With no encoding, the bytes
 * are taken to be UTF-8 already.
 */
function transcoder(encoding: string | undefined): (chunk?: Uint8Array) => Buffer {
  if (encoding === undefined) return (chunk) => Buffer.from(chunk ?? []);
  const decoder = decoderFor(encoding);
  return (chunk) => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw notText(encoding);
    }
  };
}

function refuseArchives(start: Buffer): void {
  const signature = start.toString('hex', 0, 4);
  if (WORKBOOK.test(signature))
    throw invalid(
      'This is a workbook (such as .xlsx) or a ZIP archive. Save the sheet as CSV (UTF-8), and import that.',
    );
  if (signature.startsWith('1f8b'))
    throw invalid('This is compressed with gzip. Give it by a path that ends in .gz, or pipe it through gunzip.');
}

/** Runs `work` on the input's bytes, and closes the input afterwards. It is read only once, so it can be a pipe. */
export async function withBytes<Result>(
  input: FileInput,
  encoding: string | undefined,
  work: (bytes: Bytes) => Promise<Result>,
): Promise<Result> {
  if (typeof input !== 'string' && typeof input?.[Symbol.asyncIterator] !== 'function')
    throw invalid('input must be a path, or a stream of bytes.');
  const chunks = chunksOf(input);
  try {
    const first: Uint8Array[] = [];
    let [size, isWhole] = [0, false];
    while (size < HEAD_BYTES && !isWhole) {
      const next = await chunks.next();
      if (next.done) isWhole = true;
      else size += (first[first.push(next.value) - 1] as Uint8Array).length;
    }
    const start = Buffer.concat(first);
    refuseArchives(start);
    const toUtf8 = transcoder(encoding ?? BYTE_ORDER_MARKS[start.toString('hex', 0, 2)]);
    const head = toUtf8(start);
    async function* all(): AsyncGenerator<Uint8Array> {
      yield head;
      for await (const chunk of chunks) yield toUtf8(chunk);
      yield toUtf8();
    }
    return await work({
      head: head.subarray(0, 4 * HEAD_BYTES),
      isWhole: isWhole && head.length <= 4 * HEAD_BYTES,
      all: all(),
    });
  } finally {
    await chunks.return(undefined);
  }
}
