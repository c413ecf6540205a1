// A heading with keys below it, which folds away.

import {signal} from "@preact/signals";
import type {ComponentChildren} from "preact";
import type {Path} from "../../model/value";
import {Icon} from "../../widgets/icon";
import {MenuButton, type MenuItem} from "../../widgets/menu";
import {hinting} from "./hint";
import {Fault} from "./row";

/** A switch for each key path, which outlives a change of selection. */
function switches() {
  const set = signal<ReadonlyMap<string, boolean>>(new Map());
  return {
    get: (path: Path) => set.value.get(JSON.stringify(path)),
    set: (path: Path, on: boolean) => (set.value = new Map(set.value).set(JSON.stringify(path), on)),
  };
}

export const unfolded = switches();
/** Keys at their default are listed too. */
export const showsAll = switches();

interface GroupProps {
  path: Path;
  title: string;
  label: string;
  help: string;
  /** It starts folded and dim. */
  isUnset?: boolean;
  /** Stands in the heading, where a key's editor would. */
  control?: ComponentChildren;
  items?: () => MenuItem[];
  children: ComponentChildren;
}

export function Group({path, title, label, help, isUnset, control, items, children}: GroupProps) {
  const isOpen = unfolded.get(path) ?? !isUnset;
  return (
    <section class="group" aria-label={`Keys of ${label}`}>
      <div class={isUnset ? "key default" : "key"} {...hinting({name: title, help})}>
        <button class="plain name" aria-expanded={isOpen} title={help} onClick={() => unfolded.set(path, !isOpen)}>
          <Icon name={isOpen ? "down" : "right"} />
          <span class="clipped">{title}</span>
        </button>
        <div class="editor">{control}</div>
        {items && (
          <MenuButton class="plain options" label={`Options of ${label}`} items={items}>
            <Icon name="more" />
          </MenuButton>
        )}
        <Fault path={path} within={!isOpen} />
      </div>
      {isOpen && <div class="members">{children}</div>}
    </section>
  );
}
