// Adds to a value as it is written, so that a drag keeps its ranges, expressions and curves.

import type {Vector} from "../api";
import {asNumber, child, fromNumber, isList, isMapping, withChild, type Mapping, type Value} from "./value";

const NUMBER = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const LAST_TERM = new RegExp(String.raw`^(.*[\w)\]])(?<!(?<![\w])\d+\.?e)\s*([-+])\s*(${NUMBER})$`, "is");
const FIRST_TERM = new RegExp(String.raw`^(-?${NUMBER})(\s*[-+].*)$`, "is");
const LAST_VECTOR = /^(.*\S)\s*\+\s*\[([^[\]]*)\]$/s;
const LOOSER_THAN_SUM = /[?<>=|&]|\b(?:and|or|not)\b/;

const decimalsOf = (number: string) => Math.min(/\.(\d+)/.exec(number)?.[1]?.length ?? 0, 12);
const sum = (number: string, by: number, decimals: number) =>
  fromNumber(Number(number) + by, Math.max(decimals, decimalsOf(number)));

/** With all that stands in brackets or quotes blanked out. */
function outermost(expression: string): string {
  let depth = 0;
  return expression
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => "_".repeat(quoted.length))
    .replace(/[^]/g, (character) => {
      depth += Number("([".includes(character)) - Number(")]".includes(character));
      return depth > 0 ? "_" : character;
    });
}

const asOperand = (expression: string) =>
  LOOSER_THAN_SUM.test(outermost(expression)) ? `(${expression})` : expression;

/** Applies `add` to each end of a range, or else to the whole. */
function eachEnd(text: string, add: (end: string) => string): string {
  const dots = outermost(text).indexOf("..");
  const ends = dots < 0 ? [text] : [text.slice(0, dots), text.slice(dots + 2)];
  return ends.map((end) => end.replace(/\S(.*\S)?/s, add)).join("..");
}

function addNumber(text: string, by: number, decimals: number): string {
  if (asNumber(text) !== undefined) return sum(text, by, decimals);
  const operand = asOperand(text);
  const last = LAST_TERM.exec(operand);
  const first = FIRST_TERM.exec(operand);
  if (first && !last) return sum(first[1] ?? "", by, decimals) + (first[2] ?? "");
  const term = sum(last ? `${last[2]}${last[3]}` : "0", by, decimals);
  const rest = last?.[1] ?? operand;
  return term === "0" ? rest : term.startsWith("-") ? `${rest} - ${term.slice(1)}` : `${rest} + ${term}`;
}

function addVector(text: string, by: Vector, decimals: number): string {
  const operand = asOperand(text);
  const last = LAST_VECTOR.exec(operand);
  const written = last?.[2]?.split(",").map((part) => part.trim()) ?? [];
  const folds = written.length === 3 && written.every((part) => asNumber(part) !== undefined);
  const term = by.map((amount, axis) => sum((folds && written[axis]) || "0", amount, decimals));
  const rest = (folds && last?.[1]) || operand;
  return term.every((part) => part === "0") ? rest : `${rest} + [${term.join(", ")}]`;
}

type Add = (value: Value) => Value | undefined;

/** `undefined` unless it works for all. */
function eachMember(members: Value, add: Add): Value | undefined {
  if (typeof members === "string") return undefined;
  const values = [...members.values()].flatMap((member) => [add(member)]).filter((value) => value !== undefined);
  if (isList(members)) return values.length === members.length ? values : undefined;
  return values.length === members.size
    ? new Map([...members.keys()].map((at, i) => [at, values[i] ?? ""]))
    : undefined;
}

/** The stops of a curve, the points of a path, or the options of a choice or a selection. */
function eachStop(form: Mapping, add: Add): Value | undefined {
  const key = ["over_life", "over_time", "curve", "path", "pick", "choose", "of"].find((each) => child(form, each));
  const addToStop: Add = (stop) => {
    const value = child(stop, "value");
    const added = add(value ?? stop);
    return value === undefined || added === undefined ? added : withChild(stop, "value", added);
  };
  const stops = key && eachMember(child(form, key) ?? "", addToStop);
  if (!key || !stops) return undefined;
  const [changed, otherwise] = [withChild(form, key, stops), child(form, "else")];
  const added = otherwise === undefined ? undefined : add(otherwise);
  return otherwise === undefined ? changed : added && withChild(changed, "else", added);
}

/**
 * A value that is greater by `by`, or `undefined` if it cannot be written, as for a `$param` or a track. A missing
 * value counts as 0. With a number, each component of a vector grows by it.
 */
export function offset(value: Value | undefined, by: number | Vector, decimals = 3): Value | undefined {
  const given = value === undefined || value === "" ? "0" : value;
  if ([by].flat().every((amount) => fromNumber(amount, decimals) === "0")) return given;
  const add: Add = (part) => offset(part, by, decimals);
  if (isMapping(given)) return eachStop(given, add);
  if (typeof given === "string" && given.includes("$")) return undefined;
  if (typeof by === "number")
    return isList(given) ? eachMember(given, add) : eachEnd(given, (end) => addNumber(end, by, decimals));
  if (!isList(given) && asNumber(given) === undefined) return eachEnd(given, (end) => addVector(end, by, decimals));
  const parts = isList(given) ? given : [given, given, given];
  const moved = by.map((amount, axis) => offset(parts[axis], amount, decimals)).filter((part) => part !== undefined);
  return moved.length < 3 ? undefined : parts.length === 2 && moved[2] === "0" ? moved.slice(0, 2) : moved;
}

/** The number's negative, in the same manner. */
export function negated(value: Value | undefined): Value | undefined {
  if (value === undefined || value === "") return "0";
  if (isMapping(value)) return eachStop(value, negated);
  if (isList(value) || value.includes("$")) return undefined;
  return eachEnd(value, (end) => {
    if (asNumber(end) !== undefined) return String(0 - Number(end));
    return /^-_+\)$/.test(outermost(end)) && end[1] === "(" ? end.slice(2, -1) : `-(${end})`;
  });
}
