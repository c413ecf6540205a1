// What is selected, hidden and soloed. None of it is part of the scene.

import {computed, signal} from "@preact/signals";
import type {ItemPath} from "../api";
import {samePath} from "../model/value";

/** With nothing selected, the inspector shows the scene's own keys. */
export const selection = signal<ItemPath[]>([]);
export const hidden = signal<ItemPath[]>([]);
export const soloed = signal<ItemPath[]>([]);

export const includes = (items: ItemPath[], item: ItemPath) => items.some((each) => samePath(each, item));
export const toggled = (items: ItemPath[], item: ItemPath) =>
  includes(items, item) ? items.filter((each) => !samePath(each, item)) : [...items, item];

/** As a click does: Shift, Ctrl or Cmd adds to the selection, or takes from it. */
export function select(item: ItemPath, event?: {shiftKey: boolean; ctrlKey: boolean; metaKey: boolean}) {
  selection.value =
    event && (event.shiftKey || event.ctrlKey || event.metaKey) ? toggled(selection.value, item) : [item];
}

export const selectedCues = computed(() =>
  selection.value.flatMap(([section, index]) => (section === "cues" && typeof index === "number" ? [index] : [])),
);
