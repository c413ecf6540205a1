// The times, lengths and angles in a cue sheet's cells. A new one is spelt like the one that it replaces.

import type {Sheet, SheetColumn} from "../api";

const NUMBER_AND_UNIT = /^(.*[\d.,])(\s*(.*))$/s;
const MAY_GROUP = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Grouped thousands lose their marks. A lone mark before three digits is what the rest of the sheet says. */
function parseNumber(text: string, decimalMark: string): {number: number; mark: string | undefined; decimals: number} {
  const plain = text.replace("\u2212", "-").replace(/[\s'\u2019]/g, "");
  const marks = plain.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  const mayGroup = MAY_GROUP.test(plain) && last !== decimalMark;
  const mark = mayGroup || (marks.length > 1 && marks[0] === last) ? undefined : last;
  const [whole = "", fraction = ""] = mark ? plain.split(mark) : [plain];
  const number = Number(whole.replace(/[.,]/g, "") + (fraction && `.${fraction}`));
  return {number, mark, decimals: fraction.length};
}

export class Measure {
  constructor(
    private readonly column: Pick<SheetColumn, "scale" | "fps">,
    private readonly sheet: Pick<Sheet, "separator" | "decimalMark" | "units">,
  ) {}

  private split(cell: string) {
    const [, digits = "", suffix = "", unit = ""] = NUMBER_AND_UNIT.exec(cell) ?? [];
    const known = Object.hasOwn(this.sheet.units, unit) ? this.sheet.units[unit] : NaN;
    return {parts: digits.split(":"), suffix, scale: (unit ? known : this.column.scale) ?? NaN};
  }

  /** In seconds, metres or degrees: 0 if it is empty, and `undefined` if it is no number. */
  read(cell: string): number | undefined {
    if (!cell) return 0;
    const {parts, scale} = this.split(cell);
    const clock = parts.map((part) => Number(part.replace(",", ".")));
    const number =
      parts.length === 1
        ? parseNumber(parts[0] || "?", this.sheet.decimalMark).number * scale
        : clock.reduce((sum, part, i) => (i === 3 ? sum + part / this.column.fps : sum * 60 + part));
    return Number.isFinite(number) ? number : undefined;
  }

  /** To a thousandth of a second, metre or degree, or to the frame. */
  write(number: number, like: string): string {
    const {parts, suffix, scale} = this.split(this.read(like) === undefined ? "" : like);
    const last = parts.at(-1) ?? "";
    if (parts.length > 1 && number >= 0) return this.clock(number, parts) + suffix;
    const [unit, unitSuffix] = parts.length > 1 ? [this.column.scale, ""] : [scale, suffix];
    const {mark, decimals} = parseNumber(last, this.sheet.decimalMark);
    const needed = this.column.fps && !suffix ? 0 : Math.max(0, Math.ceil(3 + Math.log10(unit) - 1e-9));
    return this.decimal(number / unit, mark ? decimals : 0, needed, mark) + unitSuffix;
  }

  private decimal(number: number, fewest: number, most: number, mark = this.sheet.decimalMark): string {
    const rounded = Number(number.toFixed(Math.min(Math.max(fewest, most), 12)));
    const shortest = String(rounded).split(".")[1]?.length ?? 0;
    const text = rounded.toFixed(Math.min(Math.max(fewest, shortest), 12)).replace(".", mark);
    // 1.234 may pass for thousands, unless commas part the cells or such a number stood here before.
    const isClear = mark === this.sheet.decimalMark && (fewest === 3 || (mark === "." && this.sheet.separator === ","));
    return !isClear && MAY_GROUP.test(text) ? `${text}0` : text;
  }

  private clock(seconds: number, like: string[]): string {
    const {fps} = this.column;
    const hasFrames = like.length === 4;
    const [, mark, fraction = ""] = /([.,])(\d*)/.exec(like.at(-1) ?? "") ?? [];
    const steps = hasFrames ? fps : 1000;
    let whole = Math.floor(seconds);
    let rest = Math.round((seconds - whole) * steps);
    if (rest >= steps) [whole, rest] = [whole + 1, 0];
    const minutes = Math.floor(whole / 60);
    const fields = like.length > 2 ? [Math.floor(minutes / 60), minutes % 60, whole % 60] : [minutes, whole % 60];
    const text = [...fields, ...(hasFrames ? [rest] : [])]
      .map((field, i) => String(field).padStart(i === 0 && !/^0\d/.test(like[0] ?? "") ? 1 : 2, "0"))
      .join(":");
    const decimals = String(rest).padStart(3, "0").replace(/0+$/, "").padEnd(fraction.length, "0");
    return hasFrames || !decimals ? text : text + (mark ?? this.sheet.decimalMark) + decimals;
  }
}
