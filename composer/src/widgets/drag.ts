// Dragging with a mouse, a pen or a finger.

export interface Drag {
  /** From where it began, in CSS pixels. */
  dx: number;
  dy: number;
  event: PointerEvent;
}

const CLICK_SLACK = 3;

/** Call it from `pointerdown`. `end` is told whether the pointer moved, or only clicked. */
export function startDrag(down: PointerEvent, move: (drag: Drag) => void, end?: (drag: Drag, moved: boolean) => void) {
  const listening = new AbortController();
  const {signal} = listening;
  const from = (event: PointerEvent) => ({dx: event.clientX - down.clientX, dy: event.clientY - down.clientY, event});
  let moved = false;
  const follow = (event: PointerEvent) => {
    const drag = from(event);
    moved ||= Math.hypot(drag.dx, drag.dy) >= CLICK_SLACK;
    if (moved) move(drag);
  };
  const finish = (event: PointerEvent) => {
    listening.abort();
    end?.(from(event), moved);
  };
  addEventListener("pointermove", follow, {signal});
  addEventListener("pointerup", finish, {signal});
  addEventListener("pointercancel", finish, {signal});
}
