import type {Vector} from "../api";

export type Point = [x: number, y: number];

export const [X, Y, Z]: [Vector, Vector, Vector] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const radians = (degrees: number) => (degrees * Math.PI) / 180;
export const degrees = (radians: number) => (radians * 180) / Math.PI;

/** `a + b * times`. */
export const add = (a: Vector, b: Vector, times = 1): Vector => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];
export const subtract = (a: Vector, b: Vector) => add(a, b, -1);
export const scale = (a: Vector, times: number) => add([0, 0, 0], a, times);
export const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vector) => Math.hypot(...a);
export const normalize = (a: Vector) => scale(a, 1 / (length(a) || 1));
export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** About a unit axis, by the right-hand rule (Rodrigues' formula). */
export function rotate(a: Vector, axis: Vector, angleDegrees: number): Vector {
  const [sin, cos] = [Math.sin(radians(angleDegrees)), Math.cos(radians(angleDegrees))];
  return add(add(scale(a, cos), cross(axis, a), sin), axis, dot(axis, a) * (1 - cos));
}
