// What a site reports for its user: progress and tasks. The widget only shows them.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WriteResult } from '../../src/index.js';
import { ApiError, type Call, Intents, send } from '../shared/http.js';
import { refusalText, type Translate } from '../shared/words.js';
import type { DaybitElement } from '../widget/types/index.js';

export interface Deed {
  path: string;
  body: Call['body'];
}

export const lesson = (amount: number): Deed => ({
  path: 'v1/programs/study/users/demo-you/progress',
  body: { amount },
});
export const task = (id: string, times = 1): Deed => ({ path: `demo-tasks/${id}`, body: { times } });

const intents = new Intents();

/** A deed whose reply was lost keeps its key, so pressing again does not count it twice. */
async function report({ path, body }: Deed): Promise<WriteResult> {
  const { token } = (await send<{ token: string }>(new URL('demo-token', location.href), '')).body;
  const url = new URL(path, location.href);
  return intents.run(path, async (headers) => (await send<WriteResult>(url, token, { body, headers })).body);
}

interface Deeds {
  /** `slot` is the task in whose row it stands. */
  button(deed: Deed, label: string, slot?: string): VNode;
  /** Why the latest deed was not recorded. */
  failure: VNode | undefined;
}

function explain(why: ApiError | WriteResult, t: Translate): string {
  if (!(why instanceof ApiError)) return refusalText(t, why.reason);
  return why.status === 0
    ? t('No reply. Is the demo still running?', '没有响应，请确认演示仍在运行。')
    : t(`That failed: ${why.message}`, `操作失败：${why.message}`);
}

export function useDeeds(t: Translate): Deeds {
  const [isBusy, setIsBusy] = useState(false);
  const [failure, setFailure] = useState<ApiError | WriteResult>();

  async function run(deed: Deed): Promise<void> {
    if (isBusy) return;
    setIsBusy(true);
    setFailure(undefined);
    try {
      const result = await report(deed);
      if (result.outcome === 'refused') setFailure(result);
      for (const element of document.querySelectorAll<DaybitElement>('[token-url]')) void element.refresh();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      setFailure(error);
    } finally {
      setIsBusy(false);
    }
  }

  return {
    button: (deed, label, slot) => (
      <button type="button" slot={slot} aria-disabled={isBusy} onClick={() => run(deed)}>
        {label}
      </button>
    ),
    failure: failure && (
      <p class="failure" role="alert">
        {explain(failure, t)}
      </p>
    ),
  };
}
