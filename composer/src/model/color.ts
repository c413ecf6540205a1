// Plain colours, as the `#rrggbb` that a picker takes.

import {asNumber, isList, type Value} from "./value";

const fromBytes = (bytes: number[]) =>
  `#${bytes
    .map((byte) =>
      Math.round(Math.max(0, Math.min(byte, 255)))
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;

/** `undefined` for anything that would have to be evaluated. */
export function hexOf(value: Value | undefined, names: Record<string, string>): string | undefined {
  const numbers = (isList(value) ? value : [value, value, value]).map(asNumber);
  if (numbers.length === 3 && numbers.every((each) => each !== undefined))
    return fromBytes(numbers.map((each) => each * 255));
  if (typeof value !== "string") return undefined;
  const word = value.toLowerCase();
  const hex = Object.hasOwn(names, word) ? (names[word] ?? "") : word;
  if (/^#[\da-f]{3}$/.test(hex)) return hex.replace(/\w/g, "$&$&");
  return /^#[\da-f]{6}$/.test(hex) ? hex : undefined;
}

export function mixHex(a: string, b: string, share: number): string {
  const byte = (hex: string, at: number) => parseInt(hex.slice(at, at + 2), 16);
  return fromBytes([1, 3, 5].map((at) => byte(a, at) * (1 - share) + byte(b, at) * share));
}
