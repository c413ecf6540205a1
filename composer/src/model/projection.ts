// Between the scene's space and the picture's, for the view that the program reports.

import type {Vector, View} from "../api";
import {add, cross, degrees, dot, normalize, rotate, scale, subtract, X, Y, Z, type Point} from "./vector";

/** The same view, for the picture drawn so many times as large. */
export const enlarged = (view: View, times: number): View => ({
  ...view,
  focal: view.focal * times,
  centre: [view.centre[0] * times, view.centre[1] * times],
});

const depthOf = (view: View, point: Vector) => (view.perspective ? dot(subtract(point, view.eye), view.ahead) : 1);

export const isInFront = (view: View, point: Vector) => depthOf(view, point) > 1e-4;
/** The length of a pixel at a point. */
export const pixelAt = (view: View, point: Vector) => depthOf(view, point) / view.focal;
export const sightLine = (view: View, point: Vector) =>
  view.perspective ? normalize(subtract(point, view.eye)) : view.ahead;

export function project(view: View, point: Vector): Point {
  const [offset, pixel] = [subtract(point, view.eye), pixelAt(view, point)];
  return [view.centre[0] + dot(offset, view.right) / pixel, view.centre[1] + dot(offset, view.down) / pixel];
}

/** Where a short step from a point goes in the picture, in pixels for each pixel of its length. */
export function foreshortened(view: View, point: Vector, direction: Vector): Point {
  const sight = sightLine(view, point);
  const flat = add(direction, sight, -dot(direction, view.ahead) / dot(sight, view.ahead));
  return [dot(flat, view.right), dot(flat, view.down)];
}

/**
 * The move that keeps a point under the pointer, in whichever of the planes xy, yz and zx most faces the eye. One
 * coordinate then stays as it is written.
 */
export function moveAcross(view: View, point: Vector, [dx, dy]: Point): Vector {
  const facing = (axis: Vector) => roundness(view, point, axis);
  const normal = [Z, Y, X].reduce((best, axis) => (facing(axis) > facing(best) ? axis : best));
  const square = scale(add(scale(view.right, dx), view.down, dy), pixelAt(view, point));
  const sight = sightLine(view, add(point, square));
  const side = Math.sign(dot(sightLine(view, point), normal));
  // The pointer may pass the plane's horizon.
  const slid = add(square, sight, (-dot(square, normal) * side) / Math.max(dot(sight, normal) * side, 0.05));
  return add(slid, normal, -dot(slid, normal));
}

/** The move along a unit axis that keeps a point as near to the pointer as can be. */
export function moveAlong(view: View, point: Vector, axis: Vector, [dx, dy]: Point): Vector {
  const [x, y] = foreshortened(view, point, axis);
  const pixels = (dx * x + dy * y) / (x * x + y * y);
  // A line recedes to its vanishing point, which the pointer may pass.
  const recession = view.perspective ? Math.max(1 - (pixels * dot(axis, view.ahead)) / view.focal, 0.05) : 1;
  return scale(axis, (pixels * pixelAt(view, point)) / recession);
}

/** The axes about which each of a rotation's angles turns it. They are applied in the order x, y, z. */
export const gimbalAxes = ([, y, z]: Vector): Vector[] => [rotate(rotate(X, Y, y), Z, z), rotate(Y, Z, z), Z];

/** Two unit vectors square to an axis, the second a quarter turn on from the first, which is the nearest to the eye. */
export function ringBasis(view: View, point: Vector, axis: Vector): [Vector, Vector] {
  const side = cross(sightLine(view, point), axis);
  const second = normalize(dot(side, side) > 1e-9 ? side : cross(axis, view.right));
  return [cross(second, axis), second];
}

/** How far a ring faces the eye: 0 if it is seen edge on, and 1 if it is round. */
export const roundness = (view: View, point: Vector, axis: Vector) => Math.abs(dot(sightLine(view, point), axis));

/**
 * The angle about an axis, in degrees, of the pointer at this offset from a ring's middle. A ring seen nearly edge on
 * has no such angle, so it rolls under the pointer as a wheel does.
 */
export function angleOnRing(view: View, point: Vector, axis: Vector, radius: number, [x, y]: Point): number {
  const [first, second] = ringBasis(view, point, axis);
  const [[ax, ay], [bx, by]] = [foreshortened(view, point, first), foreshortened(view, point, second)];
  if (roundness(view, point, axis) < 0.35) return degrees((x * bx + y * by) / Math.hypot(bx, by) / radius);
  const area = ax * by - ay * bx;
  return degrees(Math.atan2((ax * y - ay * x) / area, (x * by - y * bx) / area));
}

/** The decimals that place a thing to within a pixel of this length. */
export const decimalsFor = (pixel: number) => Math.max(0, Math.min(Math.ceil(-Math.log10(pixel)), 9));
