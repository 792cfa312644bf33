/** The mode of a file that holds secrets or users' data. */
export const OWNER_ONLY = 0o600;

/** An address without its user, password and parameters, fit for a message or a log. */
export function withoutSecrets(address: string): string {
  // Drivers in other languages take `host=… password=…`, which passes for a SQLite path here.
  if (!address.includes('://')) return address.replace(/\b(password|pwd)\s*=.*/is, '$1=…');
  const url = URL.parse(address);
  // A password with an unescaped / ? or # is read as part of the host and path.
  if (!url || `${url.pathname}${url.search}${url.hash}`.includes('@')) return `${address.split('://')[0]}://…`;
  return `${url.protocol}//${url.host}${url.pathname}`;
}
