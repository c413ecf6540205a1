// Times as people read and type them.

/** Such as `1:02.50`. */
export function formatTime(seconds: number, decimals = 2): string {
  const size = Number(Math.abs(seconds).toFixed(decimals));
  const rest = (size % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${seconds < 0 && size ? "-" : ""}${Math.floor(size / 60)}:${rest}`;
}

/**
 * The frame that `62.5`, `1:02.5`, `62.5s` or `120f` names. After a sign it counts from `present`. A bare number is in
 * `unit`.
 */
export function parseTime(text: string, fps: number, present: number, unit: "s" | "f"): number | undefined {
  const found = /^([-+]?)((?:\d+:){0,2}(?:\d+\.?\d*|\.\d+))([sf]?)$/.exec(text.toLowerCase().replace(/\s/g, ""));
  if (!found) return undefined;
  const [, sign, digits = "", stated] = found;
  const amount = digits.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const frames = digits.includes(":") || (stated ? stated : unit) === "s" ? amount * fps : amount;
  return sign ? present + (sign === "-" ? -frames : frames) : frames;
}

/** Seconds between a ruler's labels, and the parts into which ticks divide them. */
const STEPS = [
  [0.05, 5],
  [0.1, 5],
  [0.2, 4],
  [0.5, 5],
  [1, 4],
  [2, 4],
  [5, 5],
  [10, 5],
  [15, 3],
  [30, 6],
  [60, 4],
  [120, 4],
  [300, 5],
  [600, 5],
] as const;

/** The finest round step that is at least so long. */
export const rulerStep = (least: number): readonly [seconds: number, parts: number] =>
  STEPS.find(([step]) => step >= least) ?? [1800 * 2 ** Math.max(0, Math.ceil(Math.log2(least / 1800))), 6];
