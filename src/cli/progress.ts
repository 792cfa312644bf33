import type { OnProgress } from '../plumbing/progress.js';
import { figure } from './output.js';

const BAR_WIDTH = 30;

/** Shows on standard error how far `work` has got, and clears the line afterwards. Without a terminal it shows nothing. */
export async function withProgress<Result>(
  label: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    stream: process.stderr,
    clearOnComplete: true,
    // Cutting long lines, rather than switching the terminal's wrapping off, leaves nothing to restore after Ctrl-C.
    linewrap: true,
    format(_options, { value, total, progress }) {
      if (total === 0) return value === 0 ? `${label}…` : `${label}… ${figure(value)}`;
      const filled = '█'.repeat(Math.round(progress * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      return `${label} ${filled} ${Math.floor(progress * 100)}%  ${figure(value)} of ${figure(total)}`;
    },
  });
  bar.start(0, 0);
  try {
    return await work((done, total) => {
      bar.setTotal(total ?? 0);
      bar.update(done);
    });
  } finally {
    bar.stop();
  }
}
