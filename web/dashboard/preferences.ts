// The language and the theme: the browser's, until the operator picks one.
import { type Language, languageOf, type Translate } from '../shared/words.js';
import { redraw } from './redraw.js';

export type Theme = 'auto' | 'light' | 'dark';

export let language: Language = languageOf(localStorage.getItem('daybit.language') ?? navigator.language);
export let theme = (localStorage.getItem('daybit.theme') ?? 'auto') as Theme;

export const t: Translate = (english, chinese) => (language === 'en' ? english : chinese);

export function setLanguage(next: Language): void {
  language = next;
  localStorage.setItem('daybit.language', next);
  redraw();
}

export function setTheme(next: Theme): void {
  theme = next;
  localStorage.setItem('daybit.theme', next);
  redraw();
}
