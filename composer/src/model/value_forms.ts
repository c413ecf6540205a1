// The forms that a value may take, told apart by how they are written, and turned one into another.

import type {Key} from "../api";
import {hexOf} from "./color";
import {holderOf, stopsOf} from "./curve";
import {asNumber, child, isList, isMapping, mapping, type Value} from "./value";
import {formatInline} from "./yaml_format";

export type Form = "constant" | "range" | "pick" | "over_life" | "over_time" | "curve" | "expression";

/** What a value is to be, and where it is evaluated. */
export type Spec = Omit<Key, "keys" | "kinds"> & {isClipTimed?: boolean};

/** Says whether a value is a plain colour. */
export type IsColor = (value: Value) => boolean;

export const isSpatial = ({type}: Spec) => type === "vector" || type === "extent" || type === "pair";
/** It takes ranges, curves and the like. */
export const isVarying = (spec: Spec) => isSpatial(spec) || spec.type === "number" || spec.type === "color";

/** It holds words or a file's name, and no expression. */
export const isWords = ({type}: Spec) => type === "text" || type === "raw" || type === "image";

const WHEN = ["at load", "once", "over time", "at birth", "once placed", "each tick", "when drawn"];
const isAsLateAs = (spec: Spec, when: string) => isVarying(spec) && WHEN.indexOf(spec.when ?? "") >= WHEN.indexOf(when);

/** A value as it is typed into a field. */
export const asTyped = (value: Value) => (typeof value === "string" ? value : formatInline(value));

/** The ends of `a..b`, whatever they are. */
export function rangeEnds(value: Value): [string, string] | undefined {
  const [low, high, ...more] = typeof value === "string" ? value.split("..").map((end) => end.trim()) : [];
  return low && high && !more.length ? [low, high] : undefined;
}

/** `5500 * amount` is the number 5500 and a rest, which a slider can leave alone. */
export function leadingNumber(value: Value): {number: number; rest: string} | undefined {
  const [, digits, rest = ""] = (typeof value === "string" ? /^(\S+)( [-+*/] .+)?$/.exec(value) : null) ?? [];
  const number = asNumber(digits);
  return number === undefined ? undefined : {number, rest};
}

export function formOf(spec: Spec, value: Value, isColor: IsColor): Form {
  if (isMapping(value))
    return (stopsOf(value) && holderOf(value)) ?? (isList(child(value, "pick")) ? "pick" : "expression");
  const isPlain = spec.type === "color" ? isColor : (each: Value) => asNumber(each) !== undefined;
  if (isPlain(value)) return "constant";
  if (isList(value)) return isSpatial(spec) && value.length >= 2 && value.length <= 3 ? "constant" : "expression";
  return rangeEnds(value)?.every(isPlain) ? "range" : "expression";
}

/** Those that make sense where the key is evaluated. */
export function formsFor(spec: Spec): Form[] {
  const offered: [Form, boolean][] = [
    ["constant", true],
    ["range", isAsLateAs(spec, "once")],
    ["pick", isAsLateAs(spec, "once")],
    ["over_life", isAsLateAs(spec, "each tick")],
    ["over_time", isAsLateAs(spec, "over time")],
    ["curve", isAsLateAs(spec, "over time")],
    ["expression", true],
  ];
  return offered.flatMap(([form, isOffered]) => (isOffered ? [form] : []));
}

/** What a key starts from, if it has no default. */
export function neutral(spec: Spec): Value {
  if (spec.type === "color") return "white";
  if (spec.type === "vector") return ["0", "0", "0"];
  if (spec.type === "flag") return "false";
  return spec.choices?.[0] ?? String(Math.max(spec.min ?? 1, Math.min(1, spec.max ?? 1)));
}

/** The first constant that a value holds. */
function constantIn(spec: Spec, value: Value, isColor: IsColor): Value | undefined {
  if (formOf(spec, value, isColor) === "constant") return value;
  const picks = child(value, "pick");
  const parts = stopsOf(value)?.map((stop) => stop.value) ?? (isList(picks) ? picks : rangeEnds(value));
  const leading = spec.type === "color" || spec.type === "vector" ? undefined : leadingNumber(value);
  const found = parts?.map((part) => constantIn(spec, part, isColor)) ?? [];
  // A curve often starts from nothing, which would hide the particles.
  return found.find((each) => each && asNumber(each) !== 0) ?? found[0] ?? leading?.number.toString();
}

interface Surroundings {
  isColor: IsColor;
  /** The key's default. */
  preset: Value | undefined;
  /** Where a first keyframe goes. */
  time: string;
}

/** Where the new form can hold the old value whole, it does, so that the picture stays as it was. */
export function convert(spec: Spec, value: Value, form: Form, {isColor, preset, time}: Surroundings): Value {
  const constant = constantIn(spec, value, isColor) ?? constantIn(spec, preset ?? "", isColor) ?? neutral(spec);
  const stops = stopsOf(value)?.map((stop) => stop.value);
  const held = stops ? constant : value;
  switch (form) {
    case "constant":
      return constant;
    case "range": {
      const spread = (end: Value) => (typeof end === "string" && !rangeEnds(end) ? `${end}..${end}` : end);
      if (spec.type === "color") return spread(isList(constant) ? (hexOf(constant, {}) ?? "white") : constant);
      return isList(constant) ? constant.map(spread) : spread(constant);
    }
    case "pick":
      return mapping({pick: stops ?? [held, held]});
    case "over_life":
      return mapping({over_life: stops ?? [held, held]});
    case "over_time":
      return mapping({over_time: new Map([[time, held]])});
    case "curve":
      return mapping({over: isAsLateAs(spec, "each tick") ? "speed" : "t", curve: stops ?? [held, held]});
    case "expression":
      return value;
  }
}
