// How text goes into a CSV file. The dashboard's downloads use this too, so it imports nothing.

/** A spreadsheet may skip white space and invisible characters before it looks for a formula's first sign. */
const FORMULA = /^[\t\r]|^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]/u;

/** Options of `csv-stringify` under which a spreadsheet runs no text as a formula. */
export const textStaysText = {
  cast: { boolean: String, string: (text: string): string => (FORMULA.test(text) ? `'${text}` : text) },
  // Quotes keep spaces, and keep a cell whole where a spreadsheet splits at semicolons or tabs.
  quoted_match: /[\s;|]/,
};
