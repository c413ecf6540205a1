// The stretch of numbers that a slider's width stands for. A key's own range is mostly far too wide for that.

import {asNumber} from "./value";
import type {Spec} from "./value_forms";

export type Range = [low: number, high: number];

/** The next of 1, 2, 5, 10 and so on. */
export function niceCeiling(number: number): number {
  const decade = 10 ** Math.floor(Math.log10(number));
  return Number((decade * ([1, 2, 5].find((each) => each * decade >= number * (1 - 1e-9)) ?? 10)).toPrecision(1));
}

export const limitsOf = ({min, max}: Spec): Range => [min ?? -Infinity, max ?? Infinity];
export const clamp = (number: number, [low, high]: Range) => Math.max(low, Math.min(number, high));

/** Where a key at zero is likely to go. */
const REACH_BY_UNIT: Record<string, number> = {degrees: 180, "degrees/s": 360, m: 5, "m/s": 5, "m/s^2": 10, s: 5};

export function softRange(spec: Spec, number: number): Range {
  const [min, max] = limitsOf(spec);
  const size = Math.abs(number);
  if (max - min <= (spec.unit === "degrees" ? 360 : 2)) return [min, max];
  if (spec.name === "alpha" && number >= 0 && number <= 1) return [0, 1];
  const usual = REACH_BY_UNIT[spec.unit ?? ""] ?? (spec.type === "integer" ? 10 : spec.name === "rate" ? 100 : 1);
  const scale = size || Math.abs(asNumber(spec.preset) ?? 0);
  const isSpan = spec.type === "vector" || spec.unit === "degrees";
  const fitted = scale ? niceCeiling(2 * scale) : usual;
  const reach = isSpan && size <= usual ? usual : Math.max(fitted, spec.type === "integer" ? usual : 0);
  return [Math.max(min, isSpan || number <= 0 ? -reach : 0), Math.min(max, reach)];
}

/** A power of ten, of which the range holds between 50 and 500. */
export function stepOf(spec: Spec, [low, high]: Range): number {
  const step = 10 ** Math.floor(Math.log10((high - low) / 50 || 1));
  return spec.type === "integer" ? Math.max(step, 1) : step;
}

export const roundTo = (number: number, step: number) => Number((Math.round(number / step) * step).toPrecision(12));
