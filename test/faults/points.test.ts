// G13 and G16: four processes race for one item, one task's limit and the reversal of one entry.
import { expect, test } from 'vitest';
import { collect, crowd } from '../support/scenario.js';
import { onStorages, open } from '../support/storage.js';
import { until } from '../support/until.js';
import { serve } from './processes.js';

const ROUNDS = 100;
const CLIENTS = 12;
const STOCK = 8;
const PRICE = 10;
const BUYERS = crowd(20, 'buyer');
const POINTS_EACH = 1000;
const LIMIT = 85;
/** Each round asks for one of these points back. */
const ORDER = 55;
const shop = {
  tasks: [{ id: 'share', give: { gems: 1 }, limit: LIMIT }],
  items: [{ id: 'mug', cost: { points: PRICE }, stock: { total: STOCK } }],
};

const isRecorded = ({ outcome }) => outcome === 'recorded';
const idsOf = (answers) => answers.flatMap(({ entry }) => entry?.id ?? []);

/** Keeps the shop at the end of its stock, and remembers every answer. */
class Race {
  finished = 0;
  answers = { buy: [], task: [], refund: [], part: [] };
  /** The mugs that are surely sold: their purchase has been answered, and no refund has been sent. */
  held = [];
  mostHeld = 0;
  /** For each mug that was returned, how many of the refunds that raced for it were recorded. */
  refundsPerMug = [];
  #round = 0;

  constructor(alive) {
    this.alive = alive;
  }

  async client() {
    for (let round = this.#round++; round < ROUNDS; round = this.#round++) {
      await Promise.all([
        this.#buy(round),
        this.#refund(round),
        ...[1, 2].map((offset) => this.#send('task', round + offset, 'sharer/tasks/share', {}, `share-${round}`)),
        this.#send('part', round + 3, 'payer/reversals', { key: 'order', amounts: { points: 1 } }, `part-${round}`),
      ]);
      this.finished++;
    }
  }

  /** Takes what the last refunds have left, and one more. */
  async buyTheRest() {
    for (let more = 0; more <= STOCK; more++) await this.#buy(ROUNDS + more);
  }

  /** A call whose server was killed goes to the next one with the same key, as a caller's would. */
  async #send(kind, firstServer, path, body, key) {
    let server = firstServer;
    const answer = await until(async () => {
      const to = this.alive[server++ % this.alive.length];
      const reply = await to.send('POST', `/v1/programs/shop/users/${path}`, body, { 'idempotency-key': key });
      return reply.status !== 0 && reply.status !== 503 && reply;
    }, 60_000);
    expect([200, 201, 409], JSON.stringify(answer.body)).toContain(answer.status);
    this.answers[kind].push(answer.body);
    return answer.body;
  }

  async #buy(round) {
    const [user, key] = [BUYERS[round % BUYERS.length], `buy-${round}`];
    const answer = await this.#send('buy', round, `${user}/purchases`, { item: 'mug' }, key);
    if (!isRecorded(answer)) return;
    this.mostHeld = Math.max(this.mostHeld, this.held.push({ user, key, entry: answer.entry.id }));
  }

  /** Three servers get a refund of the same mug, each under a key of its own. */
  async #refund(round) {
    if (this.held.length < STOCK - 1) return;
    const { user, key, entry } = this.held.shift();
    const refunds = [{ key }, { entry }, { key }].map((target, offset) =>
      this.#send('refund', round + offset, `${user}/reversals`, target, `refund-${round}-${offset}`),
    );
    this.refundsPerMug.push((await Promise.all(refunds)).filter(isRecorded).length);
  }
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'citus+redis'], (storage) => {
  test('nothing is oversold, paid twice or refunded twice while the servers are killed', async () => {
    const options = await storage.fresh();
    const daybit = await open(options);
    await daybit.programs.put('shop', shop);
    const p = daybit.program('shop');
    await Promise.all([...BUYERS, 'payer'].map((user) => p.grant(user, { points: POINTS_EACH })));
    await p.spend('payer', { points: ORDER }, { idempotencyKey: 'order' });

    const race = new Race(await Promise.all([1, 2, 3, 4].map(() => serve(options))));
    const killer = async () => {
      // Two of them fall among the rounds in which the order and the task's limit run out.
      for (const round of [2 * CLIENTS, ORDER, LIMIT]) {
        await until(() => race.finished >= round - CLIENTS / 2, 90_000);
        await race.alive.pop().kill();
      }
    };
    await Promise.all([killer(), ...Array.from({ length: CLIENTS }, () => race.client())]);
    await race.buyTheRest();

    const { buy, task, refund, part } = race.answers;
    expect([race.mostHeld, race.held.length]).toEqual([STOCK, STOCK]);
    expect(new Set(buy.map(({ outcome, reason }) => reason ?? outcome))).toEqual(new Set(['recorded', 'sold_out']));
    expect(await p.items('payer')).toMatchObject([{ left: 0 }]);
    expect(new Set(race.refundsPerMug)).toEqual(new Set([1]));
    expect(part.filter(isRecorded)).toHaveLength(ORDER);
    expect(part.filter(({ reason }) => reason === 'exceeds_entry')).toHaveLength(ROUNDS - ORDER);

    const statusOf = (user) => p.status(user, { consistent: true });
    expect(await statusOf('sharer')).toMatchObject({
      balances: { gems: LIMIT },
      tasks: [{ done: ROUNDS, paid: LIMIT }],
    });
    for (const user of [...BUYERS, 'payer']) {
      const mugs = race.held.filter((mug) => mug.user === user).length;
      expect((await statusOf(user)).balances, user).toEqual({ points: POINTS_EACH - mugs * PRICE });
    }

    // The ledger has every entry that a caller was told of, and no other.
    const stored = await collect(p.entries({ from: '2000-01-01', to: '2199-12-31' }));
    const raced = stored.filter(({ entry }) => entry.kind !== 'grant' && entry.kind !== 'spend');
    expect(idsOf(raced).sort()).toEqual([...new Set(idsOf([...buy, ...task, ...refund, ...part]))].sort());
    expect((await daybit.verify()).problems).toEqual([]);
  });
});
