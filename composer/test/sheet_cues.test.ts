// Random edits to cue sheets in many dialects. Each dialect reads its own spelling, apart from the code under test.

import assert from "node:assert/strict";
import {test} from "node:test";
import type {Sheet, SheetColumn, SheetField} from "../src/api";
import {Refusal} from "../src/model/cue_editor";
import {SheetCues} from "../src/model/sheet_cues";
import {randomBelow} from "./random";

const [SHEETS, EDITS_A_SHEET] = [150, 12];
const FIELDS =
  "time burstTime deviceDelay prefire shell effect freeName x y z coordinates position caliber angle angles";
const PHRASES = ["Red Peony", '3" Gold Willow', "Red, White; Blue | Ring", "Crisântemo"];
const NOTES = ["", "plain", " padded ", '"quoted"', '"a ""b"",;|\tc"', '"two\nlines"', '5" bare', "0,5"];

function facts(found: Partial<Record<SheetField, Partial<SheetColumn>>>, more: Partial<Sheet> = {}): Sheet {
  const column = (field: SheetField) => [field, {index: -1, heading: field, scale: 1, fps: 0, ...found[field]}];
  const columns = Object.fromEntries((FIELDS.split(" ") as SheetField[]).map(column)) as Sheet["columns"];
  const usual = {separator: ",", decimalMark: ".", headerLine: 1, cobra: false, shortestClimb: 0.5};
  return {...usual, columns, units: {s: 1, ft: 0.3048}, otherRows: [], ...more};
}

interface Spelling {
  unit?: Partial<SheetColumn>;
  write: (number: number) => string;
  /** What it must always look like, and the weight of each of its numbers. */
  form: RegExp;
  weights: number[];
  /** Half its finest step. */
  slack?: number;
}

const two = (number: number) => String(Math.floor(number)).padStart(2, "0");
const PLAIN: Spelling = {write: String, form: /^(-?\d+(?:\.\d+)?)$/, weights: [1]};
const TIMES: Spelling[] = [
  PLAIN,
  {write: (t) => t.toFixed(2), form: /^(\d+\.\d{2,})$/, weights: [1]},
  {write: (t) => `${t} s`, form: /^([\d.]+) s$/, weights: [1]},
  {unit: {scale: 0.001}, write: (t) => String(t * 1000), form: /^(\d+)$/, weights: [0.001]},
  {
    write: (t) => `${Math.floor(t / 60)}:${two(t % 60)}.${(t % 1) * 10}`,
    form: /^(\d+):([0-5]\d\.\d+)$/,
    weights: [60, 1],
  },
  {
    unit: {scale: 1 / 30, fps: 30},
    write: (t) => `00:${two(t / 60)}:${two(t % 60)}:${two((t % 1) * 30)}`,
    form: /^00:(\d\d):([0-5]\d):([0-2]\d)$/,
    weights: [60, 1, 1 / 30],
    slack: 1 / 60,
  },
];
const LENGTHS: Spelling[] = [
  PLAIN,
  {unit: {scale: 0.3048}, write: (x) => (x / 0.3048).toFixed(1), form: /^(-?\d+\.\d+)$/, weights: [0.3048]},
  {write: (x) => `${Math.round(x / 0.3048)}ft`, form: /^(-?[\d.]+)ft$/, weights: [0.3048]},
];

for (let seed = 1; seed <= SHEETS; seed++)
  void test(`random edits change only their cells in sheet ${seed}`, () => {
    const below = randomBelow(seed * 7919);
    const pick = <Item>(items: Item[]) => items[below(items.length)] as Item;
    const [separator, newline] = [pick([",", ";", "\t", "|"]), pick(["\n", "\r\n", "\r"])];
    const mark = separator === "," ? "." : pick([".", ","]);
    const [time, length, quotesAll] = [pick(TIMES), pick(LENGTHS), below(4) === 0];
    const quote = (text: string) =>
      quotesAll || text.includes(separator) || text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
    const note = () => pick(NOTES.filter((each) => each.startsWith('"') || !each.includes(separator)));
    const spell = (spelling: Spelling, number: number) => quote(spelling.write(number).replace(".", mark));
    const read = (spelling: Spelling, cell = "") => {
      const found = spelling.form.exec(cell.replace(/^"|"$/g, "").replace(mark, "."));
      assert.ok(found && !cell.includes(mark === "." ? "," : "."), `${cell} is not like ${spelling.form.source}`);
      return spelling.weights.reduce((sum, weight, i) => sum + weight * Number(found[i + 1]), 0);
    };

    const title = pick([[], ["My show"], ["# a comment", "", `Show${separator}2027`]]);
    const header = ["Cue", "When", "Notes", "What", "Across"].map(quote);
    const rows = Array.from({length: 3 + below(4)}, (_, i) => [
      quote(`Q${i}`),
      spell(time, 20 + below(400) / 2),
      note(),
      quote(pick(PHRASES)),
      spell(length, below(200) - 100),
    ]);
    const footer = pick([[], ["", "# the end"], [`Total${separator}${separator}all`]]);
    const [start, end] = [pick(["", "\uFEFF"]), pick(["", newline])];
    const format = () =>
      start + [...title, ...[header, ...rows].map((cells) => cells.join(separator)), ...footer].join(newline) + end;
    const sheet = facts(
      {
        burstTime: {index: 1, heading: "When", ...time.unit},
        shell: {index: 3, heading: "What"},
        x: {index: 4, heading: "Across", ...length.unit},
      },
      {separator, decimalMark: mark, headerLine: title.length + 1, otherRows: [["Total", "", "all"]]},
    );

    // The facts stay those of the first text, as when edits outrun the program.
    let text = format();
    for (let step = 0; step < EDITS_A_SHEET; step++) {
      const editor = new SheetCues(text, sheet, () => undefined);
      assert.equal(editor.text(), text);
      assert.equal(editor.count, rows.length);
      const [index, to, amount] = [below(rows.length), below(rows.length), (below(3000) - 1500) / 1000 || 1];
      const row = rows[index] ?? [];
      const addsTo = (place: number, spelling: Spelling) => {
        const cell = (editor.copy(index) as string[])[place] ?? "";
        const error = read(spelling, cell) - (row[place] ? read(spelling, row[place]) : 0) - amount;
        assert.ok(Math.abs(error) <= (spelling.slack ?? 5e-4) + 1e-9, `${row[place]} + ${amount} is not ${cell}`);
        if (row[place]) assert.equal(cell.startsWith('"'), quotesAll);
        row[place] = cell;
      };
      const phrase = pick(PHRASES);
      const edit = pick(["shift", "move", "lean", "phrase", "copy", "reorder", "remove"]);
      if (edit === "shift") {
        editor.shift(index, amount);
        addsTo(1, time);
      } else if (edit === "move") {
        editor.move(index, [amount, 0, 0]);
        addsTo(4, length);
      } else if (edit === "lean") {
        editor.lean(index, amount);
        header[5] = quote("angle");
        addsTo(5, PLAIN);
      } else if (edit === "phrase") {
        editor.setPhrase(index, phrase);
        const bare = text.includes('5" bare') || text.includes(`${separator}3" G`);
        const plain = bare && !phrase.includes(separator) ? phrase : quote(phrase);
        row[3] = row[3]?.startsWith('"') ? `"${phrase.replaceAll('"', '""')}"` : plain;
      } else if (edit === "copy") {
        editor.append(editor.copy(index));
        rows.push([...row]);
      } else if (edit === "reorder") {
        editor.reorder(index, to);
        rows.splice(to, 0, ...rows.splice(index, 1));
      } else if (rows.length > 1) {
        editor.remove([index]);
        rows.splice(index, 1);
      }
      text = editor.text();
      assert.equal(text, format());
    }
  });

function edited(text: string, sheet: Sheet, edit: (editor: SheetCues) => void) {
  const editor = new SheetCues(text, sheet, () => [-45, 2, 0]);
  edit(editor);
  return editor.text();
}

const heading = (...fields: SheetField[]) => facts(Object.fromEntries(fields.map((field, index) => [field, {index}])));

void test("a new shell breaks at its time, in a column that is added once", () => {
  const sheet = heading("time", "shell");
  const once = edited("time,shell\n1,Comet", sheet, (editor) => editor.add({phrase: '3" Ring', time: 4}));
  const twice = edited(once, sheet, (editor) => editor.add({phrase: "Palm", time: 5, position: [7, 0, 0]}));
  assert.equal(twice, 'time,shell,burstTime,x\n1,Comet\n,"3"" Ring",4\n,Palm,5,7');
});

void test("a new shell whose climb is known lifts that much earlier", () => {
  const add = (text: string, ...fields: SheetField[]) =>
    edited(text, heading(...fields), (editor) => editor.add({phrase: '3" Ring', time: 64, climb: 2.8}));
  assert.equal(add('time,shell\n0:01,4" Comet\n', "time", "shell"), 'time,shell\n0:01,4" Comet\n1:01.2,3" Ring\n');
  assert.match(add("time,prefire,shell\n1,0,A\n", "time", "prefire", "shell"), /\n61.2,2.8,"3"" Ring"\n$/);
  assert.match(add("time,burstTime,shell\n1,2,A\n", "time", "burstTime", "shell"), /\n61.2,64,"3"" Ring"\n$/);
});

void test("a cue leaves its firing position only to move sideways", () => {
  const [text, sheet] = ["time,shell,position\n1,Comet,Left\n", heading("time", "shell", "position")];
  assert.equal(
    edited(text, sheet, (editor) => editor.move(0, [0, 0, -3])),
    "time,shell,position,z\n1,Comet,Left,-3\n",
  );
  assert.equal(
    edited(text, sheet, (editor) => editor.move(0, [5, 0, 0])),
    "time,shell,position,x,y\n1,Comet,Left,-40,2\n",
  );
  assert.equal(
    edited(text, sheet, (editor) => editor.mirror(0, 0, [-45, 2, 0], "Right")),
    text.replace("Left", "Right"),
  );
});

void test("a firing script's lists of coordinates and angles are changed in place", () => {
  const sheet = heading("time", "shell", "coordinates", "angles");
  const text = "time,shell,coordinates,angles\n1,Comet,10.0 0.0 5.0 90 0 0,\\|/ 30 0 20\n";
  assert.equal(
    edited(text, sheet, (editor) => editor.mirror(0, 0, [10, 0, 5])),
    "time,shell,coordinates,angles\n1,Comet,-10.0 0.0 5.0 90 0 0,/|\\ 30 0 20\n",
  );
});

void test("three decimals are not left to pass for thousands", () => {
  const sheet = {...heading("time", "shell"), separator: ";", decimalMark: ","};
  assert.equal(
    edited("time;shell\n1;A", sheet, (editor) => editor.shift(0, 0.234)),
    "time;shell\n1,2340;A",
  );
  assert.equal(
    edited("time;shell\n1.200,5;A", sheet, (editor) => editor.shift(0, 1)),
    "time;shell\n1201,5;A",
  );
});

void test("the last cue stays, since a sheet with none does not load", () => {
  assert.throws(() => edited("time,shell\n1,A\n", heading("time", "shell"), (editor) => editor.remove([0])), Refusal);
});
