// What the steps of a story do that are aimed at boards and places.
import { expectAddedBoards } from './boards.js';
import { reach } from './model/reached.js';
import { hasScore } from './model/scores.js';
import { HOUR, moves } from './moves.js';

export const boardMoves = {
  /** Users come one after another on one day. One of them loses the day, and may come again. */
  async queueUp(side, { order, loser, comesAgain, amount }) {
    const users = order.map((number) => Object.keys(side.users)[number]);
    for (const user of users) await moves.come(side, { user });
    const user = users[loser % users.length];
    await moves.revoke(side, { user, day: side.users[user].today(side.now) });
    if (comesAgain) await moves.come(side, { user, amount });
    await expectAddedBoards(side);
  },

  /** Earns, is given new boards and earns again. Then what the boards never counted is undone. */
  async undoBeforeBoards(side, { user, before }) {
    const earn = async () => {
      await moves.come(side, { user });
      return side.write(user, 'grant', { points: 2, cards: 1 }, {});
    };
    const { boards } = side.drawn;
    const { entry } = await earn();
    await side.change({ boards: [] });
    await side.change({ boards });
    side.clock.now += 24 * HOUR;
    await earn();
    await side.write(user, 'reverse', { entry: entry.id }, {});
    await moves.revoke(side, { user, day: before.today });
  },

  /** Buys points and a draw, which are not earned. */
  async buyGoods(side, { user }) {
    const [{ id }, ...others] = side.drawn.items;
    await side.change({ items: [{ id, cost: {}, give: { points: 2, chest: 1 } }, ...others] });
    await side.write(user, 'buy', id, { quantity: 1 });
    await expectAddedBoards(side);
  },

  /** Other rest days make the program count its boards again. A check-in arrives before it has. */
  async recount(side, { user, weekdays }) {
    await side.change({ rest: { weekdays } });
    await moves.come(side, { user });
    reach('recount of scores', hasScore(side.users[user], side.now));
    await expectAddedBoards(side);
  },
};
