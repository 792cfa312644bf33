// Opens a file or a stream for import, and turns its bytes into UTF-8, which is what the parsers read.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { type DaybitError, invalid, messageOf, quote } from '../../../plumbing/errors.js';
import type { FileInput } from '../../api.js';

const HEAD_BYTES = 64 * 1024;
/** The encoding that a byte-order mark stands for, by its first two bytes. `TextDecoder` does not choose by itself. */
const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export interface Bytes {
  /** The start of the file, from which its format is worked out. */
  head: Buffer;
  /** Whether `head` is the whole file. */
  isWhole: boolean;
  rest: AsyncIterable<Uint8Array>;
}

export async function* allOf({ head, rest }: Bytes): AsyncGenerator<Uint8Array> {
  yield head;
  yield* rest;
}

function notText(encoding = 'UTF-8'): DaybitError {
  return invalid(
    `Nothing was imported, because the file is not ${encoding} text. Name its encoding with --encoding, such as gbk, big5, windows-1252 or utf-16le.`,
  );
}

function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw invalid(`--encoding ${quote(encoding)} is unknown. Give one such as utf-8, gbk, big5 or windows-1252.`);
  }
}

export function inUtf8({ head, isWhole, rest }: Bytes, given: string | undefined): Bytes {
  const encoding = given ?? BYTE_ORDER_MARKS[head.toString('hex', 0, 2)];
  const decoder = decoderFor(encoding ?? 'utf-8');
  /** A call without a chunk ends the text. */
  function convert(chunk?: Uint8Array): Buffer {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw notText(encoding);
    }
  }
  async function* converted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of rest) yield convert(chunk);
    yield convert();
  }
  return { head: convert(head), isWhole, rest: converted() };
}

function streamOf(input: FileInput): AsyncIterable<Uint8Array> {
  if (typeof input !== 'string') return input;
  const file = createReadStream(input);
  // A failure reaches whoever reads the last stream.
  return /\.gz$/i.test(input) ? pipeline(file, createGunzip({ chunkSize: HEAD_BYTES }), () => {}) : file;
}

/** In pieces of bounded size, since a parser holds all the rows of a piece. */
async function* chunksOf(input: FileInput): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of streamOf(input)) {
      const bytes = Buffer.from(chunk);
      for (let start = 0; start < bytes.length; start += HEAD_BYTES) yield bytes.subarray(start, start + HEAD_BYTES);
    }
  } catch (error) {
    const name = typeof input === 'string' ? input : 'the input';
    throw invalid(`Cannot read ${name}: ${messageOf(error)}. Nothing was imported. Check the path and the file.`);
  }
}

/** Runs `work` on the input's bytes, and closes the input afterwards. It is read only once, so it can be a pipe. */
export async function withBytes<Result>(input: FileInput, work: (bytes: Bytes) => Promise<Result>): Promise<Result> {
  if (typeof input !== 'string' && typeof input?.[Symbol.asyncIterator] !== 'function')
    throw invalid('input must be a path, or a stream of bytes.');
  const chunks = chunksOf(input);
  try {
    const first: Uint8Array[] = [];
    let [size, isWhole] = [0, false];
    while (size < 4 * HEAD_BYTES && !isWhole) {
      const next = await chunks.next();
      if (next.done) isWhole = true;
      else size += (first[first.push(next.value) - 1] as Uint8Array).length;
    }
    return await work({ head: Buffer.concat(first), isWhole, rest: chunks });
  } finally {
    await chunks.return(undefined);
  }
}
