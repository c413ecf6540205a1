// Stacks cues in lanes, so that none hides another.

import type {CueInstance} from "../api";
import {lowerBound} from "./sorted";

/** A shell keeps its lane for so long after its break. Its smoke, which hangs for far longer, may be overdrawn. */
const AFTER_BREAK = 0.6;
/** The same for an effect from the ground, which breaks as it lifts. */
const AFTER_LIFT = 3;
const SHORTEST = 0.25;
/** Past this, cues overlap. */
const MOST_LANES = 200;

export interface Lane {
  /** In order of time. */
  cues: CueInstance[];
  /** For each, the latest end among it and those before it. */
  ends: number[];
}

/** The moment that is put on a beat. */
export const anchorOf = (cue: CueInstance) => cue.breaksAt ?? cue.at;

export function barEnd({at, breaksAt, end}: CueInstance): number {
  const until = breaksAt === null ? end : breaksAt > at ? breaksAt + AFTER_BREAK : Math.min(end, at + AFTER_LIFT);
  return Math.max(until, at + SHORTEST);
}

export function packLanes(cues: readonly CueInstance[]): Lane[] {
  const lanes: Lane[] = [];
  const freeFrom: number[] = [];
  for (const [i, cue] of [...cues].sort((a, b) => a.at - b.at).entries()) {
    const free = freeFrom.findIndex((time) => time <= cue.at);
    const index = free >= 0 ? free : lanes.length < MOST_LANES ? lanes.length : i % MOST_LANES;
    const lane = (lanes[index] ??= {cues: [], ends: []});
    lane.cues.push(cue);
    lane.ends.push(Math.max(lane.ends.at(-1) ?? -Infinity, cue.end, barEnd(cue)));
    freeFrom[index] = Math.max(freeFrom[index] ?? -Infinity, barEnd(cue));
  }
  return lanes;
}

/** Those that may show between two times. The work grows with their number, and not with the lane's length. */
export function cuesBetween({cues, ends}: Lane, from: number, to: number): CueInstance[] {
  const first = lowerBound(ends, from);
  let last = first;
  while ((cues[last]?.at ?? Infinity) <= to) last++;
  return cues.slice(first, last);
}
