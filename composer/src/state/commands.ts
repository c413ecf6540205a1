// Keyboard shortcuts. Each panel adds its own, and the list of shortcuts is made from them.

export interface Command {
  label: string;
  /** Such as `Ctrl+Shift+Z`, `Space` or `ArrowLeft`. Ctrl stands for Cmd too. */
  keys: string[];
  run: () => void;
  /** Whether it is on offer. The first command that is gets the key. */
  when?: () => boolean;
  /** It works in a text field too. */
  whileTyping?: boolean;
}

export const commands: Command[] = [];

function nameOf(event: KeyboardEvent): string {
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const shifted = event.shiftKey && /^\p{L}/u.test(key);
  return [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", shifted && "Shift", key]
    .filter(Boolean)
    .join("+");
}

/** A control that has used a key keeps it by `preventDefault`. */
export function runShortcut(event: KeyboardEvent) {
  const target = event.target instanceof Element ? event.target : document.body;
  if (event.defaultPrevented || target.closest("dialog")) return;
  const name = nameOf(event);
  const typing = target.closest("input, textarea, select, [contenteditable]") !== null;
  if (name === "Space" && target.matches("button:focus-visible, summary:focus-visible")) return;
  const command = commands.find(
    (each) => each.keys.includes(name) && (!typing || each.whileTyping) && each.when?.() !== false,
  );
  if (!command) return;
  event.preventDefault();
  command.run();
}
