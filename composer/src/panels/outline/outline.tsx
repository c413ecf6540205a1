// The scene's parts as a tree. Only the rows in view are made, so that thousands of cues cost nothing.

import "./outline.css";
import {useSignalEffect} from "@preact/signals";
import {useLayoutEffect, useRef, useState} from "preact/hooks";
import {selection} from "../../state/selection";
import {startDrag} from "../../widgets/drag";
import {Icon, IconButton} from "../../widgets/icon";
import {MenuButton} from "../../widgets/menu";
import {deleteSelection, duplicateSelection, itemKey, reorderItem} from "./actions";
import {addMenu, wantsToAdd} from "./add_menu";
import {onTreeKey} from "./keys";
import {RowContent} from "./row";
import {choose, cursor, filter, renaming, rowIndex, rows, selectedKeys, setOpen, type Row} from "./rows";

/** As `--row`. */
const HEIGHT = 24;
const SPARE_ROWS = 8;

/** The row of the same section that is nearest to a place in the list. */
function dropTarget(from: number, wanted: number): number {
  let at = from;
  const way = Math.sign(wanted - from);
  while (at !== wanted && rows.value[at + way]?.is === "item") at += way;
  return at;
}

export function Outline() {
  const tree = useRef<HTMLDivElement>(null);
  const toolbar = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [drop, setDrop] = useState<{from: number; to: number} | null>(null);

  useSignalEffect(() => {
    const last = selection.value.at(-1);
    if (last) cursor.value = itemKey(last);
  });
  useSignalEffect(() => {
    if (wantsToAdd.value) toolbar.current?.querySelector("button")?.click();
    wantsToAdd.value = false;
  });
  useLayoutEffect(() => {
    const [element, y] = [tree.current, rowIndex(cursor.value) * HEIGHT];
    if (element && y >= 0)
      element.scrollTop = Math.max(y + HEIGHT - element.clientHeight, Math.min(element.scrollTop, y));
  }, [cursor.value, renaming.value]);

  function onPointerDown(down: PointerEvent, row: Row, from: number) {
    const element = tree.current;
    if (
      !element ||
      down.button !== 0 ||
      (down.target instanceof Element && down.target.closest("button, input, .popup"))
    )
      return;
    choose(row, down);
    if (row.is === "section") setOpen(row.section, !row.open);
    if (row.is !== "item") return;
    let to = from;
    startDrag(
      down,
      ({event: {clientY}}) => {
        const box = element.getBoundingClientRect();
        element.scrollTop += Math.min(clientY - box.top, 0) + Math.max(clientY - box.bottom, 0);
        to = dropTarget(from, Math.floor((clientY - box.top + element.scrollTop) / HEIGHT));
        setDrop({from, to});
      },
      ({event}) => {
        const target = rows.value[to];
        setDrop(null);
        if (event.type === "pointerup" && to !== from && target?.is === "item") reorderItem(row.item, target.place);
      },
    );
  }

  function onDoubleClick({target}: MouseEvent, row: Row) {
    if (row.is === "item" && !(target instanceof Element && target.closest("button"))) renaming.value = row.key;
  }

  const count = Math.ceil(innerHeight / HEIGHT) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(Math.floor(top / HEIGHT) - SPARE_ROWS, rows.value.length - count));
  const nothing = selection.value.length === 0;
  return (
    <div class="panel grow outline">
      <div class="toolbar" ref={toolbar}>
        <MenuButton label="Add" class="add" items={addMenu}>
          <Icon name="add" /> Add
        </MenuButton>
        <input
          class="grow"
          aria-label="Filter the outline"
          placeholder="Filter"
          spellcheck={false}
          value={filter.value}
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
        <IconButton icon="copy" label="Duplicate" shortcut="Ctrl+D" disabled={nothing} onClick={duplicateSelection} />
        <IconButton icon="delete" label="Delete" shortcut="Del" disabled={nothing} onClick={deleteSelection} />
      </div>
      <div
        ref={tree}
        class="scrolls"
        role="tree"
        aria-label="Parts of the scene"
        aria-multiselectable
        aria-activedescendant={`outline-${rowIndex(cursor.value)}`}
        tabIndex={0}
        onKeyDown={onTreeKey}
        onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      >
        <div style={{height: rows.value.length * HEIGHT, paddingTop: first * HEIGHT}}>
          {rows.value.slice(first, first + count).map((row, i) => (
            <div
              key={row.key}
              id={`outline-${first + i}`}
              role="treeitem"
              aria-label={row.label}
              aria-level={row.is === "item" ? 2 : 1}
              aria-expanded={row.is === "section" ? row.open : undefined}
              aria-selected={row.is === "scene" ? nothing : selectedKeys.value.has(row.key)}
              data-cursor={row.key === cursor.value || undefined}
              data-drop={drop?.to === first + i ? Math.sign(drop.to - drop.from) : undefined}
              onPointerDown={(event) => onPointerDown(event, row, first + i)}
              onDblClick={(event) => onDoubleClick(event, row)}
            >
              <RowContent row={row} />
            </div>
          ))}
        </div>
        {!filter.value && rows.value.every((row) => row.is === "scene" || (row.is === "section" && !row.count)) && (
          <p class="dim">The scene is empty. Add an emitter to begin.</p>
        )}
      </div>
    </div>
  );
}
