// The `cues` of a scene in YAML.

import type {Vector} from "../api";
import {Refusal, type Cue, type CueEditor, type NewCue} from "./cue_editor";
import {negated, offset} from "./offset";
import {isIndirect} from "./scene_keys";
import {asNumber, child, equal, fromNumber, isList, isMapping, mapping, withChild, type Value} from "./value";
import {formatInline} from "./yaml_format";
import {moveMember} from "./yaml_members";
import {rewrite} from "./yaml_rewrite";
import {parseSource, type Source} from "./yaml_source";

const ZERO = ["0", "0", "0"];

function asVector(value: Value | undefined): Vector | undefined {
  const parts = isList(value) ? value : [value, value, value];
  const [x, y, z] = [0, 1, 2].map((axis) => asNumber(parts[axis] ?? "0"));
  return x === undefined || y === undefined || z === undefined ? undefined : [x, y, z];
}

const asWords = (value: Value | undefined): string | undefined =>
  isList(value) ? value.map(asWords).join(" ") : isMapping(value) ? "…" : value;

export class SceneCues implements CueEditor {
  private items: Value[];
  private readonly written: Value | undefined;

  /** `placeOf` tells where the program has put a cue. Inherited cues become the scene's own once one changes. */
  constructor(
    private source: Source,
    private readonly inherited: Value | undefined,
    private readonly placeOf: (index: number) => Vector | undefined,
  ) {
    const cues = (this.written = this.key("cues"));
    this.items = isList(cues) ? [...cues] : !cues || cues === "none" || isIndirect(cues) ? [] : [cues];
  }

  private key(name: string) {
    return child(this.source.root?.value, name) ?? child(this.inherited, name);
  }

  get count() {
    return this.items.length;
  }

  text(): string {
    const {root} = this.source;
    if (!root) throw new Refusal("Mend the scene's text first.");
    if (isIndirect(this.written)) throw new Refusal("A param chooses these cues, so change them in the text.");
    const cues = this.count === 1 && this.written && !isList(this.written) ? this.items[0] : this.items;
    if (equal(cues, this.written)) return this.source.text;
    const needed = this.count > 0 || child(this.inherited, "cues") !== undefined;
    return rewrite(this.source, withChild(root.value, "cues", needed ? cues : undefined));
  }

  private long(index: number) {
    const item = this.items[index];
    return isMapping(item) ? item : mapping({effect: item});
  }

  private field(index: number, name: string) {
    return child(this.long(index), name);
  }

  private timeKey(index: number) {
    const has = (name: string) => this.field(index, name) !== undefined;
    return has("burst_at") || (has("on") && has("shell") && !has("at")) ? "burst_at" : "at";
  }

  private station(index: number) {
    const name = this.field(index, "position");
    const isName = typeof name === "string" && /^\p{L}[^()[\]*+]*$/u.test(name) && this.key("positions");
    return isName && !child(this.key("params"), name) && !child(this.key("locals"), name) ? name : undefined;
  }

  cue(index: number): Cue {
    const field = (name: string) => this.field(index, name);
    const [shell, rotation] = [field("shell"), asVector(field("rotation"))];
    return {
      index,
      label: asWords(field("name") ?? shell ?? field("effect") ?? field("csv")) ?? "cue",
      phrase: typeof shell === "string" && !isIndirect(shell) ? shell : undefined,
      time: field("on") ? undefined : asNumber(field(this.timeKey(index)) ?? "0"),
      atBurst: this.timeKey(index) === "burst_at",
      position: asVector(field("position")),
      station: this.station(index),
      lean: rotation && 0 - rotation[2],
    };
  }

  fields(index: number) {
    return [...this.long(index)];
  }

  setField(index: number, name: string, value: Value | undefined) {
    if (isIndirect(this.items[index])) throw new Refusal("A param chooses this cue, so change it in the text.");
    if (!equal(this.field(index, name), value)) this.items[index] = withChild(this.long(index), name, value);
  }

  /** A key that is missing stays so while it is 0. */
  private adjust(index: number, name: string, change: (value: Value | undefined) => Value | undefined) {
    const before = this.field(index, name);
    const after = change(before);
    if (after === undefined)
      throw new Refusal(`Change "${name}: ${formatInline(before ?? "")}" in the inspector or the text.`);
    if (before !== undefined || !(after === "0" || equal(after, ZERO))) this.setField(index, name, after);
  }

  shift(index: number, seconds: number) {
    this.adjust(index, this.timeKey(index), (time) => offset(time, seconds));
  }

  private leaveStation(index: number, place = this.placeOf(index)) {
    if (this.station(index) !== undefined) this.adjust(index, "position", () => place?.map((part) => fromNumber(part)));
  }

  move(index: number, by: Vector) {
    if (by.some(Boolean)) this.leaveStation(index);
    this.adjust(index, "position", (position) => offset(position, by));
  }

  setStation(index: number, name: string) {
    this.setField(index, "position", name);
  }

  lean(index: number, degrees: number) {
    this.adjust(index, "rotation", (rotation) => offset(rotation, [0, 0, -degrees]));
  }

  mirror(index: number, about: number, place: Vector, opposite?: string) {
    const flipping =
      (axes: number[], shift: number) =>
      (vector: Value = ZERO) => {
        if (!isList(vector)) return undefined;
        const parts = vector.map((part, axis) => (axes.includes(axis) ? negated(part) : part));
        return parts.every((part) => part !== undefined) ? offset(parts, [shift, 0, 0]) : undefined;
      };
    this.adjust(index, "rotation", flipping([1, 2], 0));
    if (opposite && this.station(index)) {
      this.setStation(index, opposite);
      return;
    }
    this.leaveStation(index, place);
    this.adjust(index, "position", flipping([0], 2 * about));
  }

  setPhrase(index: number, phrase: string) {
    if (this.field(index, "csv")) throw new Refusal("This cue stands for a whole sheet. Open that to change it.");
    this.setField(index, "shell", phrase);
    if (this.field(index, "effect") === undefined) return;
    for (const name of ["effect", "set"]) this.setField(index, name, undefined);
  }

  add({phrase, effect, time, position, station, lean}: NewCue) {
    this.items.push(mapping({[phrase ? "burst_at" : "at"]: fromNumber(time), shell: phrase, effect}));
    if (station !== undefined) this.setStation(this.count - 1, station);
    else if (position) this.move(this.count - 1, position);
    if (lean) this.lean(this.count - 1, lean);
  }

  copy(index: number) {
    return this.items[index] ?? "";
  }

  append(copy: Value) {
    this.items.push(copy);
  }

  remove(indices: number[]) {
    const gone = new Set(indices);
    this.items = this.items.filter((_, index) => !gone.has(index));
  }

  /** As text, so that its comments go with it. */
  reorder(index: number, to: number) {
    this.source = parseSource(moveMember(parseSource(this.text()), ["cues", index], to));
    this.items.splice(to, 0, ...this.items.splice(index, 1));
  }
}
