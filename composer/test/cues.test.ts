import assert from "node:assert/strict";
import {test} from "node:test";
import type {Vector} from "../src/api";
import {beatsFrom, evenly} from "../src/model/arrange";
import {followCues, Refusal} from "../src/model/cue_editor";
import {negated, offset} from "../src/model/offset";
import {SceneCues} from "../src/model/scene_cues";
import {formatInline} from "../src/model/yaml_format";
import {parseSource} from "../src/model/yaml_source";

const valueOf = (text: string) => parseSource(text).root?.value;

void test("an offset keeps what it adds to", () => {
  const cases: [string, number | Vector, string | undefined][] = [
    ["0.1", 0.2, "0.3"],
    ["0.12345", 1, "1.12345"],
    ["-1..2", 1, "0..3"],
    ["1 .. 2 * t", 1, "2 .. 2 * t + 1"],
    ["x", 1.5, "x + 1.5"],
    ["x + 1.5", -2, "x - 0.5"],
    ["x - 2", 2, "x"],
    ["4 + index / 2", 1, "5 + index / 2"],
    ["x * -2", 1, "x * -2 + 1"],
    ["x * 1e-3", 1, "x * 1e-3 + 1"],
    ["size - 3", 1, "size - 2"],
    ["max(1..2, t + 1)", 1, "max(1..2, t + 1) + 1"],
    ['"t > 1 ? 2 : t + 3"', 1, '"(t > 1 ? 2 : t + 3) + 1"'],
    ["[1, 0..2]", [1, 1, 0], "[2, 1..3]"],
    ["[1, t]", [0, 0, 2], "[1, t, 2]"],
    ["2", [1, 0, 0], "[3, 2, 2]"],
    ["center + [1, 0, 0]", [1, 0, 2], "center + [2, 0, 2]"],
    ["center + [1, 0, 0]", [-1, 0, 0], "center"],
    ["{over_time: {0: 1, 2: 5..6}, ease: smooth}", 1, "{over_time: {0: 2, 2: 6..7}, ease: smooth}"],
    ["{over_time: [{at: 1, value: [0, 0, 0]}]}", [1, 2, 3], "{over_time: [{at: 1, value: [1, 2, 3]}]}"],
    ["{path: [[0, 0], [1, 2]], duration: 2}", [1, 0, 0], "{path: [[1, 0], [2, 2]], duration: 2}"],
    ["{case: $a, of: {b: 1}, else: 2}", 1, "{case: $a, of: {b: 2}, else: 3}"],
    ["[$x, 0, 0]", [0, 1, 0], "[$x, 1, 0]"],
    ["[$x, 0, 0]", [1, 0, 0], undefined],
    ["{over_life: [1, $x]}", 1, undefined],
    ["{csv: track.csv}", 1, undefined],
  ];
  for (const [before, by, after] of cases) {
    const found = offset(valueOf(before), by);
    assert.equal(found && formatInline(found), after, before);
  }
});

void test("negating twice gives the value back", () => {
  assert.deepEqual(["2", "0", "-1..3", "a + 1"].map(negated), ["-2", "0", "1..-3", "-(a + 1)"]);
  assert.equal(negated("-(a) + (b)"), "-(-(a) + (b))");
  for (const value of ["2", "-1..3", "a + 1", "-(a) + (b)"]) assert.equal(negated(negated(value)), value);
});

function edited(text: string, edit: (editor: SceneCues) => void, inherited = "") {
  const editor = new SceneCues(parseSource(text), valueOf(inherited), () => [-45, 0, 0]);
  edit(editor);
  return editor.text();
}

void test("a scene's cues keep their forms", () => {
  const text = "cues:\n  - smoke # first\n  # loud\n  - {on: bar, shell: Palm, position: [9 * index, 0]}\n";
  const after = (edit: (editor: SceneCues) => void) => edited(text, edit);
  assert.equal(
    after((cues) => cues.shift(0, 0)),
    text,
  );
  assert.equal(
    after((cues) => cues.shift(0, 2)),
    text.replace("smoke", "{effect: smoke, at: 2}"),
  );
  assert.equal(
    after((cues) => cues.shift(1, 2)),
    text.replace("0]}", "0], burst_at: 2}"),
  );
  assert.equal(
    after((cues) => cues.lean(1, 20)),
    text.replace("0]}", "0], rotation: [0, 0, -20]}"),
  );
  assert.equal(
    after((cues) => cues.mirror(1, 5, [0, 0, 0])),
    text.replace("9 * index", "-(9 * index) + 10"),
  );
  assert.match(
    after((cues) => cues.reorder(1, 0)),
    /^cues:\n {2}# loud\n.*Palm.*\n {2}- smoke # first\n$/,
  );
  assert.equal(
    edited("cues: {csv: a.csv}\n", (cues) => cues.shift(0, 1)),
    "cues: {csv: a.csv, at: 1}\n",
  );
  assert.throws(() => edited("cues: [{effect: a, at: $when}]", (cues) => cues.shift(0, 1)), Refusal);
});

void test("a named position becomes a place when it moves", () => {
  const text = "positions: site.csv\ncues: [{shell: Palm, position: Left}]\n";
  assert.equal(
    edited(text, (cues) => cues.move(0, [5, 0, 0])),
    text.replace("Left", "[-40, 0, 0]"),
  );
});

void test("inherited cues are kept when one is added", () => {
  const text = edited("extends: a\n", (cues) => cues.add({phrase: "Palm", time: 3}), "cues: [smoke]");
  assert.equal(text, "extends: a\ncues:\n  - smoke\n  - {burst_at: 3, shell: Palm}\n");
});

void test("cues are followed through an edit", () => {
  const follow = (before: string, after: string) => followCues(before.split(""), after.split(""));
  assert.deepEqual(follow("abc", "ac"), [0, null, 1]);
  assert.deepEqual(follow("abc", "cab"), [1, 2, 0]);
  assert.deepEqual(follow("abc", "aBcd"), [0, 1, 2]);
  assert.deepEqual(follow("aaa", "Aaa"), [0, 1, 2]);
  assert.deepEqual(follow("abc", "bC"), [null, 0, null]);
});

void test("patterns", () => {
  assert.deepEqual(evenly(3, 10, 40), [-10, 10, 30]);
  assert.deepEqual(beatsFrom([1, 2, 3, 4], 2.4, 2), [2, 3]);
  assert.deepEqual(beatsFrom([1, 2], 9, 2), [2]);
});
