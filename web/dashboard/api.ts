// The operator's key, and calls made with it.
import { ApiError, type Call, type Reply, send } from '../shared/http.js';
import { redraw } from './redraw.js';

const STORED_KEY = 'daybit.key';

export function storedKey(): string | null {
  return sessionStorage.getItem(STORED_KEY) ?? localStorage.getItem(STORED_KEY);
}

/** A link may sign in with #key=…, which no server sees. It leaves the address bar at once. */
export function takeKeyFromUrl(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (!key) return;
  sessionStorage.setItem(STORED_KEY, key);
  history.replaceState(null, '', '#/');
}

export async function signIn(key: string, remember: boolean): Promise<void> {
  const refused = new ApiError(401, 'unauthorized', 'The dashboard takes an API key.');
  // Anything else cannot stand in a header.
  if (!/^[ -~]+$/.test(key)) throw refused;
  const { body } = await send<{ role?: string }>(new URL('v1/me', location.href), key);
  if (!body.role) throw refused;
  (remember ? localStorage : sessionStorage).setItem(STORED_KEY, key);
  redraw();
}

export function signOut(): void {
  sessionStorage.removeItem(STORED_KEY);
  localStorage.removeItem(STORED_KEY);
  redraw();
}

export async function request<Body>(route: string, call?: Call): Promise<Reply<Body>> {
  const key = storedKey();
  try {
    return await send<Body>(new URL(`v1/${route}`, location.href), key ?? '', call);
  } catch (error) {
    if (error instanceof ApiError && error.status === 401 && key === storedKey()) signOut();
    throw error;
  }
}

export async function api<Body>(route: string, call?: Call): Promise<Body> {
  return (await request<Body>(route, call)).body;
}
