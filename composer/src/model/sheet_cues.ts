// The time, place, lean and phrase of a cue sheet's rows, in whichever columns hold them.

import type {Sheet, SheetField, Vector} from "../api";
import {Refusal, type Cue, type CueEditor, type NewCue} from "./cue_editor";
import {Measure} from "./sheet_numbers";
import {LEAST_CHANGE, SheetRows} from "./sheet_rows";

const AXES = ["x", "y", "z"] as const;
const PLAIN = {separator: ",", decimalMark: ".", units: {}};
const LISTED_NUMBER = /[-+]?\d+(?:[.,]\d+)?/g;

export class SheetCues extends SheetRows implements CueEditor {
  /** `placeOf` tells where the program has put a cue. */
  constructor(
    text: string,
    sheet: Sheet,
    private readonly placeOf: (index: number) => Vector | undefined,
  ) {
    super(text, sheet);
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
    if (!angles.length) {
      const angle = this.known(index, "angle");
      this.addTo(index, "angle", change(angle) - angle);
      return;
    }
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
    this.setCell(index, "effect", "");
    this.setCell(index, this.has("shell") || !this.has("freeName") ? "shell" : "freeName", phrase);
    if (/^\d/.test(phrase)) this.setCell(index, "caliber", "");
  }

  add({phrase, effect = "", time, climb, position, station, lean}: NewCue) {
    const index = this.count;
    this.append((this.header?.cells ?? []).map(() => this.blank()));
    const lifts = !phrase || (climb !== undefined && this.has("time")) || this.sheet.cobra;
    if (lifts) this.setNumber(index, "time", time - (climb ?? 0));
    if (!lifts || (phrase && this.has("burstTime"))) this.setNumber(index, "burstTime", time);
    if (lifts && climb && climb >= this.sheet.shortestClimb && this.has("prefire"))
      this.setNumber(index, "prefire", climb);
    if (phrase) this.setPhrase(index, phrase);
    else this.setCell(index, "effect", effect);
    if (station !== undefined) this.setStation(index, station);
    else if (position) this.move(index, position);
    if (lean) this.lean(index, lean);
  }
}
