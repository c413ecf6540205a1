// What a drag of a handle writes. Amounts are totals since the drag began.

import {batch} from "@preact/signals";
import type {Handle, Vector} from "../../api";
import {isPlain} from "../../model/kept_camera";
import {offset} from "../../model/offset";
import {gimbalAxes} from "../../model/projection";
import {asNumber, fromNumber, isList, type Path, type Value} from "../../model/value";
import {rotate, scale, X, Y, Z} from "../../model/vector";
import {formatInline} from "../../model/yaml_format";
import {leanCues, moveCues} from "../../state/cues";
import {change, facts, isSheet, readKey, setKeys, text} from "../../state/document";
import {tell} from "../../state/status";

const isCue = ({item}: Handle) => item[0] === "cues";
const cueIndices = (handles: Handle[]) => handles.filter(isCue).map(({item}) => Number(item[1]));
const turnKey = ({turns}: Handle) => turns?.at(-1);

/** A part that is not a plain number counts as 0. */
function numbersOf(value: Value | undefined): Vector {
  const part = (axis: number) => asNumber(isList(value) ? value[axis] : value) ?? 0;
  return [part(0), part(1), part(2)];
}

function spell(vector: Vector, decimals: number): Value {
  const parts = vector.map((part) => fromNumber(part, decimals));
  return facts.value?.pixels && parts[2] === "0" ? parts.slice(0, 2) : parts;
}

/** The axes of its three rings, with `null` for one about which it cannot be turned. */
export function turnAxes(handle: Handle): (Vector | null)[] {
  if (!handle.turns) return [];
  if (isSheet.value || facts.value?.pixels || turnKey(handle) === "heading") return [null, null, Z];
  return turnKey(handle) === "rotation" ? gimbalAxes(numbersOf(readKey([...handle.item, ...handle.turns]))) : [X, Y, Z];
}

/** One drag, which is one step to undo. Its methods return whether the change could be written. */
export class HandleEdit {
  private readonly before = text.value;

  constructor(private readonly handles: Handle[]) {}

  move(by: Vector, decimals: number): boolean {
    const movable = this.handles.filter(({moves}) => moves);
    const moveAllCues = () => moveCues(cueIndices(movable), by, this);
    return this.write(movable, "moves", moveAllCues, (value, {position}) =>
      offset(value ?? spell(position, 4), by, decimals),
    );
  }

  turn(ring: number, angle: number): boolean {
    const turnable = this.handles.filter((handle) => turnAxes(handle)[ring]);
    const axis = [X, Y][ring] ?? Z;
    const lean = () => leanCues(cueIndices(turnable), -angle, this);
    return this.write(turnable, "turns", axis === Z ? lean : null, (value, handle) => {
      if (turnKey(handle) === "rotation") return offset(value, scale(axis, angle));
      if (turnKey(handle) === "heading") return offset(value, angle);
      const way = value === undefined ? handle.direction : isPlain(value) ? numbersOf(value) : undefined;
      return way && spell(rotate(way, axis, angle), 3);
    });
  }

  /** With no `editCues`, cues are changed by their keys as the rest are. */
  private write(
    handles: Handle[],
    key: "moves" | "turns",
    editCues: (() => boolean) | null,
    changed: (value: Value | undefined, handle: Handle) => Value | undefined,
  ): boolean {
    const others = handles.filter((handle) => !editCues || !isCue(handle));
    if (!others.length) return editCues?.() ?? false;
    return batch(() => {
      if (text.value !== this.before) change({text: this.before}, this);
      const changes = others.map((handle): [Path, Value | undefined] => {
        const path = [...handle.item, ...(handle[key] ?? [])];
        return [path, changed(readKey(path), handle)];
      });
      const [refused] = changes.find(([, value]) => value === undefined) ?? [];
      if (refused) {
        const written = `${refused.join(".")}: ${formatInline(readKey(refused) ?? "")}`;
        tell(`A drag cannot change "${written}". Change it in the inspector or the text.`, true);
        return false;
      }
      if (others.length < handles.length && !editCues?.()) return false;
      setKeys(changes, this);
      return true;
    });
  }
}
