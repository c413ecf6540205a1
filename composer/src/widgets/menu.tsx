import "./menu.css";
import type {ComponentChildren} from "preact";
import {useLayoutEffect, useRef, useState} from "preact/hooks";

export interface MenuItem {
  label: string;
  detail?: string;
  checked?: boolean;
  /** It starts a new group. */
  apart?: boolean;
  run: () => void;
}

const MARGIN = 6;

/** Puts a fixed element below another, or above it if there is no room, and within the window. */
export function placeBy(popup: HTMLElement, anchor: Element) {
  const box = anchor.getBoundingClientRect();
  const [above, below] = [box.top - MARGIN, innerHeight - box.bottom - MARGIN];
  popup.style.maxHeight = `${Math.max(above, below)}px`;
  const {width, height} = popup.getBoundingClientRect();
  popup.style.top = `${height <= below ? box.bottom + 2 : box.top - height - 2}px`;
  popup.style.left = `${Math.max(MARGIN, Math.min(box.left, innerWidth - width - MARGIN))}px`;
}

function Menu({items, anchor, close}: {items: MenuItem[]; anchor: HTMLElement; close: () => void}) {
  const element = useRef<HTMLDivElement>(null);
  const buttons = () => [...(element.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => {
    if (element.current) placeBy(element.current, anchor);
    (buttons()[items.findIndex((item) => item.checked)] ?? buttons()[0])?.focus();
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.key === "Tab") return;
    event.stopPropagation();
    const at = buttons().findIndex((button) => button === document.activeElement);
    const onward = [...buttons().slice(at + 1), ...buttons().slice(0, at + 1)];
    const typed = onward.find((button) => button.textContent.toLowerCase().startsWith(event.key));
    const next = {ArrowDown: onward[0], ArrowUp: onward.at(-2), Escape: anchor}[event.key] ?? typed;
    if (next) event.preventDefault();
    next?.focus();
    if (next === anchor) close();
  };
  const onFocusOut = ({relatedTarget}: FocusEvent) => {
    if (!(relatedTarget instanceof Node && (relatedTarget === anchor || element.current?.contains(relatedTarget))))
      close();
  };
  return (
    <div role="menu" class="popup" tabIndex={-1} ref={element} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      {items.map(({label, detail, checked, apart, run}) => (
        <button
          key={label}
          role={checked === undefined ? "menuitem" : "menuitemradio"}
          class={apart ? "apart" : undefined}
          aria-label={label}
          aria-checked={checked}
          title={detail}
          onClick={() => {
            anchor.focus();
            close();
            run();
          }}
        >
          {label}
          {detail && <span class="dim clipped">{detail}</span>}
        </button>
      ))}
    </div>
  );
}

interface MenuButtonProps {
  label: string;
  class?: string;
  /** Asked for when it opens. */
  items: () => MenuItem[];
  children: ComponentChildren;
}

export function MenuButton({label, items, children, class: style = "plain"}: MenuButtonProps) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <>
      <button
        class={style}
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        {children}
      </button>
      {anchor && <Menu items={items()} anchor={anchor} close={() => setAnchor(null)} />}
    </>
  );
}
