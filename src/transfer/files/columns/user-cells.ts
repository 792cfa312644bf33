// Finds the user of a row: the id in one of its cells, or the one given with `--user`.
import { invalid, quote } from '../../../plumbing/errors.js';
import { idProblem, idReader } from '../../id-cells.js';
import { valueIn } from '../../no-value.js';
import { bestNamed, nameOf, valuesIn } from './choose.js';
import type { Sample } from './header.js';
import { USER_NAMES } from './names.js';

export interface UserCells {
  column?: number;
  understood: Record<string, string>;
  idIn(cells: string[]): string;
  problemOf(id: string, cells: string[]): string | null;
}

export function usersIn(sample: Sample, column: number): UserCells {
  const readId = idReader(valuesIn(sample, column));
  // A user's rows often come together, and then the id is checked once.
  let goodId: string | undefined;
  return {
    column,
    understood: { userColumn: nameOf(sample, column) },
    idIn: (cells) => readId(cells[column]),
    problemOf(id, cells) {
      const problem = id === goodId ? null : idProblem(id, false, cells[column]);
      if (!problem) goodId = id;
      return problem;
    },
  };
}

/** Refuses a file that turns out to be several people's, whose days would all become this user's. */
export function oneUser(sample: Sample, user: string): UserCells {
  const [column] = bestNamed(sample, [...USER_NAMES.slice(0, -1), /^(student|employee|姓名|学生|员工)$/]);
  let first = '';
  return {
    understood: { user },
    idIn(cells) {
      const written = column === undefined ? '' : valueIn(cells[column]);
      if (column === undefined || written === '' || written === sample.header?.[column]) return user;
      first ||= written;
      if (written === first) return user;
      const name = nameOf(sample, column);
      throw invalid(
        `Nothing was imported, because --user is for one person's file, and ${quote(name)} has both ${quote(first)} and ${quote(written)}. Leave --user out, or choose one with --where ${quote(`${name}=${first}`)}.`,
      );
    },
    problemOf: () => null,
  };
}
