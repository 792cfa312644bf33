// Plays a story on the product and on the model, and compares them at every step.
import { expect } from 'vitest';
import { boardMoves } from './board-moves.js';
import { expectAddedBoards, expectBoards } from './boards.js';
import { expectBooks, expectEntriesToAddUp, expectStatements } from './books.js';
import { addDays } from './model/dates.js';
import { ModelPerson } from './model/person.js';
import { HOUR, moves } from './moves.js';
import { pointMoves } from './point-moves.js';
import { Side, sumByKey } from './side.js';
import { USERS } from './stories.js';

const allMoves = { ...moves, ...pointMoves, ...boardMoves };
/** The names of the steps that can lower a score, or move one to another user. */
const UNDOING = /revoke|refill|reverse$|undo|unwind|merge/i;

/** The people of a story, by the numbers that its steps use. Merging and hiding reach every program, so each story has its own. */
class Cast {
  people = [];
  erased = [];

  constructor(sides) {
    this.sides = sides;
  }

  async add(number) {
    const [{ daybit, names }] = this.sides;
    const person = new ModelPerson(`${names.id}-${this.people.length + this.erased.length}`);
    this.people[number] = person;
    for (const side of this.sides) side.add(person);
    // This fixes the order in which ties are listed.
    await daybit.tags.add(names.tag, [person.name]);
    await daybit.tags.remove(names.tag, [person.name]);
  }

  async replace(person) {
    await this.add(this.people.indexOf(person));
    this.erased.push(person);
  }
}

/** `clock.now` is the instant that `daybit` reads. */
export async function play(daybit, clock, id, { start, programs, steps }) {
  clock.now = Date.parse(`${start}T09:00Z`);
  const tag = `vip-${id}`;
  const sides = [
    { id, tag },
    { id: `${id}-event`, tag, wallet: id },
  ].map((names) => new Side(daybit, clock, names));
  const cast = new Cast(sides);
  for (let number = 0; number < USERS; number++) await cast.add(number);
  const countUntagged = () => daybit.flush().then(() => daybit.analytics.count({ not: { tag } }));
  const strangers = (await countUntagged()) - USERS;
  for (const [index, side] of sides.entries()) {
    side.model.sharers = sides.map(({ model }) => model);
    await side.change(programs[index]);
  }

  for (const [index, step] of steps.entries()) {
    const side = sides[step.program];
    clock.now += step.hours * HOUR;
    // The steps' times are random, so this packs and merges the ledger at any moment, before any kind of step.
    if (index % 6 === 5) await daybit.archive();
    const user = cast.people[step.user].name;
    const before = await side.p.status(user);
    side.expectStatus(before, user);
    if (index % 8 === 7) {
      await expectBoards(side);
      await expectBooks(side, { start, sides, cast });
    }
    const day = addDays(before.today, step.offset ?? 0);
    await allMoves[step.name](side, { ...step, user, sides, cast, before, day });
    if (UNDOING.test(step.name)) await expectAddedBoards(side);
  }

  for (const hours of [0, 24, 60, 130]) {
    clock.now += hours * HOUR;
    await expectBoards(sides[0]);
  }
  // A statement must show the expiries that are due before a report has written them.
  for (const [number, { name }] of cast.people.entries()) await expectStatements(sides[number % 2], name);
  for (const side of sides) {
    await expectBooks(side, { start, sides, cast });
    await expectEntriesToAddUp(side, { start, sides, cast });
    await side.expectActive();
    if (side.names.wallet) await expectAddedBoards(side);
    expect(await side.p.stock()).toEqual(side.model.stock(clock.now));
  }
  const untagged = cast.people.filter(({ tags, isMergedAway }) => tags.size === 0 && !isMergedAway);
  expect(await countUntagged(), 'users in a `not` segment').toBe(strangers + untagged.length);
  for (const { name, owner } of cast.people) {
    const changes = [];
    for (const side of sides) changes.push(...(await side.expectRecords(name, start)));
    expect(sumByKey(changes)).toEqual(owner.copy(clock.now).wallet.balances());
  }
  // The clock has gone back since earlier stories, which `verify` rightly finds in their programs.
  const { problems } = await daybit.verify();
  expect(
    problems.filter(({ source }) => !source || source.split('-')[0] === id),
    'verify',
  ).toEqual([]);
}
