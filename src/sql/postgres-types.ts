// Reads PostgreSQL's values. The driver's own parsers are shared by the whole process, and applications replace them.

function bytesOf(text: string): Buffer {
  if (text.startsWith('\\x')) return Buffer.from(text.slice(2), 'hex');
  // Under `bytea_output = escape`, a backslash is doubled, and a byte that cannot be printed is written in octal.
  const characters = text.replace(/\\(\\|[0-7]{3})/g, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(Number.parseInt(code, 8)),
  );
  return Buffer.from(characters, 'latin1');
}

/** By the type's number in `pg_type`, which is the same on every server. */
const PARSERS: Record<number, (text: string) => unknown> = {
  16: (text) => text === 't',
  17: bytesOf,
  // bigint, smallint, integer, oid, real and double precision.
  20: Number,
  21: Number,
  23: Number,
  26: Number,
  700: Number,
  701: Number,
};

/** For the driver's option `types`. Any other type, such as `numeric` or a time, stays text. */
export const types = { getTypeParser: (type: number): ((text: string) => unknown) => PARSERS[type] ?? String };
