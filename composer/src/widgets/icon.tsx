// Line icons on a grid of 16, and the buttons that bear them.

const outlines = {
  add: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  delete: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  reset: "M3 2.5v3h3M3.4 5.5A5.2 5.2 0 112.8 8.5",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  right: "M6 4l4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  more: "M7.6 3.5h.8v.8h-.8zM7.6 7.6h.8v.8h-.8zM7.6 11.7h.8v.8h-.8z",
  shown: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.3a1.7 1.7 0 100 3.4 1.7 1.7 0 000-3.4z",
  hidden: "M1.5 7S4 11 8 11s6.5-4 6.5-4M4 9.7L2.7 11.7M8 11v2.3M12 9.7l1.3 2",
  solo: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 7a1 1 0 100 2 1 1 0 000-2z",
  keyboard: "M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.5h6",
  columns: "M2 3h12v10H2zM9.5 3v10",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",

  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  first: "M3.5 3v10M12.5 3.5v9L6 8z",
  last: "M12.5 3v10M3.5 3.5v9L10 8z",
  back: "M10 4L6 8l4 4",
  loop: "M11 2l2 2-2 2M13 4H5a2.5 2.5 0 00-2.5 2.5V8M5 14l-2-2 2-2M3 12h8a2.5 2.5 0 002.5-2.5V8",
  sound: "M2.5 6v4H5l3.5 3V3L5 6zM11 5.5a3.5 3.5 0 010 5",
  muted: "M2.5 6v4H5l3.5 3V3L5 6zM11 6l3.5 4M14.5 6L11 10",
  keyframe: "M8 3l5 5-5 5-5-5z",
  minus: "M3 8h10",
  fitWidth: "M1.5 3.5v9M14.5 3.5v9M4 8h8M6 6L4 8l2 2M10 6l2 2-2 2",
  ease: "M2 13c7 0 5-10 12-10",
  snap: "M3.5 2.5V9a4.5 4.5 0 009 0V2.5h-3V9a1.5 1.5 0 01-3 0V2.5z",

  move: "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2",
  turn: "M13 2.5v3h-3M12.6 5.5A5.2 5.2 0 1013.2 8.5",
  handles: "M8 6a2 2 0 100 4 2 2 0 000-4zM8 1.5V4M8 12v2.5M1.5 8H4M12 8h2.5",
  camera: "M1.5 4.5h9v7h-9zM10.5 7l4-2v6l-4-2",
  text: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",

  scene: "M2 3.5h12v9H2zM2 6h12",
  emitters: "M8 14V8M8 5.5V2M6.5 13L3.5 7M2.6 5.2L2 4M9.5 13l3-6M13.4 5.2L14 4",
  objects: "M8 1.8l5.5 3v6.4L8 14.2l-5.5-3V4.8zM2.5 4.8L8 8l5.5-3.2M8 8v6.2",
  lights:
    "M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 1.5V3M8 13v1.5M1.5 8H3M13 8h1.5M3.4 3.4l1 1M11.6 11.6l1 1M3.4 12.6l1-1M11.6 4.4l1-1",
  gases: "M8 1.5c.5 3 4.5 4.5 4.5 8.5a4.5 4.5 0 01-9 0c0-1.5.7-2.5 1.7-3.5.3 1 .8 1.5 1.3 1.7C6.3 6 6.5 3.5 8 1.5z",
  cues: "M3.5 14.5v-12M3.5 3h9l-2 3 2 3h-9",
};

export type IconName = keyof typeof outlines;
export const isIconName = (name: string): name is IconName => Object.hasOwn(outlines, name);

export function Icon({name}: {name: IconName}) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={outlines[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** Shown in its tooltip. */
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
}

export function IconButton({icon, label, shortcut, pressed, disabled, onClick}: IconButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button class="plain" aria-label={label} title={title} aria-pressed={pressed} disabled={disabled} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
