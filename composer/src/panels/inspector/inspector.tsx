// The keys of the selected item or of the scene, made from the key tables.

import "./inspector.css";
import "./editors/editors.css";
import {batch, signal, useSignalEffect} from "@preact/signals";
import {useRef} from "preact/hooks";
import type {ItemPath, Key} from "../../api";
import {isIndirect} from "../../model/scene_keys";
import {commands} from "../../state/commands";
import {file, isSheet, keys, own} from "../../state/document";
import {rightTab} from "../../state/layout";
import {selection} from "../../state/selection";
import {Icon, IconButton, isIconName} from "../../widgets/icon";
import {Group} from "./group";
import {Hint} from "./hint";
import {Params} from "./params";
import {Fault} from "./row";
import {Matches} from "./search";
import {SheetRow} from "./sheet_row";
import {read} from "./store";
import {AsText, ITEM_SECTIONS, Struct} from "./tree";

const query = signal("");
const wantsSearch = signal(false);

commands.push({
  label: "Search the inspector's keys",
  keys: ["/", "Ctrl+K"],
  run: () =>
    batch(() => {
      rightTab.value = "Inspector";
      wantsSearch.value = true;
    }),
});

/** What nearly every one of them is tuned by, so that a new one has something to take hold of. */
const USUAL: Record<string, string[]> = {
  scene: ["duration", "background", "camera", "post", "sky", "music"],
  sheet: ["music"],
  emitters: ["rate", "shape", "life", "speed", "forces", "size", "color", "draw"],
  objects: ["position", "material"],
  lights: ["color", "intensity"],
  gases: ["box", "buoyancy", "draw"],
  cues: ["position", "set"],
};
const isUsual = (section: string) => (key: Key) => USUAL[section]?.includes(key.name) ?? false;

function ParamsGroup({section, isFolded}: {section: "params" | "locals"; isFolded: boolean}) {
  const help = keys.value.shapeAt([section]).key?.help ?? "";
  // Folding it beside an item does not fold it for the scene.
  const path = isFolded ? [section, "", "folded"] : [section];
  return (
    <Group path={path} title={section} label={section} help={help} isUnset={isFolded}>
      <Params section={section} />
    </Group>
  );
}

function SceneKeys() {
  const table = keys.value.table(0).filter(({name}) => ![...ITEM_SECTIONS, "params", "locals"].includes(name));
  return (
    <>
      <ParamsGroup section="params" isFolded={false} />
      {!isSheet.value && read(["locals"]) !== undefined && <ParamsGroup section="locals" isFolded />}
      <hr />
      <Struct path={[]} table={table} always={isUsual(isSheet.value ? "sheet" : "scene")} />
    </>
  );
}

function ItemKeys({item}: {item: ItemPath}) {
  const [section, member] = item;
  const row = keys.value.shapeAt([section]).key;
  if (isSheet.value && section === "cues") return <SheetRow index={Number(member)} />;
  if (!row) return null;
  if (isIndirect(read(item))) return <AsText path={item} row={row} />;
  const isTimed = section === "cues" && read([...item, "burst_at"]) === undefined;
  const always = (key: Key) => isUsual(section)(key) || (isTimed && key.name === "at");
  return (
    <>
      <Fault path={item} />
      <Struct path={item} table={keys.value.table(row.keys)} always={always} />
    </>
  );
}

function Search() {
  const field = useRef<HTMLInputElement>(null);
  useSignalEffect(() => {
    if (!wantsSearch.value) return;
    field.current?.focus();
    field.current?.select();
    wantsSearch.value = false;
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") {
      query.value = "";
      field.current?.blur();
    } else if (event.key === "Enter" || event.key === "ArrowDown")
      document.querySelector<HTMLElement>(".inspector .matches .editor :is(input, textarea, button)")?.focus();
    else return;
    event.preventDefault();
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label="Search keys"
        placeholder="Find a key ( / )"
        value={query.value}
        onInput={(event) => (query.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

function Body({item}: {item: ItemPath | undefined}) {
  const words = query.value.trim();
  if (!file.value) return null;
  if (own.value === undefined) return <p class="note">The text is not valid YAML. Mend it there, or undo.</p>;
  if (words)
    return <Matches item={isSheet.value ? undefined : item} query={words} onTaken={() => (query.value = "")} />;
  if (!item) return <SceneKeys />;
  return (
    <>
      {read(["params"]) !== undefined && (
        <>
          <ParamsGroup section="params" isFolded />
          <hr />
        </>
      )}
      <ItemKeys item={item} />
    </>
  );
}

export function Inspector() {
  const [last, count] = [selection.value.at(-1), selection.value.length];
  // An undo may take the selected item away, and an edit must not bring it back.
  const item = last && ((isSheet.value && last[0] === "cues") || read(last) !== undefined) ? last : undefined;
  const [section, member] = item ?? ["scene", "Scene"];
  return (
    <section class="panel grow inspector" aria-label="Inspector keys">
      <div class="toolbar">
        {item && <IconButton icon="back" label="Back to the scene" onClick={() => (selection.value = [])} />}
        <Icon name={isIconName(section) ? section : "scene"} />
        <h2 class="grow clipped">
          {typeof member === "number" ? `Cue ${member + 1}` : member}
          {item && count > 1 && <span class="dim"> +{count - 1}</span>}
        </h2>
        <Search />
      </div>
      <div class="scrolls" key={JSON.stringify(item)}>
        <Body item={item} />
      </div>
      <Hint />
    </section>
  );
}
