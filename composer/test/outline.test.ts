import assert from "node:assert/strict";
import {test} from "node:test";
import type {Key} from "../src/api";
import {followName, freeName, relativePath} from "../src/model/names";
import {renameReferences} from "../src/model/references";
import {SceneKeys} from "../src/model/scene_keys";
import {onStage} from "../src/model/starters";
import {parseSource} from "../src/model/yaml_source";

void test("a free name counts on from its own number, in any letter case", () => {
  assert.equal(freeName("log", ["stone"]), "log");
  assert.equal(freeName("log", ["Log", "log2"]), "log3");
  assert.equal(freeName("log9", ["log9"]), "log10");
  assert.equal(freeName("fire-2", ["fire-2.yaml", "fire-3.yaml"], "-", ".yaml"), "fire-4.yaml");
});

void test("a name follows a rename, but not a removal or a new order", () => {
  assert.equal(followName(["a", "b"], ["a", "c"], "b"), "c");
  assert.equal(followName(["a", "b"], ["b", "a"], "b"), "b");
  assert.equal(followName(["a", "b"], ["b"], "a"), undefined);
});

void test("a path is relative to the folder of the file that holds it", () => {
  assert.equal(relativePath("show.yaml", "fx/a.yaml"), "fx/a.yaml");
  assert.equal(relativePath("shows/one/show.yaml", "shows/fx/a.yaml"), "../fx/a.yaml");
});

void test("a rename reaches the keys that refer to its section, in every form, and no other text", () => {
  const row = (name: string, type: Key["type"], more: Partial<Key> = {}): Key => ({name, type, help: "", ...more});
  const tables = [
    [row("emitters", "named", {keys: 1}), row("description", "text")],
    [row("collide", "items", {keys: 2}), row("spawn", "raw", {refers: "emitters"}), row("color", "color")],
    [row("with", "raw", {refers: "objects"}), row("bounce", "number")],
  ];
  const keys = new SceneKeys({tables, names: [], colors: {}, eases: []});
  const scene = (name: string) => `description: gold
emitters:
  a: {collide: ${name}, spawn: gold, color: gold}  # gold
  b: {collide: [wall, ${name}]}
  c: {collide: {with: [${name}, wall], bounce: gold}}
  d: {<<: {collide: [{with: {case: gold, one: ${name}}}]}}
`;
  assert.equal(renameReferences(keys, parseSource(scene("gold")), "objects", "gold", "floor"), scene("floor"));
});

void test("a starter's metres become a scene's pixels", () => {
  assert.equal(
    onStage("{position: @<1, 2, 0>, gravity: <0, -6, 0>, size: <0.5>..<1>}", {unit: 100, origin: [960, 800], up: -1}),
    "{position: [1060, 600, 0], gravity: [0, 600, 0], size: 50..100}",
  );
});
