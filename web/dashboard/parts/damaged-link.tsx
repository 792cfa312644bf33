import type { VNode } from 'preact';
import { listed } from '../format.js';
import { t } from '../preferences.js';
import { paramAsWritten, setParams } from '../route.js';
import { Notice } from './states.js';

const CHARACTERS_SHOWN = 200;

/** Stands in place of figures that would not be the ones that the address asks for. */
export function DamagedLink({ params }: { params: string[] }): VNode {
  const openWithout = (): void => {
    setParams(Object.fromEntries(params.map((name) => [name, undefined])));
    document.querySelector('h1')?.focus();
  };
  return (
    <Notice tone="bad">
      <div>
        <b>
          {t(
            `This link is cut short or damaged, in: ${listed(params)}.`,
            `链接不完整或已损坏，出错的部分：${listed(params)}。`,
          )}
        </b>
        {params.map((name) => (
          <code key={name} class="as-written">
            {paramAsWritten(name).slice(0, CHARACTERS_SHOWN)}
          </code>
        ))}
      </div>
      <button type="button" onClick={openWithout}>
        {t('Open it without that', '忽略这部分并打开')}
      </button>
    </Notice>
  );
}
