// The elements whose code is in widget-points.js, which is fetched when the first of them appears.
import { BaseElement } from './element.js';
import type * as points from './points.js';
import { scriptFolder } from './script-folder.js';
import { FIRST_PAUSE_MS, LONGEST_PAUSE_MS } from './state/reader.js';

const SCRIPT_URL = `${scriptFolder}widget-points.js`;

let script: Promise<typeof points> | undefined;
let failures = 0;

function loadScript(): Promise<typeof points> {
  // A browser remembers that an import failed, so each new try needs a URL of its own.
  script ??= import(/* @vite-ignore */ failures ? `${SCRIPT_URL}?try=${failures}` : SCRIPT_URL).catch((error) => {
    script = undefined;
    failures++;
    throw error;
  });
  return script;
}

export function pointsElement(kind: keyof typeof points): CustomElementConstructor {
  return class extends BaseElement {
    #retry: ReturnType<typeof setTimeout> | undefined;

    protected async prepare(): Promise<void> {
      if (!this.#retry) this.showWaiting('Loading…', '加载中…');
      const loaded = await loadScript().catch(() => undefined);
      clearTimeout(this.#retry);
      if (loaded) return this.start(loaded[kind]);
      this.showWaiting('No connection. Still trying…', '网络不太顺畅，正在重试…');
      if (!this.#retry) this.emit('error', { code: 'network', message: `Could not load ${SCRIPT_URL}.` });
      const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS);
      this.#retry = setTimeout(() => this.isConnected && this.prepare(), pauseMs);
    }
  };
}
