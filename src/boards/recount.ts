// Works out a program's boards again from its members. The new boards are built beside the old ones, which go on answering
// calls. Folds keep both up to date, and the last step swaps them.

import { addDifference } from '../formats/difference.js';
import { Effects } from '../formats/effects.js';
import { newStoredMember } from '../formats/stored-member.js';
import { adoptRecountedBoards, deleteBoards, recountedSource } from '../sql/boards.js';
import { finishSweep } from '../sql/sweeps.js';
import { foldPage } from '../store/fold.js';
import { firstKeptWeekEnd, foldBoards } from '../store/fold-boards.js';
import { foldTrees } from '../store/fold-trees.js';
import { membersOrSalvaged } from '../store/members.js';
import { dropUnusedTrees } from '../store/stored-trees.js';
import type { SweepType } from '../store/sweeps.js';

export const recount: SweepType = {
  needsFold: true,
  async step(store, tx, { source, users, isFirst, isLast }) {
    const [catalog, nowMs] = [store.catalogs.current, store.nowMs()];
    const effects = new Effects();
    for (const { slot, stored } of await membersOrSalvaged(tx, source.id, users))
      addDifference(effects, source, slot, newStoredMember, stored, firstKeptWeekEnd(source, nowMs));
    if (isFirst) deleteBoards(tx, recountedSource(source.id));
    const aside = <Moves>(moves: Moves): Moves => ({ ...moves, source: recountedSource(source.id) });
    await foldBoards(tx, catalog, nowMs, [...effects.moves.values()].map(aside));
    await foldTrees(tx, catalog, nowMs, [...effects.treeMoves.values()].map(aside));
    if (!isLast) return;
    adoptRecountedBoards(tx, source.id);
    finishSweep(tx, 'fill_weeks', source.id);
    await dropUnusedTrees(tx, catalog, nowMs);
    // This raises the tick, by which processes notice that the boards have changed.
    await foldPage(tx, store, { mendRedis: true });
  },
};
