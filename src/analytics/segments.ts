import { ERASED, MERGED, UNDATED } from '../formats/effects.js';
import { Bitmap } from '../store/bitmap.js';
import type { Rooms } from '../time/presence-windows.js';
import { sumDays, withAtLeast } from './day-counts.js';
import type { Plan } from './segment-plan.js';
import type { ShardView } from './shard-view.js';

/** The users of a segment in one shard. */
export type Selection = (view: ShardView) => Promise<Bitmap>;

const COMBINE = { and: 'andInPlace', or: 'orInPlace', xor: 'xorInPlace' } as const;

export function selectionOf(plan: Plan, rooms: Rooms, nowMs: number): Selection {
  async function known(view: ShardView, users: Bitmap): Promise<Bitmap> {
    return view.keep(users).andNotInPlace(await view.union(ERASED, { from: UNDATED, to: UNDATED }));
  }

  async function evaluate(view: ShardView, node: Plan): Promise<Bitmap> {
    switch (node.node) {
      case 'stored':
        if (node.atLeast === 1) return view.union(node.sets, node.range);
        return withAtLeast(view, await sumDays(view, node.sets, node.range), node.atLeast);
      case 'online':
        return known(view, new Bitmap(Uint32Array.from(await rooms.offsets(node.room, view.shard, nowMs))));
      case 'not':
        return (await known(view, Bitmap.fromRange(0, view.slots)))
          .andNotInPlace(await view.union(MERGED, { from: UNDATED, to: UNDATED }))
          .andNotInPlace(await evaluate(view, node.part));
      default: {
        const users = view.keep(new Bitmap());
        for (const [index, part] of node.parts.entries()) {
          await view.scoped(
            async () => void users[index === 0 ? 'orInPlace' : COMBINE[node.node]](await evaluate(view, part)),
          );
          if (node.node === 'and' && users.isEmpty) break;
          await view.pause();
        }
        return users;
      }
    }
  }

  return (view) => view.scoped(() => evaluate(view, plan));
}
