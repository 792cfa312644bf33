// What the operator has picked on this device. The language and the theme are the browser's until then.
import { type Language, languageOf, type Translate } from '../shared/words.js';
import { redraw } from './redraw.js';

export type Theme = 'auto' | 'light' | 'dark';

export let language: Language = languageOf(localStorage.getItem('daybit.language') ?? navigator.language);
export let theme = (localStorage.getItem('daybit.theme') ?? 'auto') as Theme;
export let operator = localStorage.getItem('daybit.operator') ?? '';

export const t: Translate = (english, chinese) => (language === 'en' ? english : chinese);

export function setLanguage(next: Language): void {
  language = next;
  localStorage.setItem('daybit.language', next);
  redraw();
}

export function setOperator(name: string): void {
  operator = name;
  localStorage.setItem('daybit.operator', name);
  redraw();
}

/** The name that goes with every write, so that people who share a key can be told apart. */
export function actor(): string | undefined {
  return operator.trim() || undefined;
}

export function setTheme(next: Theme): void {
  theme = next;
  localStorage.setItem('daybit.theme', next);
  redraw();
}
