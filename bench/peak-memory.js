import { readFileSync } from 'node:fs';

/** The most memory that this process has held. `maxRSS` will not do, since it starts at the size of the parent. */
export const peakMb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]) * 1.024e-3;
