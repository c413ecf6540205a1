import assert from "node:assert/strict";
import {test} from "node:test";
import type {Key} from "../src/api";
import {hexOf} from "../src/model/color";
import {addStop, stopsOf, withStops, type Stop} from "../src/model/curve";
import {keyPathOf, searchKeys} from "../src/model/key_search";
import {commentOn, guessType} from "../src/model/params";
import {SceneKeys} from "../src/model/scene_keys";
import {softRange} from "../src/model/soft_range";
import type {Value} from "../src/model/value";
import {asTyped, convert, formOf, type Form, type Spec} from "../src/model/value_forms";
import {parseSource, parseTyped} from "../src/model/yaml_source";

const colors = {red: "#ff0000", white: "#ffffff"};
const isColor = (value: Value) => hexOf(value, colors) !== undefined;
const key = (name: string, type: Key["type"] = "number", more: Partial<Key> = {}): Key => {
  return {name, type, help: "", when: "when drawn", ...more};
};

void test("a curve's stops are written as they were, while that can say them", () => {
  const edited = (text: string, edit: (stops: Stop[]) => Stop[]) =>
    asTyped(withStops(parseTyped(text), edit(stopsOf(parseTyped(text)) ?? [])));
  const adding = (at: number) => (stops: Stop[]) => addStop(stops, at).stops;
  assert.equal(edited("{over_life: [0, 4], ease: smooth}", adding(0.5)), "{over_life: [0, 2, 4], ease: smooth}");
  assert.equal(edited("{over_life: [0, 4]}", adding(0.25)), "{over_life: {0: 0, 0.25: 1, 1: 4}}");
  assert.equal(edited("{over_time: {.50: a, 2: b}}", adding(3)), "{over_time: {.50: a, 2: b, 3: b}}");
  assert.equal(edited("{over_time: {1: a}}", adding(1)), "{over_time: [{at: 1, value: a}, {at: 1, value: a}]}");
  const eased = "{over_time: [{at: 0, value: [0, 2]}, {at: 2, value: [4, 2], ease: out}]}";
  assert.equal(edited(eased, adding(1)), eased.replace("{at: 2", "{at: 1, value: [2, 2]}, {at: 2"));
  assert.equal(stopsOf(parseTyped("{over_time: {0: 1, flight: 2}}")), undefined);
});

void test("a value turns into each form, and is then told to be of that form", () => {
  const [number, color] = [key("size"), key("color", "color")];
  const cases: [Spec, string, Form, string][] = [
    [number, "2", "range", "2..2"],
    [number, "1..3", "constant", "1"],
    [number, "50 * amount", "over_life", "{over_life: [50 * amount, 50 * amount]}"],
    [number, "{over_life: [0, 0.5, 0]}", "constant", "0.5"],
    [number, "sin(t)", "constant", "7"],
    [number, "1..3", "over_time", "{over_time: {1.5: 1..3}}"],
    [color, "[1, 0, 0]", "range", "#ff0000..#ff0000"],
    [color, "{over_life: [red, white]}", "pick", "{pick: [red, white]}"],
  ];
  for (const [spec, before, form, after] of cases) {
    const converted = convert(spec, parseTyped(before), form, {isColor, preset: "7", time: "1.5"});
    assert.equal(asTyped(converted), after);
    assert.equal(formOf(spec, converted, isColor), form);
  }
  for (const text of ["1..2 * x", "(1..2)", "{pick: $colors}", "[1, 2]"])
    assert.equal(formOf(number, parseTyped(text), isColor), "expression");
});

void test("a slider's range holds its number and lies within the key's", () => {
  for (const limits of [{}, {min: 0}, {min: 0, max: 1}, {min: 1e-6, max: 1e9}, {min: -30, max: 30}, {min: 1, max: 8}])
    for (const unit of [undefined, "m", "degrees"])
      for (const number of [-700, -1, 0, 1e-4, 0.3, 1, 7, 250, 1e6]) {
        const {min = -Infinity, max = Infinity} = limits;
        if (number < min || number > max) continue;
        const [low, high] = softRange(key("x", "number", {...limits, unit}), number);
        assert.ok(
          min <= low && low <= number && number <= high && high <= max && low < high,
          `${number} ${unit ?? ""}`,
        );
      }
});

void test("a param's control comes from its value, and its help from its comment", () => {
  const types = {"0.5": "number", "2 * x": "number", red: "color", "#f80..red": "color", "[red, white]": "color"};
  for (const [text, type] of Object.entries({...types, "[0, 1]": "vector", true: "flag", "serif:bold": "raw"}))
    assert.equal(guessType(parseTyped(text), colors), type, text);
  const source = parseSource('params:\n  a: "#f80"  # its # tint\n  b: 1\n  # of c\n  c:  # a list\n    - 1\n');
  const comments = ["a", "b", "c"].map((name) => commentOn(source, "params", name));
  assert.deepEqual(comments, ["its # tint", undefined, "a list"]);
});

const keys = new SceneKeys({
  tables: [
    [key("emitters", "named", {keys: 1})],
    [
      key("speed", "number", {help: "the rate of travel"}),
      key("rate"),
      key("forces", "kinds", {kinds: ["wind", "drag", "brake"].map((name) => ({name, help: "", keys: 2}))}),
    ],
    [key("rate")],
  ],
  names: [],
  colors,
  eases: [],
});
const scene = parseTyped("{emitters: {a: {forces: {wind: 1, drag: 2}}}}");

void test("a search puts names before help, and offers kinds to add", () => {
  const found = (query: string) =>
    searchKeys(keys, scene, ["emitters", "a"], query).map(({path, kind}) => kind?.name ?? path.slice(2).join("."));
  assert.deepEqual(found("rate").slice(0, 4), ["rate", "forces.0.wind.rate", "forces.1.drag.rate", "speed"]);
  assert.deepEqual(found("drag rate"), ["forces.1.drag.rate", "drag"]);
  assert.deepEqual(found("brake"), ["brake"]);
});

void test("a place in the text is followed through short forms to its key", () => {
  const path = keyPathOf(keys, scene, ["emitters", "a", "forces", "drag"]);
  assert.deepEqual(path, ["emitters", "a", "forces", 1, "drag", "rate"]);
});
