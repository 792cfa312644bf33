// Finds the user of a row: the id in one of its cells, or the one given with `--user`.
import { invalid, quote } from '../../../plumbing/errors.js';
import { idProblem, idReader } from '../../id-cells.js';
import { valueIn } from '../../no-value.js';
import { bestNamed, givenColumn, named, onlyColumn, whichColumn } from './choose.js';
import { type Column, isDate, type Sample } from './header.js';
import { PERSON_NAME, USER_NAMES } from './names.js';

export interface UserCells {
  column?: Column;
  understood: Record<string, string>;
  idIn(cells: string[]): string;
  problemOf(id: string, cells: string[]): string | null;
}

const ONE_PERSON = "For one person's file give --user ID, and for a column for each user --layout user-columns";

export function userColumn(sample: Sample, given: string | undefined, mayBeOnePerson = false): Column {
  if (given !== undefined) return givenColumn(sample, 'userColumn', given);
  const { columns, rows } = sample;
  const mayNumberRows = ({ values }: Column): boolean =>
    columns.length > 2 && values.length > 0 && new Set(values).size === values.length;
  const best = bestNamed(columns, USER_NAMES);
  const column = best.length > 0 && onlyColumn(sample, 'userColumn', best);
  if (column && !(column.name === 'id' && mayNumberRows(column))) return column;
  // Without a name that speaks of people, the user usually stands before the date.
  const before = columns
    .slice(0, Math.max(0, rows[0]?.cells.findIndex(isDate) ?? 1))
    .filter((one) => !(/id$|^no$|序号/.test(one.name) && mayNumberRows(one)))
    .filter(({ values }) => !values.every((value) => /^(0|1|true|false)$/i.test(value)));
  const likely = [...new Set([...named(columns, PERSON_NAME), ...before])].slice(0, 2);
  const cause = column
    ? `${quote(column.title)} may number the rows and not the users`
    : 'no column is clearly the user';
  throw mayBeOnePerson
    ? whichColumn(sample, 'userColumn', `${cause}. ${ONE_PERSON}`, [...likely, { user: 'ID' }, ...best])
    : whichColumn(sample, 'userColumn', cause, [...likely, ...best]);
}

export function usersIn(column: Column): UserCells {
  const readId = idReader(column.values);
  // A user's rows often come together, and then the id is checked once.
  let goodId: string | undefined;
  return {
    column,
    understood: { userColumn: column.title },
    idIn: (cells) => readId(cells[column.at]),
    problemOf(id, cells) {
      const problem = id === goodId ? null : idProblem(id, false, cells[column.at]);
      if (!problem) goodId = id;
      return problem;
    },
  };
}

/** Refuses a file that turns out to be several people's, whose days would all become this user's. */
export function oneUser({ columns }: Sample, user: string): UserCells {
  const [column] = bestNamed(columns, [...USER_NAMES.slice(0, -1), /^(student|employee|姓名|学生|员工)$/]);
  let first = '';
  return {
    understood: { user },
    idIn(cells) {
      const written = column && valueIn(cells[column.at]);
      if (!written || written === column.title) return user;
      first ||= written;
      if (written === first) return user;
      throw invalid(
        `Nothing was imported, because --user is for one person's file, and ${quote(column.title)} has both ${quote(first)} and ${quote(written)}. Leave --user out, or choose one with --where ${quote(`${column.title}=${first}`)}.`,
      );
    },
    problemOf: () => null,
  };
}
