// Loading, empty and failed.
import type { ComponentChildren, VNode } from 'preact';
import { ApiError } from '../../shared/http.js';
import type { Load } from '../load.js';
import { t } from '../preferences.js';

function headline(error: Error): string {
  const headlines: Record<number, string> = {
    0: t('The server cannot be reached.', '无法连接到服务器。'),
    400: t('Something here is not valid.', '输入有误。'),
    401: t('That key was not accepted.', '密钥无效。'),
    403: t('This key may not do that.', '当前密钥没有此权限。'),
    404: t('That does not exist.', '未找到。'),
    429: t('Too many requests. Wait a moment.', '请求过于频繁，请稍后再试。'),
    503: t('The server is not available right now.', '服务暂时不可用。'),
  };
  return (error instanceof ApiError && headlines[error.status]) || t('Something went wrong.', '出错了。');
}

export function Failure({ error, retry }: { error: Error | undefined; retry?: () => void }): VNode | null {
  if (!error) return null;
  // The server writes in English, and about a refused key it has nothing to add to the sign-in page.
  const hasDetail = !(error instanceof ApiError && error.status === 401);
  return (
    <div class="notice bad" role="alert">
      <p>
        <b>{headline(error)}</b> {hasDetail && <span lang="en">{error.message}</span>}
      </p>
      {retry && (
        <button type="button" onClick={retry}>
          {t('Try again', '重试')}
        </button>
      )}
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Loaded<Data>({
  load,
  children,
}: {
  load: Load<Data>;
  children: (data: Data) => ComponentChildren;
}): VNode {
  if (load.error) return <Failure error={load.error} retry={load.reload} />;
  return (
    <div class="loaded" aria-busy={load.loading}>
      {load.data === undefined ? <p class="empty skeleton">{t('Loading…', '加载中…')}</p> : children(load.data)}
    </div>
  );
}
