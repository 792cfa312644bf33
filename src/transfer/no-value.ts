/**
 * What databases, spreadsheets and languages write where there is no value. The letter case counts, since Nan, Na and
 * Nil are people's names.
 */
const NO_VALUE = new Set([
  ...'\\N NULL Null null (NULL) (Null) (null) <NULL> <Null> <null> [NULL] [null]'.split(' '),
  ...'#N/A (#N/A) #NULL! (#NULL!) N/A n/a NA <NA> NaN NaT None <nil> undefined - -- — (blank) (空白) (none)'.split(' '),
  '(not set)',
]);

/** A cell's text, trimmed, or '' for a mark of no value. */
export function valueIn(cell: string | undefined): string {
  const text = cell?.trim() ?? '';
  return text.length < 10 && NO_VALUE.has(text) ? '' : text;
}
