// The keys of undo and redo.

import {commands} from "../../state/commands";
import {redo, undo} from "../../state/document";

/** A field whose typing has not reached the scene yet undoes that typing itself. */
let typing = false;

const isTextField = (target: EventTarget | null) =>
  target instanceof Element && target.matches("textarea, input:not([type=range], [type=color], [type=checkbox])");

addEventListener("input", (event) => (typing = isTextField(event.target)), true);
addEventListener("keydown", (event) => event.key === "Enter" && (typing = false), true);
for (const ending of ["change", "focusout"]) addEventListener(ending, () => (typing = false), true);

/** A field hands over its value when it is left. */
export function commitTyping() {
  const field = document.activeElement;
  if (!typing || !(field instanceof HTMLElement)) return;
  field.blur();
  field.focus();
}

commands.push(
  {label: "Undo", keys: ["Ctrl+Z"], run: undo, when: () => !typing, whileTyping: true},
  {label: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: redo, when: () => !typing, whileTyping: true},
);
