// Reads and writes a scene by its key tables, through the short forms that a text may use for them.
//
// A key path is the long form: ["emitters", "fire", "forces", 0, "drag", "rate"] reaches the 0.2 in `forces: {drag: 0.2}`.
// A key of type `kind`, and an item of one of type `kinds`, is followed by its kind's name, or by a key of every kind.

import type {Key, KeyTables} from "../api";
import {child, isList, isMapping, spelling, valueAt, withChild, withValue} from "./value";
import type {Mapping, Path, Step, Value} from "./value";

/** What a value is expected to be. */
export type Shape =
  | {is: "struct"; keys: Key[]; key?: Key}
  | {is: "named" | "items" | "kinds" | "kind" | "leaf"; key: Key}
  | {is: "unknown"; key?: undefined};

const named = <Row extends {name: string}>(rows: Row[] | undefined, name: Step) =>
  rows?.find((row) => row.name.toLowerCase() === String(name).toLowerCase());

export class SceneKeys {
  readonly root: Shape;

  constructor(readonly described: KeyTables) {
    this.root = {is: "struct", keys: this.table(0)};
  }

  table(index: number | undefined): Key[] {
    return (index === undefined ? undefined : this.described.tables[index]) ?? [];
  }

  shapeOf(key: Key | undefined): Shape {
    if (!key) return {is: "unknown"};
    const {type} = key;
    if (type === "named" || type === "items" || type === "kinds" || type === "kind") return {is: type, key};
    return key.keys === undefined ? {is: "leaf", key} : {is: "struct", keys: this.table(key.keys), key};
  }

  below(shape: Shape, step: Step): Shape {
    switch (shape.is) {
      case "struct":
        return this.shapeOf(named(shape.keys, step));
      case "named":
      case "items":
        return {is: "struct", keys: this.table(shape.key.keys)};
      case "kinds":
        return {is: "kind", key: shape.key};
      case "kind": {
        const [kind, common] = [named(shape.key.kinds, step), this.table(shape.key.keys)];
        return kind ? {is: "struct", keys: [...this.table(kind.keys), ...common]} : this.shapeOf(named(common, step));
      }
      default:
        return {is: "unknown"};
    }
  }

  shapeAt(path: Path): Shape {
    return path.reduce((shape: Shape, step) => this.below(shape, step), this.root);
  }

  /** What a short form leaves out: a list's one item, or a struct's first key. */
  implied(shape: Shape): Shape | undefined {
    if (shape.is === "items" || shape.is === "kinds") return this.below(shape, 0);
    return shape.is === "struct" && shape !== this.root && shape.keys[0] ? this.shapeOf(shape.keys[0]) : undefined;
  }

  /** `shapeAt` for a path through the text as it is written. */
  shapeAtWritten(path: Path): Shape {
    const below = (shape: Shape | undefined, step: Step): Shape => {
      if (!shape) return {is: "unknown"};
      const isListed = shape.is === "items" || shape.is === "kinds";
      const found = isListed && typeof step === "string" ? undefined : this.below(shape, step);
      return found && found.is !== "unknown" ? found : below(this.implied(shape), step);
    };
    return path.reduce(below, this.root);
  }

  /** The long form of one level. What a param or a `case` stands for is not known here, and so stays as it is. */
  expand(shape: Shape, value: Value | undefined): Value | undefined {
    if (value === undefined || value === "" || isIndirect(value)) return value;
    switch (shape.is) {
      case "struct": {
        const [first] = shape.keys;
        const isLong = isMapping(value) && (!value.size || [...value.keys()].some((key) => named(shape.keys, key)));
        return isLong || !first ? value : new Map([[first.name, value]]);
      }
      case "items":
        return isList(value) ? value : [value];
      case "kinds":
        return (isList(value) ? value : [value]).flatMap((item) => this.splitKinds(shape.key, item));
      case "kind":
        return typeof value === "string" ? new Map([[value, ""]]) : value;
      default:
        return value;
    }
  }

  /** One map may name several kinds, and the keys beside them belong to each. */
  private splitKinds(key: Key, item: Value): Value[] {
    if (!isMapping(item) || isIndirect(item)) return [item];
    const kinds = [...item].filter(([name]) => named(key.kinds, name));
    const beside = [...item].filter(([name]) => !named(key.kinds, name));
    return item.size === 0 || kinds.length > 1 ? kinds.map((kind) => new Map([kind, ...beside])) : [item];
  }

  /** The value at a key path, with its own top level in long form too. */
  read(scene: Value | undefined, path: Path): Value | undefined {
    let [shape, value] = [this.root, scene];
    for (const step of path) {
      value = child(this.expand(shape, value), step);
      shape = this.below(shape, step);
    }
    return this.expand(shape, value);
  }

  /** A copy with one key set, or for `undefined` removed. A short form stays while it can say all that is needed. */
  write(scene: Value | undefined, path: Path, value: Value | undefined, shape = this.root): Value | undefined {
    const [step, ...rest] = path;
    if (step === undefined) return value;
    const long = this.expand(shape, scene);
    const before = child(long, step);
    const after = this.write(before, rest, value, this.below(shape, step));
    if (after === before) return scene;
    const changed = withChild(long, step, after);
    return long === scene && scene !== "" ? changed : this.shorten(shape, changed, scene);
  }

  private shorten(shape: Shape, long: Value, written: Value | undefined): Value {
    if (isList(long)) {
      const [only] = long;
      if (isList(written) || only === undefined) return long;
      const joined: Mapping = new Map(long.flatMap((item) => (isMapping(item) ? [...item] : [])));
      const oneKeyEach = long.every((item) => isMapping(item) && item.size === 1) && joined.size === long.length;
      return shape.is === "kinds" && oneKeyEach ? joined : long.length === 1 && !isList(only) ? only : long;
    }
    const first = shape.is === "struct" ? shape.keys[0] : undefined;
    const value = first && isMapping(long) && long.size === 1 ? child(long, first.name) : undefined;
    return value !== undefined && written !== "" && this.expand(shape, value) !== value ? value : long;
  }

  /** How many steps of a path name what `extends` replaces as one. */
  private overrideDepth(section: Step): number {
    const key = named(this.table(0), section);
    return !key?.merges ? 1 : key.type === "named" ? 3 : 2;
  }

  /** A scene's own keys laid over those that it inherits. */
  overlay(own: Value | undefined, inherited: Value | undefined): Value | undefined {
    const lay = (top: Value, base: Value | undefined, depth: number): Value | undefined => {
      if (top === "none" && base !== undefined && depth > 0) return undefined;
      if (depth === 0 || !isMapping(base) || !(isMapping(top) || top === "")) return top;
      const entries = isMapping(top) ? [...top] : [];
      return entries.reduce<Value>(
        (map, [key, value]) => withChild(map, key, lay(value, child(base, key), depth - 1)),
        base,
      );
    };
    if (!isMapping(own) || !isMapping(inherited)) return own;
    return [...own].reduce<Value>(
      (map, [key, value]) => withChild(map, key, lay(value, child(inherited, key), this.overrideDepth(key) - 1)),
      inherited,
    );
  }

  /** `write` for a scene that extends another: an inherited key is copied before a part of it changes. */
  writeOver(own: Value | undefined, inherited: Value | undefined, path: Path, value: Value | undefined) {
    const depth = this.overrideDepth(path[0] ?? "");
    const unit = path.slice(0, depth);
    const base = valueAt(inherited, unit);
    if (base === undefined) return this.write(own, path, value);
    if (path.length < depth && value === undefined) return withValue(own, path, "none");
    const copy = path.length > depth && this.read(own, unit) === undefined;
    return this.write(copy ? this.write(own, unit, base) : own, path, value);
  }
}

/** `$param`, or a `{case: ...}`. */
export function isIndirect(value: Value | undefined): boolean {
  return typeof value === "string" ? value.startsWith("$") : isMapping(value) && spelling(value, "case") !== undefined;
}
