// Values as YAML text, in the manner of the built-in scenes.

import {isList, isMapping, type Value} from "./value";

const WIDEST_LINE = 120;

/** Quoted only where libyaml would misread it. `inFlow` says that it stands inside brackets. */
export function formatScalar(text: string, inFlow: boolean): string {
  if (/\p{Cc}|[\u2028\u2029]/u.test(text)) return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029]/g, escape);
  const special = /^$|^[\s?:,[\]{}#&*!|>'"%@`]|^-(\s|$|--)|^\.\.\.|^<<$|[\s:]$|:\s|\s#/;
  if (!special.test(text) && !(inFlow && /[,[\]{}?:]/.test(text))) return text;
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** On one line. */
export function formatInline(value: Value, inFlow = false): string {
  if (isList(value)) return `[${value.map((item) => formatInline(item, true)).join(", ")}]`;
  if (isMapping(value)) return `{${[...value].map(([key, item]) => formatFlowEntry(key, item)).join(", ")}}`;
  return formatScalar(value, inFlow);
}

export const formatFlowEntry = (key: string, value: Value) =>
  `${formatScalar(key, true)}: ${formatInline(value, true)}`;

/** Whether a key's value gets lines of its own. A scene's sections and their members do, since they grow. */
export function wantsBlock(value: Value, indent: number): boolean {
  if (typeof value === "string" || (isList(value) ? value.length : value.size) === 0) return false;
  const grows = isList(value) ? indent === 0 && value.some(isMapping) : indent <= 2;
  return grows || indent + formatInline(value).length > WIDEST_LINE - 20;
}

/** The lines of a list or a map that is not empty. */
export function formatBlock(value: Value, indent: number): string[] {
  if (isList(value)) return value.flatMap((item) => formatBlockItem(item, indent));
  if (isMapping(value)) return [...value].flatMap(([key, item]) => formatBlockEntry(key, item, indent));
  return [" ".repeat(indent) + formatScalar(value, false)];
}

export function formatBlockEntry(key: string, value: Value, indent: number): string[] {
  const head = `${" ".repeat(indent)}${formatScalar(key, false)}:`;
  return wantsBlock(value, indent) ? [head, ...formatBlock(value, indent + 2)] : [`${head} ${formatInline(value)}`];
}

export function formatBlockItem(value: Value, indent: number): string[] {
  const line = `${" ".repeat(indent)}- ${formatInline(value)}`;
  return isMapping(value) && line.length > WIDEST_LINE ? withDash(formatBlock(value, indent + 2), indent) : [line];
}

/** Makes a list's item of lines that are indented two further. */
export function withDash(lines: string[], indent: number): string[] {
  return lines.map((line, i) => (i === 0 ? `${" ".repeat(indent)}- ${line.slice(indent + 2)}` : line));
}
