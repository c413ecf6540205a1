// The rows of a cue sheet. What the program said of it is used by content and not by line, so it outlasts edits.

import type {Sheet, SheetField, Vector} from "../api";
import {cellText, formatCsv, parseCsv, respell, type Row} from "./csv";
import {Refusal, type Cue, type CueEditor, type NewCue} from "./cue_editor";
import {Measure} from "./sheet_numbers";
import {isList, type Value} from "./value";
import {formatInline} from "./yaml_format";

const AXES = ["x", "y", "z"] as const;
const LEAST_CHANGE = 5e-4;
const PLAIN = {separator: ",", decimalMark: ".", units: {}};
const LISTED_NUMBER = /[-+]?\d+(?:[.,]\d+)?/g;

function texts(row: Row | undefined): string[] {
  const cells = row?.cells.map((cell) => cellText(cell)) ?? [];
  while (cells.at(-1) === "") cells.pop();
  return cells;
}

export class SheetCues implements CueEditor {
  readonly layout: string;
  private rows: Row[];
  private cues: Row[];
  private readonly header: Row | undefined;
  private readonly lastEnd: string;

  /** `placeOf` tells where the program has put a cue. */
  constructor(
    text: string,
    private readonly sheet: Sheet,
    private readonly placeOf: (index: number) => Vector | undefined,
  ) {
    const others = new Set(sheet.otherRows.map((cells) => JSON.stringify(cells)));
    this.rows = parseCsv(text, sheet.separator);
    this.header = this.rows.find((row) => row.line === sheet.headerLine);
    this.cues = this.rows.filter((row) => {
      const cells = texts(row);
      return row.line > sheet.headerLine && cells.length > 1 && !others.has(JSON.stringify(cells));
    });
    this.lastEnd = this.rows.at(-1)?.end ?? "";
    this.layout = JSON.stringify([sheet.separator, texts(this.header).slice(0, 3)]);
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
    if (!this.header || (index >= 0 && cellText(this.header.cells[index]) === heading)) return index;
    return texts(this.header).indexOf(heading);
  }

  private cell(index: number, field: SheetField): string {
    return cellText(this.cues[index]?.cells[this.place(field)]);
  }

  /** A new cell, in quotes if every heading is. */
  private blank(): string {
    return this.header?.cells.every((cell) => cell.trimStart().startsWith('"')) ? '""' : "";
  }

  private put(row: Row | undefined, place: number, text: string) {
    if (!row || cellText(row.cells[place]) === text) return;
    while (row.cells.length <= place) row.cells.push(this.blank());
    row.cells[place] = respell(row.cells[place] ?? "", text, this.sheet.separator);
  }

  private setCell(index: number, field: SheetField, text: string) {
    if (text && this.place(field) < 0) {
      const {heading} = this.sheet.columns[field];
      if (!this.header) throw new Refusal(`This script has no header, so it cannot take a column "${heading}".`);
      const width = this.cues.reduce((most, row) => Math.max(most, row.cells.length), this.header.cells.length);
      this.put(this.header, width, heading);
    }
    this.put(this.cues[index], this.place(field), text);
  }

  private measure(field: SheetField) {
    return new Measure(this.sheet.columns[field], this.sheet);
  }

  private number(index: number, field: SheetField) {
    return this.measure(field).read(this.cell(index, field));
  }

  private known(index: number, field: SheetField): number {
    const number = this.number(index, field);
    if (number === undefined) throw new Refusal(`"${this.cell(index, field)}" is not a number.`);
    return number;
  }

  /** An empty cell takes the spelling of its column's first. */
  private setNumber(index: number, field: SheetField, number: number) {
    const model = this.cell(index, field) ? index : this.cues.findIndex((_, each) => this.cell(each, field));
    this.setCell(index, field, this.measure(field).write(number, this.cell(model, field)));
  }

  private addTo(index: number, field: SheetField, by: number) {
    if (Math.abs(by) >= LEAST_CHANGE) this.setNumber(index, field, this.known(index, field) + by);
  }

  /** The numbers in a cell of coordinates or angles. Strokes, as in `\|/ 30 0 30`, may stand for the signs. */
  private listed(index: number, field: "coordinates" | "angles"): number[] {
    const cell = this.cell(index, field);
    const numbers = (cell.match(field === "angles" ? /-?\d+(?:\.\d+)?/g : LISTED_NUMBER) ?? []).map(
      (number) => Number(number.replace(",", ".")) * this.sheet.columns[field].scale,
    );
    const strokes = cell.match(/[\\|/]/g) ?? [];
    const signed = strokes.length !== numbers.length || numbers.some((number) => number < 0);
    return numbers.map((number, i) => (!signed && strokes[i] === "\\" ? -number : number));
  }

  private changeAngles(index: number, change: (angle: number) => number) {
    const angles = this.listed(index, "angles");
    if (!angles.length)
      return this.addTo(index, "angle", change(this.known(index, "angle")) - this.known(index, "angle"));
    const changed = angles.map(change);
    if (changed.every((angle, i) => angle === angles[i])) return;
    const strokes = changed.map((angle) => (angle < 0 ? "\\" : angle > 0 ? "/" : "|")).join("");
    const drawn = /[\\|/]/.test(this.cell(index, "angles"));
    const unsigned = drawn && !this.cell(index, "angles").includes("-");
    const measure = new Measure(this.sheet.columns.angles, PLAIN);
    const numbers = changed.map((angle) => measure.write(unsigned ? Math.abs(angle) : angle, ""));
    this.setCell(index, "angles", [...(drawn ? [strokes] : []), ...numbers].join(" "));
  }

  private station(index: number) {
    return (!this.cell(index, "x") && !this.cell(index, "coordinates") && this.cell(index, "position")) || undefined;
  }

  private position(index: number): Vector | undefined {
    const listed = this.listed(index, "coordinates");
    const [x, y, z] = AXES.map((axis, i) => (this.cell(index, axis) ? this.number(index, axis) : (listed[i] ?? 0)));
    return x === undefined || y === undefined || z === undefined || this.station(index) ? undefined : [x, y, z];
  }

  /** What the row adds to its `time`. */
  private lag(index: number) {
    return (this.number(index, "deviceDelay") ?? 0) + (this.number(index, "prefire") ?? 0);
  }

  cue(index: number): Cue {
    const cell = (field: SheetField) => this.cell(index, field);
    const [time, angles] = [this.number(index, "time"), this.listed(index, "angles")];
    return {
      index,
      label: cell("shell") || cell("effect") || cell("freeName"),
      phrase: cell("shell") || (cell("effect") ? undefined : cell("freeName")),
      time: cell("burstTime") ? this.number(index, "burstTime") : time === undefined ? time : time + this.lag(index),
      atBurst: cell("burstTime") !== "" || (this.number(index, "prefire") ?? 0) >= this.sheet.shortestClimb,
      position: this.position(index),
      station: this.station(index),
      lean: angles.length ? angles.reduce((a, b) => a + b) / angles.length : this.number(index, "angle"),
    };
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

  /** Both times move, since a firing system reads the one that the program does not. */
  shift(index: number, seconds: number) {
    if (this.cell(index, "burstTime")) this.addTo(index, "burstTime", seconds);
    if (this.cell(index, "time") && this.number(index, "time") !== undefined) this.addTo(index, "time", seconds);
  }

  move(index: number, by: Vector, place = this.placeOf(index)) {
    const leaves = this.station(index) !== undefined && Math.abs(by[0]) >= LEAST_CHANGE;
    if (leaves && !place) throw new Refusal("This cue's place is not known yet.");
    const from = leaves ? place : undefined;
    for (const [i, axis] of AXES.entries()) {
      const [amount = 0, listed] = [by[i], this.cell(index, "coordinates")];
      if (from && (i === 0 || from[i] || amount || this.cell(index, axis))) {
        this.setNumber(index, axis, (from[i] ?? 0) + amount);
      } else if (listed && !this.cell(index, axis) && amount) {
        const number = (this.listed(index, "coordinates")[i] ?? 0) + amount;
        const measure = new Measure(this.sheet.columns.coordinates, PLAIN);
        let seen = 0;
        const moved = listed.replace(LISTED_NUMBER, (old) => (seen++ === i ? measure.write(number, old) : old));
        this.setCell(index, "coordinates", moved);
      } else this.addTo(index, axis, amount);
    }
  }

  setStation(index: number, name: string) {
    for (const field of [...AXES, "coordinates"] as const) this.setCell(index, field, "");
    this.setCell(index, "position", name);
  }

  lean(index: number, degrees: number) {
    this.changeAngles(index, (angle) => angle + degrees);
  }

  mirror(index: number, about: number, place: Vector, opposite?: string) {
    if (opposite && this.station(index)) this.setCell(index, "position", opposite);
    else this.move(index, [2 * (about - place[0]), 0, 0], place);
    this.changeAngles(index, (angle) => 0 - angle);
  }

  /** A calibre in a column of its own would win over the phrase's, so it goes if the phrase starts with one. */
  setPhrase(index: number, phrase: string) {
    const has = (field: SheetField) => this.place(field) >= 0;
    this.setCell(index, "effect", "");
    this.setCell(index, has("shell") || !has("freeName") ? "shell" : "freeName", phrase);
    if (/^\d/.test(phrase)) this.setCell(index, "caliber", "");
  }

  add({phrase, effect = "", time, position, station, lean}: NewCue) {
    const index = this.count;
    this.append((this.header?.cells ?? []).map(() => this.blank()));
    this.setNumber(index, phrase && this.header && !this.sheet.cobra ? "burstTime" : "time", time);
    if (phrase) this.setPhrase(index, phrase);
    else this.setCell(index, "effect", effect);
    if (station !== undefined) this.setStation(index, station);
    else if (position) this.move(index, position);
    if (lean) this.lean(index, lean);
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
