// The changes to a scene's `camera` that make it see what a stand-in does.

import type {ViewCamera} from "../api";
import {decimalsFor} from "./projection";
import {asNumber, fromNumber, isList, type Path, type Value} from "./value";
import {spanOf} from "./view_camera";

export interface WrittenCamera {
  /** By a key path below `camera`. */
  read: (path: Path) => Value | undefined;
  /** Such a key can be replaced, but not removed. */
  inherits: (name: string) => boolean;
  /** The picture's width over its height. */
  aspect: number;
  /** The height that it sees at what it looks at, if that is known. */
  span?: number;
}

/** What undoes each key that would aim the camera elsewhere. */
const AT_REST = {rotation: undefined, track: undefined, orbit: new Map([["speed", "0"]]), roll: "0"};

export const isPlain = (value: Value | undefined): boolean =>
  isList(value) ? value.every(isPlain) : asNumber(value) !== undefined;

/** By key paths below `camera`; or the name of an inherited key that stands in the way. */
export function keptCamera(view: ViewCamera, written: WrittenCamera): [Path, Value | undefined][] | string {
  const has = (name: string) => written.read([name]) !== undefined;
  const span = spanOf(view);
  const spell = (number: number) => fromNumber(number, decimalsFor(span / 2000));
  const changes: [Path, Value | undefined][] = [
    [["position"], view.position.map(spell)],
    [["look_at"], view.lookAt.map(spell)],
  ];
  for (const [name, atRest] of Object.entries(AT_REST)) {
    if (written.inherits(name) && !atRest) return name;
    if (has(name)) changes.push([[name], written.inherits(name) ? atRest : undefined]);
  }
  const kind = view.fov === undefined ? "orthographic" : "perspective";
  if ((written.read(["view"]) ?? "perspective") !== kind) changes.push([["view"], kind]);

  if (has("frame") || kind === "orthographic" || (has("track") && written.inherits("focal_length"))) {
    // A framing suits a picture of any shape, so it keeps its proportions and follows the zoom.
    const size = written.read(["frame", "size"]);
    const share = written.span && size && !has("rotation") && !has("track") ? span / written.span : undefined;
    const scaled = (part: Value): Value =>
      isList(part) ? part.map(scaled) : spell((asNumber(part) ?? 0) * (share ?? 1));
    if (!share || Math.abs(share - 1) > 1e-3)
      changes.push([
        ["frame", "size"],
        share && size && isPlain(size) ? scaled(size) : [span * written.aspect, span].map(spell),
      ]);
  } else if (has("track")) changes.push([["focal_length"], undefined], [["fov"], fromNumber(view.fov ?? 0, 2)]);
  return changes;
}
