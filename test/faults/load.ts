// A bounded write load that remembers what it was told, and the audit of it afterwards.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { openDaybit } from '../../src/index.js';
import { addDays } from '../support/scenario.js';
import { until } from '../support/until.js';

const CLIENTS = 8;
const MOST_STEPS = 20_000;
const STEP_PAUSE_MS = 15;
/** While a test only waits for something else, a thinner load leaves the processor to that. */
const IDLE_PAUSE_MS = 120;
/** What G3 promises for answers from Redis, and G5 for boards and reports. */
const RIGHT_AGAIN_MS = 10_000;
const BOARDS_FOLLOW_MS = 5000;
const RECHECK_MS = 200;
const RULES = { lateHours: 24 * 60, rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };

const pathOf = (user) => `/v1/programs/p/users/${user}`;
const isAcknowledged = ({ status }) => status >= 200 && status < 300;

async function using(options, work) {
  const daybit = await openDaybit(options);
  return work(daybit).finally(daybit.close);
}

export class Load {
  /** Each day of each user that was acknowledged, and how many replies said "recorded". */
  days = new Map();
  /** Each grant by its idempotency key. */
  grants = new Map();
  /** The codes of the replies that were no acknowledgement. */
  failures = [];
  acknowledged = 0;
  /** Sends check-ins through the intake queue. */
  queued = false;
  #users = new Set();
  #steps = 0;
  #goals = 0;
  #random = 1;
  #clients = [];
  #stopping = false;
  #today = new Date().toISOString().slice(0, 10);

  constructor(servers) {
    this.servers = servers;
  }

  static async start(servers, settings = {}) {
    expect((await servers[0].send('PUT', '/v1/programs/p', RULES)).status).toBeLessThan(300);
    const load = Object.assign(new Load(servers), settings);
    onTestFinished(() => load.stop());
    await load.resume().advance();
    return load;
  }

  resume() {
    this.#stopping = false;
    this.#clients = Array.from({ length: CLIENTS }, async () => {
      while (!this.#stopping && this.#steps < MOST_STEPS)
        await Promise.all([this.#step(), sleep(this.#goals > 0 ? STEP_PAUSE_MS : IDLE_PAUSE_MS)]);
    });
    return this;
  }

  /** Waits until so many more writes have been acknowledged. */
  async advance(writes = 150) {
    const goal = this.acknowledged + writes;
    await this.until(() => this.acknowledged >= goal);
  }

  /** Runs at full speed until a condition holds. */
  async until(condition) {
    this.#goals++;
    await until(condition, 60_000).finally(() => this.#goals--);
  }

  async stop() {
    this.#stopping = true;
    await Promise.all(this.#clients);
  }

  /** Every way in which the guarantees were broken. `storage` must be in good health again. */
  async audit(storage, { settleMs = RIGHT_AGAIN_MS } = {}) {
    await this.stop();
    for (const [key, grant] of this.grants)
      await until(() => grant.acknowledged || this.#grant(key, grant, this.servers[0]), 30_000);
    // Without Redis, or the auditor would mend what the servers had failed to notice.
    const members = await using({ database: storage.database }, (daybit) => this.#read(daybit.program('p')));
    const broken = this.#brokenWrites(members);
    const within = async (ms, findFaults) => {
      let faults = [];
      await until(async () => {
        faults = await findFaults();
        return faults.length === 0 || sleep(RECHECK_MS, false);
      }, ms).catch((error) => broken.push(...(faults.length > 0 ? faults : [error.message])));
    };
    await Promise.all([
      within(settleMs, () => this.#staleAnswers(members)),
      within(Math.min(settleMs, BOARDS_FOLLOW_MS), () => this.#staleBoards(members)),
    ]);
    const { problems } = await using(storage, (daybit) => daybit.verify());
    return [...broken, ...problems.map(({ kind, user, detail }) => `verify: ${kind} ${user ?? ''} ${detail}`)];
  }

  async #read(p) {
    const read = async (user) => [user, { ...(await p.history(user)), ...(await p.status(user)) }];
    return new Map(await Promise.all([...this.#users].map(read)));
  }

  #brokenWrites(members) {
    const broken = [];
    for (const [name, recorded] of this.days) {
      const [user, day] = name.split(' ');
      if (recorded > 1) broken.push(`G1: ${name} was recorded ${recorded} times`);
      if (!members.get(user).runs.some(({ from, to }) => from <= day && day <= to)) broken.push(`G2: ${name} is lost`);
    }
    for (const [user, { totalDays, balances }] of members) {
      const { points = 0, gems = 0 } = balances;
      const granted = [...this.grants.values()].filter((grant) => grant.user === user).length;
      if (points !== 10 * totalDays) broken.push(`G1: ${user} has ${points} points for ${totalDays} days`);
      if (gems !== granted)
        broken.push(`${gems > granted ? 'G1' : 'G2'}: ${user} has ${gems} gems for ${granted} grants`);
    }
    return broken;
  }

  /** What any server says that SQL does not. It waits until those that have Redis answer from it again. */
  async #staleAnswers(truths) {
    const stale = [];
    for (const server of this.servers) {
      const { redis } = (await server.send('GET', '/v1/health')).body;
      if (redis && !redis.trusted) return [`G3: Redis is not in use: ${redis.error}`];
      const users = [...truths];
      const check = async () => {
        for (let next = users.pop(); next; next = users.pop()) {
          const { body } = await server.send('GET', pathOf(next[0]));
          if (!isDeepStrictEqual([body.totalDays, body.balances], [next[1].totalDays, next[1].balances]))
            stale.push(`G3: ${next[0]} is stale`);
        }
      };
      await Promise.all(Array.from({ length: CLIENTS }, check));
      const today = (await server.send('GET', '/v1/sources/p/today')).body;
      if (today.users !== [...truths.values()].filter(({ lastDay }) => lastDay === today.day).length)
        stale.push("G3: today's count is wrong");
    }
    return stale;
  }

  async #staleBoards(truths) {
    const total = [...truths.values()].filter(({ totalDays }) => totalDays > 0).length;
    const boards = await Promise.all(
      this.servers.map((server) => server.send('GET', '/v1/programs/p/leaderboards/total')),
    );
    return boards.filter(({ body }) => body.total !== total).map(() => 'G5: the board is wrong');
  }

  #below(bound) {
    this.#random = (this.#random * 48_271) % 2_147_483_647;
    return this.#random % bound;
  }

  /** Users come and go, so that what a fault loses is not put right by their next write. */
  async #step() {
    const step = this.#steps++;
    const user = `u${Math.floor(step / 10) + this.#below(8)}`;
    this.#users.add(user);
    if (step % 4 === 0) {
      const grant = { user, acknowledged: false };
      this.grants.set(`k${step}`, grant);
      await Promise.all(this.servers.map((server) => this.#grant(`k${step}`, grant, server)));
      return;
    }
    // Every server gets the same check-in at the same time.
    const day = addDays(this.#today, this.#below(3) === 0 ? 0 : -this.#below(45));
    await Promise.all(this.servers.map((server) => this.#checkIn(user, day, server)));
  }

  #note(reply) {
    if (isAcknowledged(reply)) this.acknowledged++;
    else this.failures.push(reply.body.code ?? 'no answer');
    return isAcknowledged(reply);
  }

  async #grant(key, grant, server) {
    const reply = await server.send(
      'POST',
      `${pathOf(grant.user)}/grants`,
      { amounts: { gems: 1 } },
      { 'idempotency-key': key },
    );
    grant.acknowledged = this.#note(reply) || grant.acknowledged;
    return grant.acknowledged;
  }

  async #checkIn(user, day, server) {
    const reply = await server.send(
      'POST',
      `${pathOf(user)}/check-ins`,
      { at: `${day}T00:00:00Z` },
      this.queued ? { prefer: 'respond-async' } : {},
    );
    if (this.#note(reply))
      this.days.set(`${user} ${day}`, (this.days.get(`${user} ${day}`) ?? 0) + Number(reply.status === 201));
  }
}
