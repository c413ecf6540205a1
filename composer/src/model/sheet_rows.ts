// The rows and cells of a cue sheet. What the program said of it is used by content and not by line, so it outlasts edits.

import type {Sheet, SheetField} from "../api";
import {cellText, formatCsv, hasBareQuote, parseCsv, respell, type Row} from "./csv";
import {Refusal} from "./cue_editor";
import {Measure} from "./sheet_numbers";
import {isList, type Value} from "./value";
import {formatInline} from "./yaml_format";

export const LEAST_CHANGE = 5e-4;

function texts(row: Row | undefined): string[] {
  const cells = row?.cells.map((cell) => cellText(cell)) ?? [];
  while (cells.at(-1) === "") cells.pop();
  return cells;
}

/** An index counts the rows that are cues. */
export class SheetRows {
  private rows: Row[];
  private cues: Row[];
  protected readonly header: Row | undefined;
  private readonly firstCells: Partial<Record<SheetField, string>> = {};
  private headerCells: string[];
  /** Whether it writes 3" with no quotes about it. */
  private readonly hasBareQuotes: boolean;
  private readonly lastEnd: string;

  constructor(
    text: string,
    protected readonly sheet: Sheet,
  ) {
    const others = new Set(sheet.otherRows.map((cells) => JSON.stringify(cells)));
    this.rows = parseCsv(text, sheet.separator);
    this.header = this.rows.find((row) => row.line === sheet.headerLine);
    this.headerCells = texts(this.header);
    this.hasBareQuotes = this.rows.some((row) => row.cells.some(hasBareQuote));
    this.cues = this.rows.filter((row) => {
      const cells = texts(row);
      return row.line > sheet.headerLine && cells.length > 1 && !others.has(JSON.stringify(cells));
    });
    this.lastEnd = this.rows.at(-1)?.end ?? "";
  }

  get count() {
    return this.cues.length;
  }

  text(): string {
    const newline = this.rows.find((row) => row.end)?.end ?? "\n";
    const ended = this.rows.map((row, i) => ({
      ...row,
      end: i === this.rows.length - 1 && !this.lastEnd ? "" : row.end || newline,
    }));
    return formatCsv(ended, this.sheet.separator);
  }

  /** -1 if the sheet lacks it. */
  private place(field: SheetField): number {
    const {heading, index} = this.sheet.columns[field];
    if (!this.header || (index >= 0 && this.headerCells[index] === heading)) return index;
    return this.headerCells.indexOf(heading);
  }

  protected has(field: SheetField) {
    return this.place(field) >= 0;
  }

  protected cell(index: number, field: SheetField): string {
    return cellText(this.cues[index]?.cells[this.place(field)]);
  }

  /** A new cell, in quotes if every heading is. */
  protected blank(): string {
    return this.header?.cells.every((cell) => cell.trimStart().startsWith('"')) ? '""' : "";
  }

  private put(row: Row | undefined, place: number, text: string) {
    if (!row || cellText(row.cells[place]) === text) return;
    while (row.cells.length <= place) row.cells.push(this.blank());
    row.cells[place] = respell(row.cells[place] ?? "", text, this.sheet.separator, this.hasBareQuotes);
  }

  protected setCell(index: number, field: SheetField, text: string) {
    if (text && this.place(field) < 0) {
      const {heading} = this.sheet.columns[field];
      if (!this.header) throw new Refusal(`This script has no header, so it cannot take a column "${heading}".`);
      const width = this.cues.reduce((most, row) => Math.max(most, row.cells.length), this.header.cells.length);
      this.put(this.header, width, heading);
      this.headerCells = texts(this.header);
    }
    this.put(this.cues[index], this.place(field), text);
  }

  private measure(field: SheetField) {
    return new Measure(this.sheet.columns[field], this.sheet);
  }

  protected number(index: number, field: SheetField) {
    return this.measure(field).read(this.cell(index, field));
  }

  protected known(index: number, field: SheetField): number {
    const number = this.number(index, field);
    if (number === undefined) throw new Refusal(`"${this.cell(index, field)}" is not a number.`);
    return number;
  }

  /** An empty cell takes the spelling of its column's first. */
  protected setNumber(index: number, field: SheetField, number: number) {
    const first = (this.firstCells[field] ??= this.cell(
      this.cues.findIndex((_, i) => this.cell(i, field)),
      field,
    ));
    this.setCell(index, field, this.measure(field).write(number, this.cell(index, field) || first));
  }

  protected addTo(index: number, field: SheetField, by: number) {
    if (Math.abs(by) >= LEAST_CHANGE) this.setNumber(index, field, this.known(index, field) + by);
  }

  private headings(): string[] {
    const headings = texts(this.header);
    for (const {index, heading} of Object.values(this.sheet.columns))
      if (index >= 0 && !this.header) headings[index] = heading;
    return Array.from(headings, (heading: string | undefined, i) => heading ?? `column ${i + 1}`);
  }

  fields(index: number): [string, Value][] {
    return this.headings().map((heading, place) => [heading, cellText(this.cues[index]?.cells[place])]);
  }

  setField(index: number, name: string, value: Value = "") {
    const text = typeof value === "string" ? value.trim() : formatInline(value);
    const field = (Object.keys(this.sheet.columns) as SheetField[]).find((f) => this.sheet.columns[f].heading === name);
    if (this.headings().includes(name)) this.put(this.cues[index], this.headings().indexOf(name), text);
    else if (field) this.setCell(index, field, text);
    else throw new Refusal(`A cue sheet has no column "${name}".`);
  }

  copy(index: number): Value {
    return [...(this.cues[index]?.cells ?? [])];
  }

  append(copy: Value) {
    const last = this.cues.at(-1) ?? this.header;
    const cells = isList(copy) ? copy.filter((cell) => typeof cell === "string") : [];
    const row = {cells: cells.map((cell) => cell.replace("\uFEFF", "")), end: last?.end ?? "", line: 0};
    this.rows.splice(last ? this.rows.lastIndexOf(last) + 1 : this.rows.length, 0, row);
    this.cues.push(row);
  }

  remove(indices: number[]) {
    const gone = new Set(indices.map((index) => this.cues[index]));
    this.rows = this.rows.filter((row) => !gone.has(row));
    this.cues = this.cues.filter((row) => !gone.has(row));
    if (!this.count) throw new Refusal("A cue sheet needs at least one cue.");
  }

  reorder(index: number, to: number) {
    const cells = this.cues.map((row) => row.cells);
    cells.splice(to, 0, ...cells.splice(index, 1));
    for (const [i, row] of this.cues.entries()) row.cells = cells[i] ?? [];
  }
}
