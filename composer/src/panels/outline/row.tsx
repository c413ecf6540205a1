import {computed} from "@preact/signals";
import {useLayoutEffect, useRef} from "preact/hooks";
import type {ItemPath} from "../../api";
import {formatTime} from "../../model/timecode";
import {cueTime} from "../../state/cues";
import {hidden, selection, soloed} from "../../state/selection";
import {Icon, isIconName, type IconName} from "../../widgets/icon";
import {MenuButton} from "../../widgets/menu";
import {itemKey, renameItem, toggleIn} from "./actions";
import {addMenu} from "./add_menu";
import {renaming, selectedKeys, type Row} from "./rows";

const hiddenKeys = computed(() => new Set(hidden.value.map(itemKey)));
const soloedKeys = computed(() => new Set(soloed.value.map(itemKey)));

interface RowButtonProps {
  icon: IconName;
  label: string;
  pressed: boolean;
  onClick: () => void;
}

/** The tree is one stop for Tab, and has keys for what these do. */
function RowButton({icon, label, pressed, onClick}: RowButtonProps) {
  return (
    <button class="plain" tabIndex={-1} aria-label={label} title={label} aria-pressed={pressed} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

function NameField({item, label}: {item: ItemPath; label: string}) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  function onBlur() {
    if (renaming.value === null) return;
    renaming.value = null;
    renameItem(item, field.current?.value.trim() ?? label);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape") renaming.value = null;
    field.current?.closest<HTMLElement>("[role=tree]")?.focus();
  }
  return (
    <input
      ref={field}
      class="grow"
      aria-label="Name"
      spellcheck={false}
      defaultValue={label}
      {...{onBlur, onKeyDown}}
    />
  );
}

function Item({row: {key, label, item, inherited}}: {row: Row & {is: "item"}}) {
  const [section, member] = item;
  const isHidden = hiddenKeys.value.has(key);
  const affected = () => (selectedKeys.value.has(key) ? selection.value : [item]);
  const icon = isIconName(section) && <Icon name={section} />;
  if (renaming.value === key)
    return (
      <>
        {icon}
        <NameField item={item} label={label} />
      </>
    );
  return (
    <>
      {icon}
      <span class={isHidden ? "grow clipped dim" : "grow clipped"} title={label}>
        {label}
      </span>
      {inherited && <small title="It comes from the scene that this one extends">inherited</small>}
      {typeof member === "number" && <small class="time">{formatTime(cueTime(member))}</small>}
      <RowButton
        icon="solo"
        label={`Solo ${label}`}
        pressed={soloedKeys.value.has(key)}
        onClick={() => toggleIn(soloed, affected())}
      />
      <RowButton
        icon={isHidden ? "hidden" : "shown"}
        label={`Hide ${label}`}
        pressed={isHidden}
        onClick={() => toggleIn(hidden, affected())}
      />
    </>
  );
}

export function RowContent({row}: {row: Row}) {
  if (row.is === "item") return <Item row={row} />;
  if (row.is === "scene")
    return (
      <>
        <Icon name="scene" />
        <span class="grow">{row.label}</span>
      </>
    );
  return (
    <>
      <Icon name={row.open ? "down" : "right"} />
      <span>{row.label}</span>
      <small class="grow">{row.count || ""}</small>
      <MenuButton label={`Add to the ${row.section}`} items={() => addMenu(row.section)}>
        <Icon name="add" />
      </MenuButton>
    </>
  );
}
