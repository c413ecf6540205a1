// Params have no key table, so their controls are guessed from their values, and their help is their comments.

import {hexOf} from "./color";
import {stopsOf} from "./curve";
import {asNumber, child, isList, type Value} from "./value";
import {leadingNumber, rangeEnds, type Spec} from "./value_forms";
import {lineEnd, membersAlong, type Source} from "./yaml_source";

/** Words are `raw`. */
export function guessType(value: Value | undefined, colors: Record<string, string>): Spec["type"] {
  const isColor = (each: Value | undefined): boolean =>
    typeof each === "string" &&
    asNumber(each) === undefined &&
    hexOf(rangeEnds(each)?.[0] ?? each, colors) !== undefined;
  const first = stopsOf(value)?.[0]?.value ?? child(child(value, "pick"), 0);
  if (first !== undefined) return guessType(first, colors);
  if (isColor(value)) return "color";
  if (isList(value)) return value.some(isColor) ? "color" : "vector";
  if (typeof value !== "string" || leadingNumber(value) || rangeEnds(value)) return "number";
  if (/^(true|false)$/i.test(value)) return "flag";
  return /[(*+?]| [-/] /.test(value) ? "number" : "raw";
}

/** The comment that ends a param's line. */
export function commentOn(source: Source, section: string, name: string): string | undefined {
  const [, member] = membersAlong(source, [section, name]);
  if (!member) return undefined;
  const from = member.node.style === "block" ? (member.key?.to ?? member.to) : member.to;
  return /^[:,]?\s+#\s*(.+)/.exec(source.text.slice(from, lineEnd(source.text, from)))?.[1];
}
