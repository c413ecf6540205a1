// The outline as a flat list.

import {computed, signal} from "@preact/signals";
import type {ItemPath} from "../../api";
import {matches} from "../../model/names";
import {child} from "../../model/value";
import {cues} from "../../state/cues";
import {isSheet, own} from "../../state/document";
import {isInherited, memberNames} from "../../state/members";
import {selection} from "../../state/selection";
import {itemKey} from "./actions";

export type Row = {key: string; label: string} & (
  | {is: "scene"}
  | {is: "section"; section: string; count: number; open: boolean}
  | {is: "item"; item: ItemPath; place: number; inherited: boolean}
);

export const filter = signal("");
export const closed = signal<string[]>([]);
/** The keys of the row that the keyboard is on, and of the one whose name is being typed. */
export const cursor = signal("scene");
export const renaming = signal<string | null>(null);

export const selectedKeys = computed(() => new Set(selection.value.map(itemKey)));

function section(name: string, items: {member: string | number; label: string; inherited: boolean}[]): Row[] {
  const found = items.flatMap(({member, label, inherited}, place): Row[] => {
    const item: ItemPath = [name, member];
    return matches(filter.value, label) ? [{is: "item", key: itemKey(item), label, item, place, inherited}] : [];
  });
  if (!found.length && (filter.value || (isSheet.value && name !== "cues"))) return [];
  const open = filter.value !== "" || !closed.value.includes(name);
  const label = name.replace(/^./, (first) => first.toUpperCase());
  return [{is: "section", key: name, label, section: name, count: found.length, open}, ...(open ? found : [])];
}

export const rows = computed((): Row[] => {
  const inherited = !isSheet.value && child(own.value, "cues") === undefined;
  return [
    {is: "scene", key: "scene", label: "Scene"},
    ...[...memberNames.value].flatMap(([name, members]) =>
      section(
        name,
        members.map((member) => ({member, label: member, inherited: isInherited([name, member])})),
      ),
    ),
    ...section(
      "cues",
      cues.value.map(({index, label}) => ({member: index, label, inherited})),
    ),
  ];
});

export const rowIndex = (key: string) => rows.value.findIndex((row) => row.key === key);

export function setOpen(name: string, open: boolean) {
  closed.value = [...closed.value.filter((each) => each !== name), ...(open ? [] : [name])];
}

let anchor = "scene";

/** As a click does: Shift reaches from the last plain choice, and Ctrl or Cmd adds one or takes it away. */
export function choose(row: Row, {shiftKey = false, ctrlKey = false, metaKey = false} = {}) {
  if (shiftKey) {
    const ends = [rowIndex(selectedKeys.value.has(anchor) ? anchor : cursor.value), rowIndex(row.key)];
    const between = rows.value.slice(Math.max(Math.min(...ends), 0), Math.max(...ends) + 1);
    const items = between.flatMap((each) => (each.is === "item" ? [each.item] : []));
    anchor = rows.value[ends[0] ?? 0]?.key ?? row.key;
    selection.value = ends[0] === Math.min(...ends) ? items : items.reverse();
  } else if (row.is === "item") {
    const others = ctrlKey || metaKey ? selection.value.filter((item) => itemKey(item) !== row.key) : [];
    selection.value = (ctrlKey || metaKey) && selectedKeys.value.has(row.key) ? others : [...others, row.item];
    anchor = row.key;
  } else if (row.is === "scene") {
    selection.value = [];
  }
  cursor.value = row.key;
}
