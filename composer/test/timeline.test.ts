import assert from "node:assert/strict";
import {test} from "node:test";
import type {CueInstance, Key} from "../src/api";
import {barEnd, cuesBetween, packLanes} from "../src/model/cue_lanes";
import {allowedShift, itemTracks, keyframesMoved, keyframesRemoved, sceneClock} from "../src/model/keyframes";
import {SceneKeys} from "../src/model/scene_keys";
import {formatTime, parseTime} from "../src/model/timecode";
import {rewrite} from "../src/model/yaml_rewrite";
import {parseSource} from "../src/model/yaml_source";

const row = (name: string, type: Key["type"] = "number", keys?: number): Key => ({name, type, help: "", keys});
const tables = [
  [row("emitters", "named", 1)],
  [row("rate"), row("stop"), row("bursts", "items", 2), row("draw", "group", 3)],
  [row("count"), row("at")],
  [row("glow")],
];
const keys = new SceneKeys({tables, names: [], colors: {}, eases: []});

/** Moves or removes the keyframes at some times of a clip whose clock starts at 1 and runs twice as fast. */
function edited(text: string, times: number[], seconds?: number): string {
  const head = "emitters:\n  a:\n    ";
  const source = parseSource(head + text);
  const tracks = itemTracks(keys, source.root?.value, ["emitters", "a"], sceneClock([1, 21], 10));
  const chosen = new Set(
    tracks.flatMap((track) => track.keyframes.flatMap((k) => (times.includes(k.time) ? k.id : []))),
  );
  const changes =
    seconds === undefined
      ? keyframesRemoved(tracks, chosen)
      : keyframesMoved(tracks, chosen, allowedShift(tracks, chosen, seconds));
  const value = changes.reduce((scene, [path, to]) => keys.write(scene, path, to), source.root?.value);
  return rewrite(source, value ?? "").slice(head.length);
}

void test("keyframes move by the scene's clock, stay in order, and keep their comments", () => {
  const block = (time: string) => `size:\n      over_time:\n        1: a\n        ${time}: "b"  # why\n        9: c`;
  assert.equal(edited(block("3"), [1], 1), block("5"));
  assert.equal(edited(block("3"), [1], 9), block("8.999"));
  assert.equal(edited("draw: {over_time: {3: 0, 5: 1}}", [1, 2], 1), "draw: {over_time: {5: 0, 7: 1}}");
  assert.equal(edited("x: {over_time: [{at: 3, value: 1}]}", [1], 0.5), "x: {over_time: [{at: 4, value: 1}]}");
  assert.equal(edited("x: {over_time: {3: 0}, clock: clip}", [3], 1), "x: {over_time: {4: 0}, clock: clip}");
  assert.equal(edited("bursts: 50", [-1], 2), "bursts: {count: 50, at: 3}");
  assert.equal(edited("bursts: [{at: $x}, {at: 3}]", [1], -9), "bursts: [{at: $x}, {at: 0}]");
  assert.equal(edited("stop: 5", [2], 1), "stop: 7");
});

void test("a curve that loses all its keyframes is a constant", () => {
  assert.equal(edited("x: {over_time: {3: a, 5: b, 7: c}}", [1, 3]), "x: {over_time: {5: b}}");
  assert.equal(edited("x: {over_time: [{at: 3, value: a}], ease: smooth}", [1]), "x: a");
  assert.equal(edited("bursts: [{at: 3}, {at: 5}, {at: 7}]", [1, 2]), "bursts: [{at: 7}]");
});

void test("cues in a lane do not overlap, and a search finds all that are in view", () => {
  const cues = Array.from({length: 500}, (_, i) => {
    const at = (i * 37.3) % 200;
    return {at, breaksAt: i % 3 ? at + 3 : null, end: at + 4 + (i % 7)} as CueInstance;
  });
  const lanes = packLanes(cues);
  for (const lane of lanes) assert.ok(lane.cues.every((cue, i) => barEnd(cue) <= (lane.cues[i + 1]?.at ?? Infinity)));
  const found = lanes.flatMap((lane) => cuesBetween(lane, 100, 110));
  assert.ok(cues.every((cue) => cue.end < 100 || cue.at > 110 || found.includes(cue)));
  assert.ok(found.length < 60);
});

void test("times are read as they are written", () => {
  assert.deepEqual([formatTime(59.999), formatTime(62.5), formatTime(-5, 0)], ["1:00.00", "1:02.50", "-0:05"]);
  const typed = ["1:02.5", "2", "7f", "+1", "-3 f", "1:00:00", "soon", ""].map((text) => parseTime(text, 10, 100, "s"));
  assert.deepEqual(typed, [625, 20, 7, 110, 97, 36000, undefined, undefined]);
});
