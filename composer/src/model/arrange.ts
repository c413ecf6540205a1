// Patterns for a group of cues.

import type {Vector} from "../api";

/** `count` numbers at even steps, over `span` about `middle`. */
export const evenly = (count: number, middle: number, span: number) =>
  Array.from({length: count}, (_, i) => (count > 1 ? middle + span * (i / (count - 1) - 0.5) : middle));

export const middleOf = (numbers: number[]) =>
  (numbers.reduce((a, b) => Math.min(a, b), Infinity) + numbers.reduce((a, b) => Math.max(a, b), -Infinity)) / 2;

/** `count` beats in a row from the one nearest to `time`. There are fewer if the music ends. */
export function beatsFrom(beats: number[], time: number, count: number): number[] {
  const first = beats.findIndex((beat, i) => time <= (beat + (beats[i + 1] ?? Infinity)) / 2);
  return beats.slice(first, first + count);
}

/** A place on the plan, and the cues that fire from it. */
export interface Spot {
  position: Vector;
  name?: string;
  cues: number[];
}

/** Those within half a metre, seen from above, are one. */
export function gatherSpots(
  named: {name: string; position: Vector}[],
  fired: {cue: number | null; position: Vector}[],
): Spot[] {
  const spots = new Map<string, {position: Vector; name?: string; cues: Set<number>}>();
  const keyOf = ([x, , z]: Vector) => `${Math.round(x * 2)} ${Math.round(z * 2)}`;
  for (const {name, position} of named) spots.set(keyOf(position), {name, position, cues: new Set()});
  for (const {cue, position} of fired) {
    const spot = spots.get(keyOf(position)) ?? {position, cues: new Set()};
    if (cue !== null) spot.cues.add(cue);
    spots.set(keyOf(position), spot);
  }
  return [...spots.values()].map((spot) => ({...spot, cues: [...spot.cues]}));
}

/** The least of 1, 2, 5, 10, 20... that is at least this. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}
