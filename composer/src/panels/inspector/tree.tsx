// The keys below a key path, laid out as the key tables have them.

import {useSignal} from "@preact/signals";
import type {Key} from "../../api";
import {kindOf} from "../../model/key_search";
import {isIndirect} from "../../model/scene_keys";
import {asNumber, isList, isMapping, type Path, type Value} from "../../model/value";
import {keys} from "../../state/document";
import {Icon, IconButton} from "../../widgets/icon";
import {MenuButton, type MenuItem} from "../../widgets/menu";
import {Group, showsAll, unfolded} from "./group";
import {FreeMap, NewName} from "./params";
import {Row} from "./row";
import {presetOf, read, write} from "./store";
import {addGroup, addItem, chooseAlternative, chooseKind, isAlternative, moveItem, removeItem} from "./structure";

/** The sections whose members are selected in the outline. */
export const ITEM_SECTIONS = ["emitters", "objects", "lights", "gases", "cues"];

/** The path from the item on: `rate`, or `forces 2 drag rate`. */
export const labelOf = (path: Path) =>
  path
    .slice(ITEM_SECTIONS.includes(String(path[0])) ? 2 : 0)
    .map((step) => (typeof step === "number" ? step + 1 : step))
    .join(" ");

interface StructProps {
  path: Path;
  table: Key[];
  /** Those that are listed even at their default. */
  always?: (key: Key) => boolean;
}

export function Struct({path, table, always}: StructProps) {
  const isWritten = (key: Key) => read([...path, key.name]) !== undefined;
  const usual = table.filter((key) => isWritten(key) || key.required === true || always?.(key));
  const all = showsAll.get(path) ?? (read(path) === undefined && keys.value.shapeAt(path).key !== undefined);
  const listed = all ? table : usual.length ? usual : table.slice(0, 1);
  const spare = table.length - Math.max(usual.length, 1);
  return (
    <>
      {listed.map((key) => (
        <Member key={key.name} path={[...path, key.name]} row={key} />
      ))}
      {spare > 0 && (
        <button
          class="plain link"
          aria-label={`More keys of ${labelOf(path) || String(path.at(-1) ?? "the scene")}`}
          aria-expanded={all}
          onClick={() => showsAll.set(path, !all)}
        >
          {all ? "− Hide defaults" : `+ ${spare} more ${spare > 1 ? "keys" : "key"}`}
        </button>
      )}
    </>
  );
}

const kindItems = (row: Key, run: (kind: NonNullable<Key["kinds"]>[number]) => void, chosen?: string): MenuItem[] =>
  (row.kinds ?? []).map((kind) => {
    const checked = chosen === undefined ? undefined : kind.name === chosen;
    return {label: kind.name, detail: kind.help, checked, run: () => run(kind)};
  });

function KindChooser({path, row}: {path: Path; row: Key}) {
  const name = kindOf(row, read(path))?.name ?? "";
  return (
    <MenuButton
      class="chooser"
      label={labelOf(path)}
      items={() => kindItems(row, (kind) => chooseKind(path, row, kind), name)}
    >
      <span class="clipped">{name || "not set"}</span>
      <Icon name="down" />
    </MenuButton>
  );
}

/** The keys that every kind takes may stand among its own, or beside it. */
function KindKeys({path, row}: {path: Path; row: Key}) {
  const kind = kindOf(row, read(path));
  if (!kind) return null;
  const common = keys.value.table(row.keys);
  const beside = common.filter(({name}) => read([...path, name]) !== undefined);
  const table = [...keys.value.table(kind.keys), ...common.filter((key) => !beside.includes(key))];
  return (
    <>
      {beside.map((key) => (
        <Member key={key.name} path={[...path, key.name]} row={key} />
      ))}
      {isIndirect(read([...path, kind.name])) ? (
        <AsText path={[...path, kind.name]} row={{...row, ...kind}} />
      ) : (
        <Struct path={[...path, kind.name]} table={table} />
      )}
    </>
  );
}

export function AsText({path, row}: {path: Path; row: Key}) {
  return <Row path={path} spec={{name: row.name, help: row.help, type: "raw"}} label={`${labelOf(path)} as text`} />;
}

function Item({list, index, count, row}: {list: Path; index: number; count: number; row: Key}) {
  const path = [...list, index];
  const kind = row.type === "kinds" ? kindOf(row, read(path)) : undefined;
  const label = labelOf(path);
  const title = kind?.name ?? `${row.name.replace(/s$/, "")} ${index + 1}`;
  const control = (
    <span class="across tools">
      <IconButton
        icon="up"
        label={`Move ${label} up`}
        disabled={index === 0}
        onClick={() => moveItem(list, index, index - 1)}
      />
      <IconButton
        icon="down"
        label={`Move ${label} down`}
        disabled={index === count - 1}
        onClick={() => moveItem(list, index, index + 1)}
      />
      <IconButton icon="delete" label={`Remove ${label}`} onClick={() => removeItem(list, index)} />
    </span>
  );
  const items = kind && (() => kindItems(row, (to) => chooseKind(path, row, to), kind.name));
  const isOpaque = isIndirect(read(path)) || (row.type === "kinds" && !kind);
  return (
    <Group {...{path, title, label, control, items}} help={kind?.help ?? row.help}>
      {isOpaque ? (
        <AsText path={path} row={row} />
      ) : kind ? (
        <KindKeys path={path} row={row} />
      ) : (
        <Struct path={path} table={keys.value.table(row.keys)} />
      )}
    </Group>
  );
}

function Named({path, row}: {path: Path; row: Key}) {
  const names = [...([read(path)].find(isMapping)?.keys() ?? [])];
  return (
    <>
      {names.map((name) => (
        <Member key={name} path={[...path, name]} row={{name, help: row.help, keys: row.keys, type: "group"}} />
      ))}
      <NewName label={`Add to ${row.name}`} taken={names} onAdd={(name) => addGroup([...path, name], row)} />
    </>
  );
}

/** A raw key is its module's to read, so only its help tells that it holds names of the user's own. */
const isFreeMap = (row: Key) => row.type === "raw" && /^(a map from|values for)/.test(row.help);

function Contents({path, row}: {path: Path; row: Key}) {
  const {is} = keys.value.shapeOf(row);
  if (is === "struct") return <Struct path={path} table={keys.value.table(row.keys)} />;
  if (is === "kind") return <KindKeys path={path} row={row} />;
  if (is === "named") return <Named path={path} row={row} />;
  if (is === "leaf") return <FreeMap path={path} label={labelOf(path)} />;
  const items = [read(path)].find(isList) ?? [];
  return (
    <>
      {items.map((_, index) => (
        <Item key={index} list={path} index={index} count={items.length} row={row} />
      ))}
    </>
  );
}

function HeadingControl({path, row}: {path: Path; row: Key}) {
  const label = `Add to ${labelOf(path)}`;
  if (row.type === "kind") return <KindChooser path={path} row={row} />;
  const [first] = row.type === "group" && read(path) === undefined ? keys.value.table(row.keys) : [];
  if (first?.type === "kind" && !unfolded.get(path)) return <KindChooser path={[...path, first.name]} row={first} />;
  const isAbsent = isAlternative(row) && read(path) === undefined;
  return (
    <span class="across end">
      {row.type === "kinds" && (
        <MenuButton label={label} items={() => kindItems(row, (kind) => addItem(path, row, kind))}>
          <Icon name="add" />
        </MenuButton>
      )}
      {row.type === "items" && <IconButton icon="add" label={label} onClick={() => addItem(path, row)} />}
      {isAbsent && (
        <IconButton icon="add" label={`Make it a ${row.name}`} onClick={() => chooseAlternative(path, row)} />
      )}
    </span>
  );
}

/** Some keys of a loose type are plainer to edit as what they hold. */
function narrowed(row: Key, value: Value | undefined): Key {
  if (row.type === "number" && (value === "true" || value === "false")) return {...row, type: "flag"};
  return row.type === "raw" && (row.unit ?? row.max) && asNumber(value) !== undefined ? {...row, type: "real"} : row;
}

export function Member({path, row, explained}: {path: Path; row: Key; explained?: boolean}) {
  const isTyped = useSignal(false);
  const [label, value] = [labelOf(path), read(path)];
  if (keys.value.shapeOf(row).is === "leaf" && !isFreeMap(row))
    return <Row path={path} spec={narrowed(row, value ?? presetOf(row))} label={label} explained={explained} />;
  const items = () => [
    {label: "As text", checked: isTyped.value, run: () => (isTyped.value = !isTyped.value)},
    {label: row.preset ? "Reset to default" : "Remove", apart: true, run: () => write(path, undefined)},
  ];
  const isOpaque = isIndirect(value) || (row.type === "kind" && Boolean(value) && !kindOf(row, value));
  const control = <HeadingControl path={path} row={row} />;
  return (
    <Group {...{path, label, control, items}} title={row.name} help={row.help} isUnset={value === undefined}>
      {isOpaque || isTyped.value ? <AsText path={path} row={row} /> : <Contents path={path} row={row} />}
    </Group>
  );
}
