// The outline's keys.

import {commands} from "../../state/commands";
import {leftTab} from "../../state/layout";
import {hidden, selection, soloed} from "../../state/selection";
import {deleteSelection, duplicateSelection, itemKey, reorderItem, selectedMembers, toggleIn} from "./actions";
import {wantsToAdd} from "./add_menu";
import {choose, cursor, renaming, rowIndex, rows, setOpen} from "./rows";

const PAGE = 20;

const hasFocus = () => document.activeElement?.closest(".outline") != null;
const anySelected = () => selection.value.length > 0;
/** The timeline has its own way with cues, and a key pressed in the inspector is not meant for the whole item. */
const owns = () =>
  anySelected() && (hasFocus() || (selectedMembers().length > 0 && !document.activeElement?.closest("aside")));

function renameSelected() {
  const item = selection.value.at(-1);
  if (!item) return;
  leftTab.value = "Outline";
  setOpen(item[0], true);
  renaming.value = cursor.value = itemKey(item);
}

function moveBy(way: number) {
  const row = rows.value[rowIndex(cursor.value)];
  if (row?.is === "item") reorderItem(row.item, row.place + way);
}

function openAddMenu() {
  leftTab.value = "Outline";
  wantsToAdd.value = true;
}

commands.push(
  {label: "Add to the scene", keys: ["Shift+A"], run: openAddMenu},
  {label: "Rename the selection", keys: ["F2"], run: renameSelected, when: anySelected},
  {label: "Duplicate the selection", keys: ["Ctrl+D"], run: duplicateSelection, when: owns},
  {label: "Delete the selection", keys: ["Delete", "Backspace"], run: deleteSelection, when: owns},
  {label: "Hide the selection", keys: ["H"], run: () => toggleIn(hidden, selection.value), when: anySelected},
  {label: "Solo the selection", keys: ["Shift+H"], run: () => toggleIn(soloed, selection.value), when: anySelected},
  {label: "Show everything", keys: ["Alt+H"], run: () => (hidden.value = soloed.value = [])},
  {label: "Outline: move up", keys: ["Alt+ArrowUp"], run: () => moveBy(-1), when: hasFocus},
  {label: "Outline: move down", keys: ["Alt+ArrowDown"], run: () => moveBy(1), when: hasFocus},
);

export function onTreeKey(event: KeyboardEvent) {
  if (event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey) return;
  const at = Math.max(rowIndex(cursor.value), 0);
  const [row, last] = [rows.value[at], rows.value.length - 1];
  const steps = {ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE, PageDown: PAGE, Home: -at, End: last}[event.key];
  const open = {ArrowLeft: false, ArrowRight: true, Enter: row?.is === "section" && !row.open}[event.key];
  const next = steps === undefined ? undefined : rows.value[Math.max(0, Math.min(at + steps, last))];
  if (next) choose(next, event);
  else if (row?.is === "section" && open !== undefined) setOpen(row.section, open);
  else if (row?.is === "item" && event.key === "Enter") renaming.value = row.key;
  else return;
  event.preventDefault();
}
