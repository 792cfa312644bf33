// Runs a shell's command in a real pseudo-terminal, which Python lends.
import { stripVTControlCharacters } from 'node:util';
import { binary, start } from './cli.js';
import { until } from './until.js';

const IN_TERMINAL = 'import pty, sys; pty.spawn(["sh", "-c", sys.argv[1]])';

export const KEYS = { down: '\x1b[B', space: ' ', enter: '\r', ctrlC: '\x03' };

/** In `line`, `daybit` is the built binary. */
export function inTerminal(line, { cwd, env }) {
  const script = `daybit() { '${process.execPath}' '${binary}' "$@"; }; ${line}; echo "exit $?"; stty -a`;
  const { child, output, ended } = start('python3', ['-c', IN_TERMINAL, script], { cwd, env, input: null });
  const screen = () => stripVTControlCharacters(output.stdout).replaceAll('\r', '');
  return {
    screen,
    /** Waits for a prompt, and then presses the keys. */
    async answer(prompt, ...keys) {
      await until(() => screen().includes(prompt), 60_000);
      child.stdin.write(keys.join(''));
    },
    /** `isSane` if the terminal echoes, reads whole lines and shows its cursor. */
    async end() {
      const { stdout } = await ended;
      const showsCursor = stdout.lastIndexOf('\x1b[?25h') >= stdout.lastIndexOf('\x1b[?25l');
      const isSane = showsCursor && / icanon /.test(stdout) && / echo /.test(stdout);
      return { code: Number(/exit (\d+)/.exec(screen())?.[1]), screen: screen(), isSane };
    },
  };
}
