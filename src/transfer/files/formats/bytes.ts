// Opens a file or a stream for import, and turns its bytes into UTF-8, which is what the parsers read.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { invalid, messageOf, quote } from '../../../plumbing/errors.js';
import type { FileInput } from '../../api.js';

/** A parser holds all the rows of a chunk at once, so larger chunks are split. */
const CHUNK_BYTES = 64 * 1024;
const START_BYTES = 256 * 1024;

export interface Bytes {
  /** The first bytes of the file, from which its format is worked out. */
  start: Buffer;
  /** Whether `start` is the whole file. */
  isWhole: boolean;
  rest: AsyncIterable<Uint8Array>;
}

export async function* allOf({ start, rest }: Bytes): AsyncGenerator<Uint8Array> {
  yield start;
  yield* rest;
}

/**
 * Other decoders map some rare characters of GBK and Big5 differently from Node's. With one of them, a file that is imported
 * again would name other users, and open their balances a second time.
 */
function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw invalid(`--encoding ${quote(encoding)} is unknown. Give one such as utf-8, gbk, big5 or windows-1252.`);
  }
}

export function inUtf8({ start, isWhole, rest }: Bytes, given: string | undefined): Bytes {
  const encoding = given ?? getBOMEncoding(start) ?? 'UTF-8';
  const decoder = decoderFor(encoding);
  /** A call without a chunk ends the text. */
  function convert(chunk?: Uint8Array): Buffer {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw invalid(
        `Nothing was imported, because the file is not ${encoding} text. Name its encoding with --encoding, such as gbk, big5, windows-1252 or utf-16le.`,
      );
    }
  }
  async function* converted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of rest) yield convert(chunk);
    yield convert();
  }
  return { start: convert(start), isWhole, rest: converted() };
}

function streamOf(input: FileInput): AsyncIterable<Uint8Array> {
  if (typeof input !== 'string') return input;
  const file = createReadStream(input);
  // The callback has nothing to do, since a failure reaches whoever reads the last stream.
  return /\.gz$/i.test(input) ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
}

async function* chunksOf(input: FileInput): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of streamOf(input)) {
      const bytes = Buffer.from(chunk);
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
    }
  } catch (error) {
    const name = typeof input === 'string' ? input : 'the input';
    throw invalid(`Cannot read ${name}: ${messageOf(error)}. Nothing was imported. Check the path and the file.`);
  }
}

/** Runs `work` on the input's bytes, and closes the input afterwards. It is read only once, so it can be a pipe. */
export async function withBytes<Result>(input: FileInput, work: (bytes: Bytes) => Promise<Result>): Promise<Result> {
  const chunks = chunksOf(input);
  try {
    const first: Uint8Array[] = [];
    let size = 0;
    while (size < START_BYTES) {
      const { done, value } = await chunks.next();
      if (done) break;
      first.push(value);
      size += value.length;
    }
    return await work({ start: Buffer.concat(first), isWhole: size < START_BYTES, rest: chunks });
  } finally {
    await chunks.return(undefined);
  }
}
