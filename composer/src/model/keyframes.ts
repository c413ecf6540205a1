// The times that are written in a scene: the stops of its curves, its bursts, and when its emitters start and stop.

import type {SceneKeys, Shape} from "./scene_keys";
import {lowerBound} from "./sorted";
import {asNumber, child, fromNumber, isList, isMapping, type Path, type Step, type Value} from "./value";

export interface Keyframe {
  /** It outlasts a move. */
  id: string;
  /** Its place in what its track's path holds. */
  step: Step;
  /** On the clip's clock. */
  time: number;
}

export interface Track {
  kind: "curve" | "bursts" | "span";
  label: string;
  /** The key path of a curve's stops, of a list of bursts, or of an emitter; and what is there. */
  path: Path;
  value: Value;
  clock: Clock;
  keyframes: Keyframe[];
  /** Times that are no plain numbers, which only the renderer could place. */
  unplaced: string[];
}

export interface Clock {
  toClip: (time: number) => number;
  fromClip: (time: number) => number;
}

export type Change = [Path, Value | undefined];

export const CLIP_CLOCK: Clock = {toClip: (time) => time, fromClip: (time) => time};
/** The sections in which `t` is the clip's time. */
export const CLIP_TIMED = ["time_scale", "adjust", "mattes"];
/** Times are written to the millisecond, and two keys of a map must differ. */
const LEAST_GAP = 0.001;

/** From what the scene's clock reads at even steps through the clip. Outside the clip it runs at the normal speed. */
export function sceneClock(readings: readonly number[], duration: number): Clock {
  const moments = readings.map((_, i) => (duration * i) / (readings.length - 1));
  const interpolate = (xs: readonly number[], ys: readonly number[]) => (x: number) => {
    const i = lowerBound(xs, x);
    const [x0, x1, y0 = 0, y1 = 0] = [xs[i - 1], xs[i], ys[i - 1], ys[i]];
    if (x0 === undefined) return y1 + x - (x1 ?? 0);
    return x1 === undefined ? y0 + x - x0 : y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
  };
  return {toClip: interpolate(readings, moments), fromClip: interpolate(moments, readings)};
}

function entriesOf(value: Value | undefined): [Step, Value][] {
  return isMapping(value) ? [...value] : isList(value) ? [...value.entries()] : [];
}

function trackOf(track: Omit<Track, "keyframes" | "unplaced">, times: [Step, Value | undefined][]): Track {
  const [keyframes, unplaced]: [Keyframe[], string[]] = [[], []];
  const prefix = JSON.stringify(track.path);
  for (const [i, [step, written]] of times.entries()) {
    const time = asNumber(written);
    if (time !== undefined) keyframes.push({id: `${prefix}${i}`, step, time: track.clock.toClip(time)});
    else if (written !== undefined) unplaced.push(typeof written === "string" ? written : "a formula");
  }
  return {...track, keyframes, unplaced};
}

function curvesIn(keys: SceneKeys, shape: Shape, written: Value, path: Path, clock: Clock): Track[] {
  const value = keys.expand(shape, written);
  const name = child(value, "over") === "t" ? "curve" : "over_time";
  const stops = child(value, name);
  if (stops === undefined)
    return entriesOf(value).flatMap(([step, each]) =>
      curvesIn(keys, keys.below(shape, step), each, [...path, step], clock),
    );
  const track = {
    kind: "curve" as const,
    label: path.join("."),
    path: [...path, name],
    value: stops,
    clock: child(value, "clock") === "clip" ? CLIP_CLOCK : clock,
  };
  if (typeof stops === "string") return [trackOf(track, [[0, stops]])];
  const times = entriesOf(stops).map(([step, stop]) => [step, isList(stops) ? child(stop, "at") : step]);
  return [trackOf(track, times as [Step, Value | undefined][])];
}

function timingOf(keys: SceneKeys, scene: Value | undefined, path: Path, clock: Clock): Track[] {
  const read = (...steps: Path) => keys.read(scene, [...path, ...steps]);
  const [value, bursts, tracks] = [read() ?? "", read("bursts"), [] as Track[]];
  if (["rate", "min_alive", "start", "stop"].some((key) => read(key) !== undefined))
    tracks.push(
      trackOf({kind: "span", label: "start, stop", path, value, clock}, [
        ["start", read("start") ?? "0"],
        ["stop", read("stop")],
      ]),
    );
  if (isList(bursts)) {
    const timeOf = (burst: Value, i: number) =>
      read("bursts", i, "at") ?? (isMapping(read("bursts", i)) && !child(burst, "case") ? "0" : burst);
    const times = bursts.map((burst, i): [Step, Value] => [i, timeOf(burst, i)]);
    tracks.push(trackOf({kind: "bursts", label: "bursts", path: [...path, "bursts"], value: bursts, clock}, times));
  }
  return tracks;
}

/** Those of an emitter, object, light or gas, labelled from within it. */
export function itemTracks(keys: SceneKeys, scene: Value | undefined, item: Path, clock: Clock): Track[] {
  const curves = curvesIn(keys, keys.shapeAt(item), keys.read(scene, item) ?? "", item, clock);
  return [
    ...(item[0] === "emitters" ? timingOf(keys, scene, item, clock) : []),
    ...curves.map((track) => ({...track, label: track.path.slice(item.length, -1).join(".")})),
  ];
}

/** Those of the camera and the rest of the scene's own keys. */
export function sceneTracks(keys: SceneKeys, scene: Value | undefined, clock: Clock): Track[] {
  return entriesOf(scene).flatMap(([name, value]) => {
    const shape = keys.below(keys.root, name);
    const section = shape.key?.name ?? "";
    if (["emitters", "objects", "lights", "gases", "cues"].includes(section)) return [];
    return curvesIn(keys, shape, value, [name], CLIP_TIMED.includes(section) ? CLIP_CLOCK : clock);
  });
}

/** The nearest shift to `seconds` that keeps each track in order, and its births from before the scene's start. */
export function allowedShift(tracks: Track[], chosen: ReadonlySet<string>, seconds: number): number {
  let [least, most] = [-Infinity, Infinity];
  for (const {kind, keyframes, clock} of tracks) {
    const gapTo = (other: Keyframe, way: number) => clock.toClip(clock.fromClip(other.time) + way * LEAST_GAP);
    for (const [i, {id, time}] of keyframes.entries()) {
      if (!chosen.has(id)) continue;
      const [before, after] = kind === "bursts" ? [] : [keyframes[i - 1], keyframes[i + 1]];
      if (kind !== "curve") least = Math.max(least, clock.toClip(0) - time);
      if (before && !chosen.has(before.id)) least = Math.max(least, gapTo(before, 1) - time);
      if (after && !chosen.has(after.id)) most = Math.min(most, gapTo(after, -1) - time);
    }
  }
  return Math.max(Math.min(least, 0), Math.min(seconds, Math.max(most, 0)));
}

export function keyframesMoved(tracks: Track[], chosen: ReadonlySet<string>, seconds: number): Change[] {
  return tracks.flatMap(({kind, path, value, clock, keyframes}): Change[] => {
    const moving = keyframes.filter(({id}) => chosen.has(id));
    const times = new Map(moving.map(({step, time}) => [step, fromNumber(clock.fromClip(time + seconds))]));
    if (kind === "curve" && isMapping(value) && times.size)
      return [[path, new Map([...value].map(([key, stop]) => [times.get(key) ?? key, stop]))]];
    return [...times].map(([step, time]) => [[...path, step, ...(kind === "span" ? [] : ["at"])], time]);
  });
}

/** A curve that loses every stop becomes the value of its first. */
export function keyframesRemoved(tracks: Track[], chosen: ReadonlySet<string>): Change[] {
  return tracks.flatMap(({kind, path, value, keyframes}): Change[] => {
    const going = keyframes.filter(({id}) => chosen.has(id));
    const entries = entriesOf(value);
    if (kind === "span" || !going.length || going.length < entries.length)
      return going.reverse().map(({step}) => [[...path, step], undefined]);
    const first = entries[0]?.[1];
    return [kind === "bursts" ? [path, undefined] : [path.slice(0, -1), child(first, "value") ?? first]];
  });
}
