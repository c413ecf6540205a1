// What the cues of a scene and the rows of a cue sheet have in common.

import type {Vector} from "../api";
import type {Value} from "./value";

/** As it is written. A number is `undefined` where it takes the program to work it out. */
export interface Cue {
  index: number;
  label: string;
  /** `undefined` unless it is a shell with a plain phrase. */
  phrase: string | undefined;
  /** In seconds: when it breaks if `atBurst`, and else when it starts. */
  time: number | undefined;
  atBurst: boolean;
  position: Vector | undefined;
  /** The firing position that it names. */
  station: string | undefined;
  /** Degrees from upright, toward +x. */
  lean: number | undefined;
}

export interface NewCue {
  /** One of these two. */
  phrase?: string;
  effect?: string;
  /** When a shell breaks, or an effect starts. */
  time: number;
  /** The seconds from its lift to its break, if they are known. A sheet may want the time of the lift. */
  climb?: number;
  position?: Vector;
  station?: string;
  lean?: number;
}

/** Why an edit cannot be written, in words for the user. */
export class Refusal extends Error {}

/** A draft of one text. Its methods change it or throw a `Refusal`. New cues come last, so others keep their indices. */
export interface CueEditor {
  readonly count: number;
  text(): string;
  cue(index: number): Cue;
  /** A scene's keys, or a sheet's cells by their headings. */
  fields(index: number): [name: string, value: Value][];
  setField(index: number, name: string, value: Value | undefined): void;
  shift(index: number, seconds: number): void;
  move(index: number, by: Vector): void;
  setStation(index: number, name: string): void;
  lean(index: number, degrees: number): void;
  /** Left for right about x = `about`, from its `place`. One on a firing position takes the `opposite` one, if given. */
  mirror(index: number, about: number, place: Vector, opposite?: string): void;
  setPhrase(index: number, phrase: string): void;
  add(cue: NewCue): void;
  copy(index: number): Value;
  append(copy: Value): void;
  remove(indices: number[]): void;
  reorder(index: number, to: number): void;
}

/** Where each of the cues `before` is among those `after`, given a text that stands for each; `null` if it is gone. */
export function followCues(before: string[], after: string[]): (number | null)[] {
  const places = new Map<string, number[]>();
  const stays = (i: number) => after.length >= before.length && before[i] === after[i];
  for (const [i, cue] of after.entries()) if (!stays(i) && !places.get(cue)?.push(i)) places.set(cue, [i]);
  const found = before.map((cue, i) => (stays(i) ? i : (places.get(cue)?.shift() ?? null)));
  // Those that have changed are the ones left over, unless cues went at the same time.
  const free = [...places.values()].flat().sort((a, b) => a - b);
  return after.length < before.length ? found : found.map((place) => place ?? free.shift() ?? null);
}
