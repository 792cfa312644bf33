// What Daybit reads of a PostgreSQL URL before it goes to the driver.
import { invalid, quote } from '../plumbing/errors.js';

/** The options with which the driver decides on TLS. */
const DRIVER_OPTIONS = ['ssl', 'sslmode', 'sslcert', 'sslkey', 'sslrootcert', 'sslnegotiation'];
/** The server cuts a longer name short. */
const NAME_BYTES = 63;

/** Refuses a URL that asks for TLS only in words that the driver ignores, which would send the password in the clear. */
export function parsePostgresUrl(address: string): { connectionString: string; schema: string | null } {
  const { searchParams } = new URL(address);
  const [ignored] =
    [...searchParams].find(([name, value]) => /ssl|tls/i.test(name) && !/^(false|0|disabled?|)$/i.test(value)) ?? [];
  if (ignored !== undefined && !DRIVER_OPTIONS.some((name) => searchParams.has(name))) {
    throw invalid(
      `The PostgreSQL URL's option ${quote(ignored)} does not turn TLS on. Use sslmode=verify-full. See docs/connecting.md.`,
    );
  }
  const schema = searchParams.get('schema') || null;
  if (schema !== null && (Buffer.byteLength(schema) > NAME_BYTES || /\p{Cc}/u.test(schema)))
    throw invalid(`The PostgreSQL URL's schema must have at most ${NAME_BYTES} bytes, and no control characters.`);
  // With `uselibpqcompat`, the driver would take these two for `verify-ca`, and accept a certificate for any host.
  const namesAuthority = searchParams.get('sslmode') === 'require' && searchParams.has('sslrootcert');
  const connectionString = namesAuthority ? address.replace(/([?&]sslmode=)require\b/, '$1verify-full') : address;
  return { connectionString, schema };
}
