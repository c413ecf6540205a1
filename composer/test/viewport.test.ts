import assert from "node:assert/strict";
import {test} from "node:test";
import type {ItemPath, Vector, View, ViewCamera} from "../src/api";
import {keptCamera} from "../src/model/kept_camera";
import {FrameCost, hiddenBySolo, openingFrames} from "../src/model/preview";
import {angleOnRing, gimbalAxes, moveAcross, moveAlong, pixelAt, project, ringBasis} from "../src/model/projection";
import {child, valueAt} from "../src/model/value";
import {add, cross, normalize, rotate, subtract, X, Y, Z, type Point} from "../src/model/vector";
import {cameraOf, orbited, panned, zoomed} from "../src/model/view_camera";
import {parseSource} from "../src/model/yaml_source";

function near(found: number[], expected: number[], slack = 1e-6) {
  const agree = found.every((part, i) => Math.abs(part - (expected[i] ?? NaN)) < slack);
  assert.ok(agree, `${found.join()} is not ${expected.join()}`);
}

/** For a picture of 800 by 600. */
function viewOf({position, lookAt, fov, height = 1}: ViewCamera): View {
  const ahead = normalize(subtract(lookAt, position));
  const right = normalize(cross(ahead, Y));
  const focal = fov ? 300 / Math.tan((fov * Math.PI) / 360) : 600 / height;
  return {
    eye: position,
    right,
    down: cross(ahead, right),
    ahead,
    perspective: !!fov,
    focal,
    centre: [400, 300],
    zoom: 1,
    lookAt,
  };
}

const lens: ViewCamera = {position: [3, 2, 6], lookAt: [0, 1, 0], fov: 50};
const flat: ViewCamera = {position: [3, 2, 6], lookAt: [0, 1, 0], height: 5};
const pixels: View = {...viewOf({position: [400, 300, 1], lookAt: [400, 300, 0], height: 600}), down: Y};
const views = [viewOf(lens), viewOf(flat), pixels];
const point: Vector = [1, 0.5, -1];

function shift(view: View, from: Vector, to: Vector): Point {
  const [a, b] = [project(view, from), project(view, to)];
  return [b[0] - a[0], b[1] - a[1]];
}

void test("a free move stays under the pointer, and leaves z as it is", () => {
  for (const view of views) {
    const by = moveAcross(view, point, [120, -70]);
    near(shift(view, point, add(point, by)), [120, -70]);
    assert.equal(by[2], 0);
  }
});

void test("a move along an axis reaches the point that the pointer is over", () => {
  for (const view of views)
    for (const axis of view === pixels ? [X, Y] : [X, Y, Z])
      for (const far of [-4, 2]) {
        const to = add(point, axis, far);
        near(add(point, moveAlong(view, point, axis, shift(view, point, to))), to);
      }
});

void test("a ring follows the pointer from either side, and where y is down", () => {
  for (const view of [...views, viewOf({...lens, position: [1, 2, -7]})]) {
    const [first] = ringBasis(view, point, Z);
    const onRing = add(point, rotate(first, Z, 70), pixelAt(view, point));
    near([angleOnRing(view, point, Z, 1, shift(view, point, onRing))], [70], 0.1);
  }
});

void test("each ring of a gimbal changes one angle", () => {
  const turned = ([x, y, z]: Vector) => rotate(rotate(rotate(point, X, x), Y, y), Z, z);
  const angles: Vector = [20, -50, 110];
  for (const [i, axis] of gimbalAxes(angles).entries())
    near(rotate(turned(angles), axis, 30), turned(add(angles, [X, Y, Z][i] ?? X, 30)));
});

void test("the stand-in camera sees what the view did, and pans, zooms and orbits about its target", () => {
  for (const camera of [lens, flat]) {
    const view = viewOf(camera);
    near(project(viewOf(cameraOf(view, 600)), point), project(view, point));
    near(project(viewOf(panned(camera, [0.1, -0.2])), camera.lookAt), [460, 180]);
    const beside = add(camera.lookAt, view.right);
    near(shift(viewOf(zoomed(camera, 2)), camera.lookAt, beside), [2 * shift(view, camera.lookAt, beside)[0], 0]);
    near(orbited(camera, 90, 0).position, [6, 2, -3]);
    assert.ok(orbited(camera, 0, 170).position[2] > 0);
  }
});

void test("keeping a view changes only what would contradict it", () => {
  const kept = (view: ViewCamera, text: string, inherited = "") => {
    const [written, base] = [text, inherited].map((each) => parseSource(each).root?.value);
    const read = (path: readonly (string | number)[]) => valueAt(written, path);
    const plan = keptCamera(view, {read, inherits: (name) => !!child(base, name), aspect: 2, span: 10});
    return typeof plan === "string" ? plan : Object.fromEntries(plan.slice(2).map(([at, to]) => [at.join("."), to]));
  };
  assert.deepEqual(kept(lens, "{fov: 50, shake: 1, shutter: 90}"), {});
  assert.deepEqual(kept(lens, "{orbit: 9, roll: 3}", "roll: 3"), {orbit: undefined, roll: "0"});
  assert.deepEqual(kept(lens, "track: a.chan"), {track: undefined, focal_length: undefined, fov: "50"});
  assert.equal(kept(lens, "track: a.chan", "track: a.chan"), "track");
  assert.deepEqual(kept(flat, "{}"), {view: "orthographic", "frame.size": ["10", "5"]});
  assert.deepEqual(kept(flat, "{view: orthographic, frame: {size: [4, 10]}}"), {"frame.size": ["2", "5"]});
  assert.deepEqual(kept({...flat, height: 10}, "{view: orthographic, frame: {size: span}}"), {});
});

void test("a solo hides other effects, but lights and objects only among their own kind", () => {
  const all = ["emitters a", "gases b", "cues c", "lights d", "lights e", "objects f"].map(
    (each) => each.split(" ") as ItemPath,
  );
  const hiddenBy = (...soloed: ItemPath[]) => hiddenBySolo(all, soloed).map(([, name]) => name);
  assert.deepEqual(hiddenBy(["emitters", "a"]), ["b", "c"]);
  assert.deepEqual(hiddenBy(["lights", "d"]), ["e"]);
  assert.deepEqual(hiddenBy(["emitters", "deleted"]), []);
});

void test("a one-shot opens under way, and a loop at its start", () => {
  assert.equal(openingFrames({cues: [], fps: 30, frames: 120, loops: false})[0], 30);
  assert.equal(openingFrames({cues: [], fps: 30, frames: 120, loops: true})[0], 0);
  assert.equal(Math.max(...openingFrames({cues: [], fps: 30, frames: 1, loops: false})), 0);
});

void test("one long seek does not make a light scene slow", () => {
  const cost = new FrameCost();
  for (const milliseconds of [10, 900, 10]) cost.add(milliseconds, false);
  assert.equal(cost.usual, 10);
});
