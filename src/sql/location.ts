// A text that says where a database is. Only that tells it from a copy of it, which has the same contents. All ways of
// writing one address give the same text.
import { realpathSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { engineOf } from './open.js';

const DEFAULT_PORTS = { mysql: '3306', postgres: '5432' };
/** A loopback address, or the path of a socket. */
const THIS_MACHINE = /^(localhost|127\.[\d.]+|\[::1\]|\/.*)$/;

/** Set by Kubernetes, Amazon ECS, Cloud Run and Heroku. Docker is known by its host names: twelve hex digits. */
const CONTAINER_VARIABLES = ['KUBERNETES_SERVICE_HOST', 'ECS_CONTAINER_METADATA_URI_V4', 'K_SERVICE', 'DYNO'];

/** Null in a container, which is given another name with each deployment. */
function machineName(): string | null {
  const name = hostname().toLowerCase();
  return CONTAINER_VARIABLES.some((variable) => process.env[variable]) || /^[\da-f]{12}$/.test(name) ? null : name;
}

/** What stays the same about a folder when it is mounted in the next container, and differs for a copy of it. */
function volumeOf(folder: string): string {
  const { ino, birthtimeMs } = statSync(folder, { bigint: true });
  return `volume ${ino}-${birthtimeMs}`;
}

function locationOfServer(engine: keyof typeof DEFAULT_PORTS, url: URL): string {
  const option = (name: string): string | null => url.searchParams.get(name);
  const environment = engine === 'postgres' ? process.env : {};
  const host = decodeURIComponent(
    option('socketPath') || option('host') || url.hostname || environment.PGHOST || 'localhost',
  ).toLowerCase();
  const port = option('port') || url.port || environment.PGPORT || DEFAULT_PORTS[engine];
  const name = url.pathname.slice(1) || environment.PGDATABASE || url.username;
  const schema = option('schema') ?? /search_path=(\S+)/.exec(option('options') ?? '')?.[1] ?? 'public';
  const isLocal = THIS_MACHINE.test(host);
  const machine = isLocal && machineName();
  return [
    `${engine}://${isLocal ? 'localhost' : host}:${port}/${name}`,
    host.startsWith('/') && `at the socket ${host}`,
    schema !== 'public' && `in the schema ${schema}`,
    // Supabase's projects share a pooler's address, and differ in the end of the user's name.
    host.endsWith('.pooler.supabase.com') && `of ${url.username.split('.').at(-1)}`,
    machine && `on ${machine}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** It holds no password. A SQLite file must exist. */
export function locationOf(address: string): string {
  const engine = engineOf(address);
  if (engine !== 'sqlite') return locationOfServer(engine, new URL(address));
  // The driver trims the path too.
  const path = address.trim();
  if (path === ':memory:' || path === '') return ':memory:';
  const file = realpathSync.native(path);
  return `${file} on ${machineName() ?? volumeOf(dirname(file))}`;
}
