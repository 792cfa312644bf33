// Settings that a server, a role or a URL can have wrong for Daybit. Each expression mends one until the transaction ends.

/**
 * With `off`, a commit is answered before it is on disk. Any other value stays, since it may be a stricter one. It is set
 * even then, so that a reload of the server's configuration cannot turn it off before the commit.
 */
export const SYNC_COMMIT = `set_config('synchronous_commit', COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), true)`;

/** Without it, a null in one of the arrays that rows are sent as would be stored as the text "NULL". */
export const KEEP_NULLS = "set_config('array_nulls', 'on', true)";
