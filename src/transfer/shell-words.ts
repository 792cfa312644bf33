// Text as a word of a command that a person pastes. It may come from a stranger's file, so no shell may act on it.
// Control characters, and whatever else quotes do not protect, are written as `\u0024`, which the command line reads back.
import { printable } from '../plumbing/errors.js';

/** A backslash can undo a quote in fish and on Windows, where the quotes must suit both cmd.exe and PowerShell. */
const UNSAFE = { posix: /\\(?=u[\da-f]{4}|['\\]|$)/g, windows: /\\(?=u[\da-f]{4}|$)|["“”„$%&<>^`|]|!(?!=)/g };
export const SHELL = process.platform === 'win32' ? 'windows' : 'posix';

const escaped = (text: string, shell: typeof SHELL): string =>
  printable(text.replace(UNSAFE[shell], (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`));

export function unescaped(text: string): string {
  return text.replace(/\\u([\da-f]{4})/g, (written, code) => {
    const character = String.fromCharCode(Number.parseInt(code, 16));
    return escaped(character, 'windows') === written ? character : written;
  });
}

export function shellWord(text: string, shell: typeof SHELL = SHELL): string {
  // zsh expands =name, and PowerShell splits -a.b in two.
  if (/^(?!=|-[^-])[\p{L}\p{N}_.=/:-]+$/u.test(text)) return text;
  return shell === 'windows' ? `"${escaped(text, shell)}"` : `'${escaped(text, shell).replaceAll("'", "'\\''")}'`;
}
