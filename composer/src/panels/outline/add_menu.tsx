import {signal} from "@preact/signals";
import {useLayoutEffect, useRef} from "preact/hooks";
import {STARTERS} from "../../model/starters";
import {dialog} from "../../state/dialogs";
import {isSheet} from "../../state/document";
import {Icon, isIconName} from "../../widgets/icon";
import {addShell, addStarter} from "./actions";
import {filter, setOpen} from "./rows";

/** While the menu is open: the one section that it offers, if not all, and the top of its place on the page. */
export const adding = signal<{section?: string; top?: number} | null>(null);

const OFFERS = [
  ...STARTERS.map((starter) => ({...starter, add: () => addStarter(starter)})),
  {label: "Firework shell", section: "cues", add: addShell},
  {label: "Effect from the library…", section: "cues", add: () => (dialog.value = "library-cue")},
];

export function AddMenu({section, top, onDone}: {section?: string; top?: number; onDone: () => void}) {
  const menu = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => menu.current?.querySelector("button")?.focus(), []);
  const only = isSheet.value ? "cues" : section;
  const offers = OFFERS.filter((offer) => only === undefined || offer.section === only);

  function onKeyDown(event: KeyboardEvent) {
    const items = [...(menu.current?.querySelectorAll("button") ?? [])];
    const way = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (way) items.at((items.findIndex((item) => item === event.target) + way) % items.length)?.focus();
    else if (event.key === "Escape") onDone();
    else return;
    event.preventDefault();
  }

  function onFocusOut({relatedTarget}: FocusEvent) {
    if (!(relatedTarget instanceof Node && menu.current?.contains(relatedTarget))) adding.value = null;
  }

  const style = top === undefined ? {} : {top: Math.min(top, innerHeight - 24 * offers.length - 40)};
  return (
    <div ref={menu} role="menu" class="add-menu" tabIndex={-1} {...{style, onKeyDown, onFocusOut}}>
      {offers.map(({label, section, add}, i) => (
        <button
          key={label}
          role="menuitem"
          aria-label={`Add ${label.toLowerCase()}`}
          class={i > 0 && offers[i - 1]?.section !== section ? "first" : undefined}
          tabIndex={-1}
          onClick={() => {
            onDone();
            filter.value = "";
            setOpen(section, true);
            add();
          }}
        >
          {isIconName(section) && <Icon name={section} />}
          {label}
        </button>
      ))}
    </div>
  );
}
