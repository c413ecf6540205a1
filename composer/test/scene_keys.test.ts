import assert from "node:assert/strict";
import {test} from "node:test";
import type {Key} from "../src/api";
import {SceneKeys} from "../src/model/scene_keys";
import {mapping, type Path, type Value} from "../src/model/value";
import {rewrite} from "../src/model/yaml_rewrite";
import {parseSource} from "../src/model/yaml_source";

const key = (name: string, type: Key["type"] = "number", more: Partial<Key> = {}): Key => ({
  name,
  type,
  help: "",
  ...more,
});
const kinds = [
  {name: "drag", help: "", keys: 3},
  {name: "gravity", help: "", keys: 3},
];
const keys = new SceneKeys({
  tables: [
    [key("extends", "text"), key("emitters", "named", {keys: 1, merges: true}), key("cues", "items", {keys: 5})],
    [key("rate"), key("life"), key("draw", "group", {keys: 2}), key("forces", "kinds", {kinds, keys: 4})],
    [key("as", "text"), key("blend", "choice")],
    [key("rate")],
    [key("falloff")],
    [key("effect", "text"), key("at")],
  ],
  names: [],
  colors: {},
  eases: [],
});

function edited(text: string, path: Path, value: Value | undefined, base = ""): string {
  const source = parseSource(text);
  return rewrite(source, keys.writeOver(source.root?.value, parseSource(base).root?.value, path, value) ?? "");
}

void test("a short form stays for as long as it can", () => {
  const emitter = (text: string) => `emitters:\n  a:\n    ${text}  # note\n`;
  const cases: [string, Path, Value | undefined, string][] = [
    ["draw: disc", ["draw", "as"], "star", "draw: star"],
    ["DRAW: disc", ["draw", "blend"], "add", "DRAW: {as: disc, blend: add}"],
    ["forces: [gravity, drag: 0.2]", ["forces", 1, "drag", "rate"], "3", "forces: [gravity, drag: 3]"],
    ["forces: [gravity, drag: 2]", ["forces", 0], undefined, "forces: [drag: 2]"],
    ["forces: [drag: 2]", ["forces", 0, "drag", "falloff"], "1", "forces: [drag: {rate: 2, falloff: 1}]"],
    ["forces: {gravity: 1, drag: 2}", ["forces", 1, "drag", "rate"], "3", "forces: {gravity: 1, drag: 3}"],
    ["forces: {drag: 2}", ["forces", 1], mapping({drag: "3"}), "forces: [{drag: 2}, {drag: 3}]"],
    ["rate:", ["rate"], "max(t, 1)", "rate: max(t, 1)"],
  ];
  for (const [before, path, value, after] of cases)
    assert.equal(edited(emitter(before), ["emitters", "a", ...path], value), emitter(after));
});

void test("one item becomes a list with its comments", () => {
  assert.equal(
    edited("cues:\n  effect: fire # hot\n  at: 1\n", ["cues", 1], mapping({effect: "snow"})),
    "cues:\n  - effect: fire # hot\n    at: 1\n  - {effect: snow}\n",
  );
});

void test("an empty scene grows in blocks", () => {
  assert.equal(edited("# mine", ["emitters", "a", "rate"], "5"), "# mine\nemitters:\n  a:\n    rate: 5\n");
  assert.equal(edited("emitters: {} # none\n", ["emitters", "a"], new Map()), "emitters: # none\n  a: {}\n");
});

void test("a merged key is overridden, and an alias outlives its anchor", () => {
  const text = "emitters:\n  a: &base {rate: 1, life: 2}\n  b:\n    <<: *base\n";
  assert.equal(edited(text, ["emitters", "b", "life"], "3"), `${text}    life: 3\n`);
  assert.equal(edited(text, ["emitters", "a"], undefined), "emitters:\n  b:\n    <<: {rate: 1, life: 2}\n");
});

void test("an inherited key is copied before a part of it changes, and an inherited emitter is removed by none", () => {
  const base = "emitters: {a: {rate: 5, forces: [gravity, drag: 1]}}";
  assert.equal(
    edited("extends: x\n", ["emitters", "a", "forces", 1, "drag", "rate"], "2", base),
    "extends: x\nemitters:\n  a:\n    forces: [gravity, {drag: 2}]\n",
  );
  assert.equal(edited("extends: x\n", ["emitters", "a"], undefined, base), "extends: x\nemitters:\n  a: none\n");
});
