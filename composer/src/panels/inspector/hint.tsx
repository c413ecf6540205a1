// The help, unit and range of the key that has the pointer or the focus.

import {signal} from "@preact/signals";
import type {Spec} from "../../model/value_forms";

type Described = Omit<Spec, "type">;

const hinted = signal<Described | null>(null);

/** Props for the element that stands for a key. */
export function hinting(key: Described) {
  const show = (event: Event) => {
    if (!(event instanceof PointerEvent && event.buttons)) hinted.value = key;
  };
  return {onPointerEnter: show, onFocusIn: show};
}

const brief = (number: number) => (Math.abs(number) >= 1e6 ? number.toExponential().replace("+", "") : String(number));

function rangeInWords({min, max}: Described): string | undefined {
  if (min === undefined) return max === undefined ? undefined : `up to ${brief(max)}`;
  return max === undefined ? `${brief(min)} or more` : `${brief(min)} to ${brief(max)}`;
}

export function Hint() {
  const key = hinted.value;
  if (!key) return <footer class="hint dim">Point at a key for its meaning, unit and range.</footer>;
  const facts = [key.unit, rangeInWords(key), key.preset && `default ${key.preset}`].filter(Boolean).join(" · ");
  return (
    <footer class="hint">
      <div class="clipped">
        <b>{key.name}</b> <span class="dim">{facts}</span>
      </div>
      <div class="dim">{key.help}</div>
    </footer>
  );
}
