// A CSV text as rows of cells that keep their spelling, so that it can be written back with only some changed.

export interface Row {
  /** As written, with their quotes and the spaces around them. */
  cells: string[];
  /** Its line end; empty at the end of a text that has none. */
  end: string;
  /** Where it starts, from 1; 0 if it is new. */
  line: number;
}

/** As the program reads it: a quote opens only at a cell's start, and closes only before a separator or a line's end. */
export function parseCsv(text: string, separator: string): Row[] {
  const mark = `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const blank = `(?:(?!${mark})[ \\t])*`;
  const cell = new RegExp(
    `(\\uFEFF?${blank}"(?:[^"]|""|"(?!"))*?"${blank}|[^${mark}\\r\\n]*)(${mark}|\\r\\n|\\r|\\n|$)`,
    "y",
  );
  const rows: Row[] = [];
  for (let line = 1; cell.lastIndex < text.length; line++) {
    const row: Row = {cells: [], end: separator, line};
    while (row.end === separator) {
      const [, written = "", after = ""] = cell.exec(text) ?? [];
      row.cells.push(written);
      row.end = after;
      line += written.match(/\r\n?|\n/g)?.length ?? 0;
    }
    rows.push(row);
  }
  return rows;
}

export const formatCsv = (rows: Row[], separator: string) =>
  rows.map(({cells, end}) => cells.join(separator) + end).join("");

const QUOTED = /^\s*"(.*)"\s*$/s;

export const cellText = (written = "") => (QUOTED.exec(written)?.[1]?.replaceAll('""', '"') ?? written).trim();

export const hasBareQuote = (written: string) => written.includes('"') && !QUOTED.test(written);

/** A cell that holds `text`, quoted and padded as `before` is. `bare` lets a quote stand within it. */
export function respell(before: string, text: string, separator: string, bare: boolean): string {
  if (cellText(before) === text) return before;
  const [, lead = "", trail = ""] = /^(\s*)(?:.*\S)?(\s*)$/s.exec(before) ?? [];
  const needsQuotes = text.includes(separator) || (bare ? /^"|[\r\n]/ : /["\r\n]/).test(text);
  return lead + (needsQuotes || QUOTED.test(before) ? `"${text.replaceAll('"', '""')}"` : text) + trail;
}
