import type {Signal} from "@preact/signals";
import {startDrag} from "./drag";

interface SplitterProps {
  label: string;
  size: Signal<number>;
  /** The side on which the panel lies that it sizes. */
  side: "left" | "right" | "below";
}

const [SMALLEST, KEY_STEP] = [120, 20];

export function Splitter({label, size, side}: SplitterProps) {
  const resize = (from: number, dx: number, dy: number) => {
    const room = (side === "below" ? innerHeight : innerWidth) * 0.6;
    size.value = Math.max(SMALLEST, Math.min(from + {left: dx, right: -dx, below: -dy}[side], room));
  };
  const onPointerDown = (event: PointerEvent) => {
    const from = size.value;
    event.preventDefault();
    startDrag(event, ({dx, dy}) => resize(from, dx, dy));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [dx, dy] = [{ArrowLeft: -1, ArrowRight: 1}[event.key] ?? 0, {ArrowUp: -1, ArrowDown: 1}[event.key] ?? 0];
    if (dx || dy) event.preventDefault();
    resize(size.value, dx * KEY_STEP, dy * KEY_STEP);
  };
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={side === "below" ? "horizontal" : "vertical"}
      aria-valuenow={size.value}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    />
  );
}
