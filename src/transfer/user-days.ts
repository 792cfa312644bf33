// An import keeps each day and its mark as one number, a value, which sorts by the day.
import type { Command } from '../rules/commands.js';
import { MARKS, type Mark } from '../rules/streaks/marks.js';
import type { EpochDay } from '../time/days.js';

export interface UserDays {
  user: string;
  /** In ascending order. */
  values: number[];
  unlessErasedSinceMs?: number;
}

export const valueFor = (day: EpochDay, mark: Mark): number => day * MARKS.length + MARKS.indexOf(mark);
export const dayOf = (value: number): EpochDay => Math.floor(value / MARKS.length) as EpochDay;
const markOf = (value: number): Mark => MARKS[value % MARKS.length] as Mark;
export const usersOf = (batch: readonly UserDays[]): string[] => batch.map(({ user }) => user);

export function commandFor(values: readonly number[]): Command {
  const allChecked = values.every((value) => markOf(value) === 'checked');
  return { kind: 'import', days: values.map(dayOf), marks: allChecked ? undefined : values.map(markOf) };
}
