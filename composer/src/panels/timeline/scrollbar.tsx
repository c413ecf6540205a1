import {startDrag} from "../../widgets/drag";

interface ScrollbarProps {
  label: string;
  vertical?: boolean;
  /** The whole, and the part of it that is in view, in any one unit. */
  start: number;
  end: number;
  from: number;
  span: number;
  scrollTo: (from: number) => void;
}

const SHORTEST_THUMB = 20;

/** A press beside the thumb brings it there. */
export function Scrollbar({label, vertical, start, end, from, span, scrollTo}: ScrollbarProps) {
  const [first, last] = [Math.min(start, from), Math.max(end, from + span)];
  const travel = last - first - span;
  const share = travel > span * 1e-6 ? (from - first) / travel : undefined;
  const onPointerDown = (event: PointerEvent & {currentTarget: HTMLElement}) => {
    const length = vertical ? event.currentTarget.clientHeight : event.currentTarget.clientWidth;
    const thumb = Math.max((length * span) / (last - first), SHORTEST_THUMB);
    if (share === undefined || thumb >= length) return;
    const perPixel = travel / (length - thumb);
    const pressed = first + ((vertical ? event.offsetY : event.offsetX) - thumb / 2) * perPixel;
    const origin = event.target === event.currentTarget ? pressed : from;
    const go = (to: number) => scrollTo(Math.max(first, Math.min(to, first + travel)));
    event.preventDefault();
    go(origin);
    startDrag(event, ({dx, dy}) => go(origin + (vertical ? dy : dx) * perPixel));
  };
  const size = `max(${(100 * span) / (last - first)}%, ${SHORTEST_THUMB}px)`;
  const offset = `calc((100% - ${size}) * ${(share ?? 0).toFixed(6)})`;
  return (
    <div
      role="scrollbar"
      aria-label={label}
      aria-orientation={vertical ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(100 * (share ?? 0))}
      onPointerDown={onPointerDown}
    >
      {share !== undefined && <div style={vertical ? {top: offset, height: size} : {left: offset, width: size}} />}
    </div>
  );
}
