import type {Signal} from "@preact/signals";

/** One stop for Tab, within which the arrow keys choose. */
export function Tabs<Name extends string>({names, chosen}: {names: readonly Name[]; chosen: Signal<Name>}) {
  const onKeyDown = (event: KeyboardEvent & {currentTarget: HTMLElement}) => {
    const way = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    const tabs = event.currentTarget.querySelectorAll("button");
    const next = way && tabs[(names.indexOf(chosen.value) + way + names.length) % names.length];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };
  return (
    <div role="tablist" onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === chosen.value}
          tabIndex={name === chosen.value ? 0 : -1}
          onClick={() => (chosen.value = name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
