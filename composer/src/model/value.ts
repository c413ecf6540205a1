// What a YAML text means, as immutable data. Every scalar is its text, since only the renderer knows what that means.

/** A `Map` keeps its order, which an object does not for keys such as a curve's `0.5` and `1`. */
export type Value = string | List | Mapping;
export type List = readonly Value[];
export type Mapping = ReadonlyMap<string, Value>;
export type Step = string | number;
export type Path = readonly Step[];

export const isList = (value: Value | undefined): value is List => Array.isArray(value);
export const isMapping = (value: Value | undefined): value is Mapping => value instanceof Map;

export const namesIn = (value: Value | undefined) => (isMapping(value) ? [...value.keys()] : []);

/** For keys that are not numbers. Those with no value are left out. */
export function mapping(entries: Record<string, Value | undefined>): Mapping {
  return new Map(Object.entries(entries).filter((entry): entry is [string, Value] => entry[1] !== undefined));
}

export function equal(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, i) => equal(item, b[i]));
  return isMapping(a) && isMapping(b) && equal([...a], [...b]);
}

export const samePath = (a: Path | undefined, b: Path | undefined) => JSON.stringify(a) === JSON.stringify(b);

/** The key as the map spells it: exactly, or else in any letter case. */
export function spelling(map: Mapping, key: string): string | undefined {
  return map.has(key) ? key : [...map.keys()].find((each) => each.toLowerCase() === key.toLowerCase());
}

export function child(value: Value | undefined, step: Step): Value | undefined {
  if (typeof step === "number") return isList(value) ? value[step] : undefined;
  return isMapping(value) ? value.get(spelling(value, step) ?? step) : undefined;
}

export const valueAt = (value: Value | undefined, path: Path) => path.reduce(child, value);

/** A copy with one child replaced, added, or for `undefined` removed. */
export function withChild(parent: Value | undefined, step: Step, value: Value | undefined): Value {
  if (typeof step === "number") {
    const items = isList(parent) ? [...parent] : [];
    items.splice(step, 1, ...(value === undefined ? [] : [value]));
    return items;
  }
  const map = new Map(isMapping(parent) ? parent : []);
  const key = spelling(map, step) ?? step;
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return map;
}

/** The same for a child at any depth. Missing parents are made. */
export function withValue(root: Value | undefined, path: Path, value: Value | undefined): Value | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const before = child(root, step);
  const after = withValue(before, rest, value);
  return after === before ? root : withChild(root, step, after);
}

/** The number that a scalar spells, or `undefined` for an expression or anything else. */
export function asNumber(value: Value | undefined): number | undefined {
  return typeof value === "string" && /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(value) ? Number(value) : undefined;
}

export const fromNumber = (number: number, decimals = 3): string => String(Number(number.toFixed(decimals)));
