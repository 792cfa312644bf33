// The wallet that holds a user's balances in a program.
import type { ProgramInfo, Status } from '../../../src/index.js';
import { assetsIn, FREEZES } from '../assets.js';

export interface Wallet {
  owner: string;
  isShared: boolean;
  /** Those that its programs name or that the user has, with `freezes` last. */
  assets: string[];
  levelAssets: string[];
}

/** `programs` are those that the operator's key reaches. */
export function walletOf(program: ProgramInfo, programs: readonly ProgramInfo[], status: Status): Wallet {
  const ownerOf = ({ id, rules }: ProgramInfo): string => rules.wallet ?? id;
  const owner = ownerOf(program);
  const others = programs.filter((other) => other.id !== program.id && ownerOf(other) === owner);
  const allRules = [program, ...others].map(({ rules }) => rules);
  const assets = [
    ...allRules.flatMap((rules) => assetsIn(rules)),
    ...Object.keys(status.balances),
    ...status.overpaid.map(({ asset }) => asset),
  ].filter((name) => name !== FREEZES && !Object.hasOwn(program.rules.pools ?? {}, name));
  return {
    owner,
    isShared: owner !== program.id || others.length > 0,
    assets: [...new Set(assets), FREEZES],
    levelAssets: allRules.flatMap(({ levels }) => levels?.asset ?? []),
  };
}
