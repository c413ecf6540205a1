// Moves of a camera that stands in for the scene's.

import type {Vector, View, ViewCamera} from "../api";
import {add, cross, degrees, dot, length, normalize, radians, rotate, scale, subtract, Y, type Point} from "./vector";

/** Straight above, it could not be told which way is up. */
const STEEPEST = 89.9;
/** In heights of its picture: how far off an orthographic camera stands, if its view does not say. */
const STANDOFF = 1.5;

/** The upright camera that sees what a view does in a picture of this height. */
export function cameraOf(view: View, pictureHeight: number): ViewCamera {
  const span = (pictureHeight * view.zoom) / view.focal;
  const depth = dot(subtract(view.lookAt, view.eye), view.ahead);
  if (view.perspective) {
    const lookAt = add(view.eye, view.ahead, depth > 1e-3 ? depth : length(subtract(view.lookAt, view.eye)) || 1);
    return {position: view.eye, lookAt, fov: 2 * degrees(Math.atan(span / 2))};
  }
  const lookAt = add(view.eye, view.ahead, depth);
  return {position: add(lookAt, view.ahead, depth > 1e-3 ? -depth : -span * STANDOFF), lookAt, height: span};
}

const armOf = (camera: ViewCamera) => subtract(camera.position, camera.lookAt);

/** The height that it sees at what it looks at. */
export const spanOf = (camera: ViewCamera) =>
  camera.height ?? 2 * length(armOf(camera)) * Math.tan(radians(camera.fov ?? 0) / 2);

/** From so many degrees round from the front, toward +x, and so many above the level. */
export function seenFrom(camera: ViewCamera, round: number, above: number): ViewCamera {
  const pitch = radians(Math.max(-STEEPEST, Math.min(above, STEEPEST)));
  const way = rotate([0, Math.sin(pitch), Math.cos(pitch)], Y, round);
  return {...camera, position: add(camera.lookAt, way, length(armOf(camera)))};
}

export function orbited(camera: ViewCamera, round: number, above: number): ViewCamera {
  const [x, y, z] = armOf(camera);
  return seenFrom(camera, degrees(Math.atan2(x, z)) + round, degrees(Math.atan2(y, Math.hypot(x, z))) + above);
}

export const centredOn = (camera: ViewCamera, lookAt: Vector): ViewCamera => ({
  ...camera,
  position: add(lookAt, armOf(camera)),
  lookAt,
});

/** What it looks at goes right and down by these shares of the picture's height. */
export function panned(camera: ViewCamera, [dx, dy]: Point): ViewCamera {
  const back = normalize(armOf(camera));
  const right = normalize(cross(Y, back));
  const shift = add(scale(right, -dx), cross(back, right), dy);
  return centredOn(camera, add(camera.lookAt, shift, spanOf(camera)));
}

/** What it looks at grows so many times. */
export function zoomed(camera: ViewCamera, times: number): ViewCamera {
  const span = spanOf(camera);
  const share = Math.max(1e-3, Math.min(span / times, 1e6)) / span;
  const position = add(camera.lookAt, armOf(camera), share);
  return camera.height === undefined ? {...camera, position} : {...camera, position, height: span * share};
}
