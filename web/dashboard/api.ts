// The operator's key, and calls made with it.
import { ApiError, type Call, send } from '../shared/http.js';
import { redraw } from './redraw.js';

const STORED_KEY = 'daybit.key';

/** The state of a sign-in by a link that holds the key. */
export let keyInLink: { isChecking?: boolean; error?: Error } = {};

/** Why the server has ended the session, if it has. */
export let signedOutBy: ApiError | undefined;

export function storedKey(): string | null {
  return sessionStorage.getItem(STORED_KEY) ?? localStorage.getItem(STORED_KEY);
}

/** A key is stored only once the server has accepted it, so a bad one never replaces a good one. */
export async function signIn(key: string, remember: boolean): Promise<void> {
  const refused = new ApiError(401, 'unauthorized', 'The dashboard takes an API key.');
  // A header can hold only printable ASCII.
  if (!/^[ -~]+$/.test(key)) throw refused;
  const { body } = await send<{ role?: string }>(new URL('v1/me', location.href), key);
  if (!body.role) throw refused;
  (remember ? localStorage : sessionStorage).setItem(STORED_KEY, key);
  [keyInLink, signedOutBy] = [{}, undefined];
  redraw();
}

/** A link may sign in with #key=…, which no server sees. It leaves the address bar at once. */
export async function takeKeyFromUrl(): Promise<void> {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  keyInLink = { isChecking: key !== null };
  if (key === null) return;
  history.replaceState(null, '', '#/');
  keyInLink = await signIn(key, false).then(
    () => ({}),
    (error: Error) => ({ error }),
  );
  redraw();
}

function forget(isMeant: (key: string | null) => boolean): void {
  for (const storage of [sessionStorage, localStorage])
    if (isMeant(storage.getItem(STORED_KEY))) storage.removeItem(STORED_KEY);
  keyInLink = {};
  redraw();
}

export function signOut(): void {
  forget(() => true);
}

export async function api<Body>(route: string, call?: Call): Promise<Body> {
  const key = storedKey();
  try {
    return (await send<Body>(new URL(`v1/${route}`, location.href), key ?? '', call)).body;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) {
      // A late answer about a key that is no longer in use says nothing about this session.
      if (key !== null && key === storedKey()) signedOutBy = error;
      forget((stored) => stored === key);
    }
    throw error;
  }
}

/** Gives `fallback` if the read is forbidden, as a read of what all programs share is for a key that is limited to some. */
export function unlessForbidden<Body, Fallback>(reading: Promise<Body>, fallback: Fallback): Promise<Body | Fallback> {
  return reading.catch((error: unknown) => {
    if (error instanceof ApiError && error.status === 403) return fallback;
    throw error;
  });
}

/** Follows `nextCursor` to the end, or for `most` pages. */
export async function* pagesOf<Page extends { nextCursor: string | null }>(
  read: (cursor: string | undefined) => Promise<Page>,
  most = Infinity,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  for (let count = 0; count < most; count++) {
    const page = await read(cursor);
    yield page;
    if (page.nextCursor === null) return;
    cursor = page.nextCursor;
  }
}
