import { isOutage, SignInError, TIMEOUT_MS } from './sign-in.js';

/** Asks the page's own server for a token. Any answer without one, such as a sign-in page, means "signed out". */
export async function fetchToken(url: string): Promise<string> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const ask = (redirect: RequestRedirect): Promise<Response> => fetch(url, { cache: 'no-store', redirect, signal });
  const noReply = new SignInError('network', 'No reply from token-url.', true);

  // A redirect to another origin's sign-in page fails just as a dead network does. Not following it tells them apart.
  const response = await ask('follow').catch(() => ask('manual').catch(() => Promise.reject(noReply)));
  if (response.type !== 'opaqueredirect' && isOutage(response.status))
    throw new SignInError('token_failed', `token-url answered ${response.status}.`, true);
  const body = await response.json().catch((error) => (error instanceof SyntaxError ? null : Promise.reject(noReply)));
  if (response.ok && typeof body?.token === 'string') return body.token;
  const answer = response.redirected || response.type === 'opaqueredirect' ? 'with a redirect' : response.status;
  throw new SignInError('unauthorized', `token-url answered ${answer}, and gave no { "token": "…" }.`);
}
