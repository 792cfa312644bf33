import { z } from 'zod';
import { auditPage } from '../access/audit-list.js';
import { auditPageShape } from '../access/results.js';
import { expecting } from '../input/fields.js';
import { pageLimit } from './fields.js';
import { operation } from './operation.js';

const aCursor = expecting("a page's nextCursor");
const cursor = z.string(aCursor).regex(/^\d{1,15}$/, aCursor);

export const auditList = {
  /** The changes that no ledger holds: to rules, keys, subscribers and users. `limit` is 100 by default. */
  audit: operation({
    input: { limit: pageLimit(100), cursor: cursor.nullish().describe("The last page's nextCursor.") },
    run: ({ store }, { limit, cursor }) => auditPage(store, limit, cursor),
    result: auditPageShape,
    http: {
      method: 'GET',
      path: '/v1/audit',
      summary: 'The changes that no ledger holds',
      answers: { 200: 'A page, newest first.' },
      access: { role: 'admin' },
      share: 'query',
    },
  }),
};
