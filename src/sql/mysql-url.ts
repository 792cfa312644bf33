// Turns a MySQL URL into the driver's options. Each language's client spells TLS in its own way, and people paste the URL
// that they have. The driver ignores what it does not know, which would send the password in the clear.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect, isIP, type Socket } from 'node:net';
import type { ConnectionOptions, SslOptions } from 'mysql2';
import { invalid, quote } from '../plumbing/errors.js';

/**
 * The modes of TLS, weakest first. Where a URL asks for several, the strongest holds.
 * `VERIFY` asks for a check and does not say which, so
 * it checks the host too, unless the URL also names `VERIFY_CA`.
 */
const MODES = ['DISABLED', 'PREFERRED', 'REQUIRED', 'VERIFY', 'VERIFY_CA', 'VERIFY_IDENTITY'] as const;
type Mode = (typeof MODES)[number];
/** What each value of an option asks for; null if it asks for nothing. */
type Meanings = Record<string, Mode | null>;

function flag(on: Mode | null, off: Mode | null): Meanings {
  return { true: on, 1: on, yes: on, on, false: off, 0: off, no: off, off };
}

/** Names and values are compared in lower case, without `-` and `_`. */
const MODE_OPTIONS: Record<string, Meanings> = {
  sslmode: {
    disabled: 'DISABLED',
    disable: 'DISABLED',
    none: 'DISABLED',
    preferred: 'PREFERRED',
    prefer: 'PREFERRED',
    required: 'REQUIRED',
    require: 'REQUIRED',
    trust: 'REQUIRED',
    verifyca: 'VERIFY_CA',
    verifyidentity: 'VERIFY_IDENTITY',
    verifyfull: 'VERIFY_IDENTITY',
  },
  ssl: { ...flag('VERIFY_IDENTITY', 'DISABLED'), '': null, null: null },
  tls: { ...flag('VERIFY_IDENTITY', 'DISABLED'), skipverify: 'REQUIRED', preferred: 'PREFERRED' },
  usessl: flag('REQUIRED', 'DISABLED'),
  requiressl: flag('REQUIRED', null),
  ssldisabled: flag('DISABLED', null),
  sslaccept: { strict: 'VERIFY_IDENTITY', acceptinvalidcerts: 'REQUIRED' },
  verifyservercertificate: flag('VERIFY', null),
  trustservercertificate: flag(null, 'VERIFY'),
  sslverifycert: flag('VERIFY', null),
  sslverifyidentity: flag('VERIFY_IDENTITY', null),
  sslverifyservercert: flag('VERIFY_IDENTITY', null),
};
const FILE_OPTIONS: Record<string, 'ca' | 'cert' | 'key'> = {
  sslca: 'ca',
  sslrootcert: 'ca',
  sslcert: 'cert',
  sslkey: 'key',
};
/** What the driver reads of `ssl={…}`. */
const DRIVER_FIELDS = [
  'ca',
  'cert',
  'key',
  'passphrase',
  'pfx',
  'crl',
  'ciphers',
  'ecdhCurve',
  'sigalgs',
  'secureOptions',
  'minVersion',
  'maxVersion',
  'rejectUnauthorized',
  'verifyIdentity',
];
/** The one set of certificates that the driver knows by name. */
const DRIVER_PROFILE = 'Amazon RDS';
/**
 * The driver's options that only say how to reach the server and sign in. The others change what a query gives, such as
 * `bigNumberStrings`, `typeCast` and `charset`, or undo a connection's settings, as `resetOnRelease` does.
 */
const CONNECTION_OPTIONS = [
  'socketPath',
  'localAddress',
  'compress',
  'connectAttributes',
  'enableKeepAlive',
  'keepAliveInitialDelay',
  'maxIdle',
  'idleTimeout',
  'gracefulEnd',
  'disableEval',
  'password1',
  'password2',
  'password3',
  'passwordSha1',
  'insecureAuth',
  'enableCleartextPlugin',
  'allowPublicKeyRetrieval',
  'serverPublicKey',
];
const ABOUT_SECURITY = /ssl|tls|cert|trust|keystore|encrypt|(?<!in)secur|verify|cipher|unauthorized|^ca$/;
const CURE = `Use ssl-mode=${MODES.filter((mode) => mode !== 'VERIFY').join(', ')}, with the files ssl-ca, ssl-cert and ssl-key. See docs/connecting.md.`;

interface MysqlTarget {
  options: ConnectionOptions;
  /** What to use instead if the server has no TLS. Null unless the URL allows that. */
  withoutTls: ConnectionOptions | null;
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[-_]/g, '');
}

function own<Value>(table: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** Values stay out of the messages, since one can be a key or its passphrase. */
function refuse(name: string, problem: string): never {
  throw invalid(`The MySQL URL's option ${quote(name)} ${problem}. ${CURE}`);
}

function readPem(name: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    return refuse(name, `names a file that cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}

function parseDriverFields(json: string): SslOptions {
  let fields: SslOptions;
  try {
    fields = JSON.parse(json);
  } catch {
    return refuse('ssl', 'is not valid JSON');
  }
  const unknown = Object.keys(fields).find((field) => !DRIVER_FIELDS.includes(field));
  return unknown === undefined ? fields : refuse('ssl', `has the field ${quote(unknown)}, which Daybit does not know`);
}

function readDriverProfile(): SslOptions {
  return createRequire(import.meta.url)('mysql2').ConnectionConfig.getSSLProfile(DRIVER_PROFILE);
}

/** The mode is null if the URL asks for none. */
function readTls({ searchParams }: URL): { mode: Mode | null; fields: SslOptions } {
  const modes: (Mode | null)[] = [];
  const fields: SslOptions = {};
  for (const [name, value] of searchParams) {
    const meanings = own(MODE_OPTIONS, plain(name));
    const file = own(FILE_OPTIONS, plain(name));
    if (name === 'ssl' && (value === DRIVER_PROFILE || value.trimStart().startsWith('{'))) {
      const given = value === DRIVER_PROFILE ? readDriverProfile() : parseDriverFields(value);
      Object.assign(fields, given);
      const checked = given.verifyIdentity ? 'VERIFY_IDENTITY' : 'VERIFY';
      modes.push(given.rejectUnauthorized === false ? 'REQUIRED' : checked);
    } else if (meanings) {
      const mode = own(meanings, plain(value));
      modes.push(mode === undefined ? refuse(name, 'has a value that Daybit does not know') : mode);
    } else if (file) {
      fields[file] = readPem(name, value);
      modes.push(file === 'ca' ? 'VERIFY' : 'REQUIRED');
    } else if (ABOUT_SECURITY.test(plain(name))) {
      refuse(name, 'is not one that Daybit knows, and to ignore it could be unsafe');
    }
  }

  const mode = MODES.findLast((one) => modes.includes(one)) ?? null;
  if (mode !== 'DISABLED' && modes.includes('DISABLED'))
    throw invalid(`The MySQL URL turns TLS both on and off. ${CURE}`);
  if (!fields.cert !== !fields.key) refuse('ssl-cert', "is the client's certificate, and goes together with ssl-key");
  return { mode, fields };
}

/** The driver tells Node no host when that is an IP address, and Node then checks the certificate against "localhost". */
function socketKnownAs(address: string, port: number): Socket {
  return Object.assign(connect({ host: address, port, noDelay: true, keepAlive: true }), { _host: address });
}

export function parseMysqlUrl(address: string): MysqlTarget {
  const url = new URL(address);
  const { mode, fields } = readTls(url);
  url.search = String(new URLSearchParams([...url.searchParams].filter(([name]) => CONNECTION_OPTIONS.includes(name))));
  const uri = url.href;
  if (mode === null || mode === 'DISABLED') return { options: { uri }, withoutTls: null };

  const verifyIdentity = mode === 'VERIFY' || mode === 'VERIFY_IDENTITY';
  const ssl = { ...fields, verifyIdentity, rejectUnauthorized: verifyIdentity || mode === 'VERIFY_CA' };
  const options: ConnectionOptions = { uri, ssl };
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (verifyIdentity && isIP(host) && !url.searchParams.has('socketPath'))
    options.stream = () => socketKnownAs(host, Number(url.port || 3306));
  return { options, withoutTls: mode === 'PREFERRED' ? { uri } : null };
}

export function lacksTls(error: unknown): boolean {
  return (error as { code?: string }).code === 'HANDSHAKE_NO_SSL_SUPPORT';
}
