// The keyboard's way through the library's search field and its rows of choices.

/** The nearest choice in the next row above or below. */
function inNextRow(choices: HTMLElement[], from: HTMLElement, way: number): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const beyond = choices
    .map((choice) => ({choice, box: choice.getBoundingClientRect()}))
    .map(({choice, box}) => ({choice, down: (box.top - here.top) * way, across: Math.abs(box.left - here.left)}))
    .filter(({down}) => down > 1);
  return beyond.sort((a, b) => a.down - b.down || a.across - b.across)[0]?.choice;
}

export function moveFocus(event: KeyboardEvent, search: HTMLElement | null, list: HTMLElement | null) {
  const choices = [...(list?.querySelectorAll<HTMLElement>("[data-choice]") ?? [])];
  const at = choices.findIndex((choice) => choice === event.target);
  const [from, first] = [choices[at], choices[0]];
  let next: HTMLElement | null | undefined;
  if (event.target === search) {
    if (event.key === "ArrowDown") next = first;
    if (event.key === "Enter") {
      event.preventDefault();
      if (event.shiftKey) first?.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", shiftKey: true}));
      else first?.click();
    }
  } else if (from) {
    if (event.key === "ArrowLeft") next = choices[at - 1];
    if (event.key === "ArrowRight") next = choices[at + 1];
    if (event.key === "ArrowUp") next = inNextRow(choices, from, -1) ?? search;
    if (event.key === "ArrowDown") next = inNextRow(choices, from, 1);
    if (event.key === "Home") next = first;
    if (event.key === "End") next = choices.at(-1);
    // The letter then lands in the field.
    if (/^(\S|Backspace)$/.test(event.key) && !event.ctrlKey && !event.metaKey) search?.focus();
  }
  if (!next) return;
  event.preventDefault();
  next.focus({preventScroll: true});
  next.scrollIntoView({block: "nearest"});
}
