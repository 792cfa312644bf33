import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type DaybitError, invalid, messageOf, quote } from '../../core/errors.js';
import type { FileInput } from '../api.js';

const HEAD_BYTES = 64 * 1024;
/** Workbooks begin as a ZIP archive (.xlsx, .ods, .numbers) or an OLE file (.xls). */
const WORKBOOK = /^(504b0304|d0cf11e0)/;

export interface Bytes {
  /** The start, which `all` gives again. */
  head: Buffer;
  isWhole: boolean;
  all: AsyncIterable<Uint8Array>;
  close(): Promise<void>;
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

async function* chunksOf(input: FileInput, encoding: string | undefined): AsyncGenerator<Uint8Array> {
  let decoder = encoding === undefined ? undefined : decoderFor(encoding);
  let isFirst = true;
  try {
    for await (const chunk of streamOf(input)) {
      const marked = isFirst && getBOMEncoding(Buffer.from(chunk));
      if (marked) decoder ??= decoderFor(marked);
      isFirst = false;
      yield Buffer.from(decoder?.decode(chunk, { stream: true }) ?? chunk);
    }
    decoder?.decode();
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw notText(encoding ?? decoder?.encoding.toUpperCase());
    const name = typeof input === 'string' ? input : 'the input';
    throw invalid(`Cannot read ${name}: ${messageOf(error)}. Nothing was imported. Check the path and the file.`);
  }
}

/** With `encoding` or a byte-order mark, the bytes are given as UTF-8. The input is read only once. */
export async function openBytes(input: FileInput, encoding: string | undefined): Promise<Bytes> {
  if (typeof input !== 'string' && typeof input?.[Symbol.asyncIterator] !== 'function')
    throw invalid('input must be a path, or a stream of bytes.');
  const chunks = chunksOf(input, encoding);
  const close = async (): Promise<void> => void (await chunks.return(undefined));
  const first: Uint8Array[] = [];
  let [size, isWhole] = [0, false];
  while (size < HEAD_BYTES && !isWhole) {
    const next = await chunks.next();
    if (next.done) isWhole = true;
    else size += (first[first.push(next.value) - 1] as Uint8Array).length;
  }
  const head = Buffer.concat(first);
  const signature = head.toString('hex', 0, 4);
  if (WORKBOOK.test(signature) || signature.startsWith('1f8b')) {
    await close();
    throw invalid(
      WORKBOOK.test(signature)
        ? 'This is a workbook (such as .xlsx) or a ZIP archive. Save the sheet as CSV (UTF-8), and import that.'
        : 'This is compressed with gzip. Give it by a path that ends in .gz, or pipe it through gunzip.',
    );
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* chunks;
  }
  return { head: head.subarray(0, 4 * HEAD_BYTES), isWhole: isWhole && size <= 4 * HEAD_BYTES, all: all(), close };
}
