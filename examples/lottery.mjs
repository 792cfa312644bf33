// A check-in earns a ticket, and a ticket buys a draw. Whoever wins, no more prizes go out than are in stock.
import { openDaybit } from 'daybit';

// The database in memory is for the story. In your application, give a path or a URL.
const daybit = await openDaybit({ database: ':memory:' });

await daybit.programs.put('lottery', {
  pools: {
    wheel: {
      prizes: [
        { id: 'phone', weight: 5, give: { phones: 1 }, stock: { total: 2, perUser: 1 } },
        { id: 'voucher', weight: 25, give: { vouchers: 1 }, stock: { total: 20 } },
        { id: 'small', weight: 70, give: { points: [1, 10] } },
      ],
      otherwise: { points: 1 },
    },
  },
  rewards: [{ id: 'ticket', count: 'total', every: 1, give: { tickets: 1 } }],
});
const lottery = daybit.program('lottery');

async function play(user) {
  await lottery.checkIn(user);
  const { status } = await lottery.spend(user, { tickets: 1 }, { give: { wheel: 1 } });
  return status.balances;
}
// At these chances, 600 players would win about 30 phones.
const balances = await Promise.all(Array.from({ length: 600 }, (_, index) => play(`player${index}`)));

for (const { prize, won, left } of await lottery.stock())
  if (left !== null) console.log(`${prize}: ${won} won, ${left} left`);
console.log(`Phones held: ${balances.filter(({ phones }) => phones).length}`);
await daybit.close();
