// A curve's stops on a graph, or a gradient's on a bar: drag one, double-click to add one, Delete to remove it.

import {useRef, useState} from "preact/hooks";
import type {Stop} from "../../../model/curve";
import {clamp, limitsOf, niceCeiling, roundTo, stepOf, type Range} from "../../../model/soft_range";
import {asNumber, type Value} from "../../../model/value";
import {asTyped, rangeEnds, type Spec} from "../../../model/value_forms";
import {startDrag} from "../../../widgets/drag";
import {colorOf, unitOf} from "../store";

interface StopsProps {
  label: string;
  spec: Spec;
  stops: Stop[];
  ease: Value | undefined;
  /** Where stops may go. It is widened to hold those that are outside. */
  span: Range;
  chosen: number;
  onChoose: (index: number) => void;
  onChange: (stops: Stop[], gesture?: object) => void;
  onAdd: (at: number, value?: string) => void;
  onRemove: (index: number) => void;
  children?: (across: (at: number) => string) => preact.ComponentChildren;
}

/** A drag along one axis leaves the other alone, so that an even list stays one. */
const SLACK = 5;

function heightOf(value: Value): number | undefined {
  const [low, high] = (rangeEnds(value) ?? [value, value]).map(asNumber);
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

function fitHeights(spec: Spec, stops: Stop[]): Range {
  const heights = stops.flatMap((stop) => heightOf(stop.value) ?? []);
  const [least, most] = [Math.min(0, ...heights), Math.max(0, ...heights)];
  const top = spec.name === "alpha" && most <= 1 ? 1 : most ? niceCeiling(most * 1.1) : Number(!least);
  return [least && -niceCeiling(-least * 1.1), Math.min(top, limitsOf(spec)[1])];
}

/** A sketch, since only the renderer knows each ease exactly. */
function segment(ease: Value | undefined, [x0, y0]: Range, [x, y]: Range): string {
  const name = asTyped(ease ?? "linear");
  const [easesIn, easesOut] = [/^(smooth|in)/.test(name), /^(smooth|out|in_out)/.test(name)];
  const third = (x - x0) / 3;
  if (name === "hold") return `H${x}V${y}`;
  return `C${easesIn ? x0 + third : x0} ${y0} ${easesOut ? x - third : x} ${y} ${x} ${y}`;
}

export function Stops({label, spec, stops, ease, span, chosen, ...on}: StopsProps) {
  const area = useRef<HTMLDivElement>(null);
  const [held, hold] = useState<{span: Range; heights: Range} | null>(null);
  const [start, end] = held?.span ?? [Math.min(span[0], stops[0]?.at ?? 0), Math.max(span[1], stops.at(-1)?.at ?? 0)];
  const [bottom, top] = held?.heights ?? fitHeights(spec, stops);
  const isGraph = spec.type !== "color" && stops.some((stop) => heightOf(stop.value) !== undefined);
  const x = (at: number) => (100 * (at - start)) / (end - start);
  const y = (value: Value) => 100 * clamp((top - (heightOf(value) ?? (top + bottom) / 2)) / (top - bottom), [0, 1]);
  const placeStep = stepOf({...spec, type: "number"}, [start, end]);
  const heightStep = stepOf(spec, [bottom, top]);

  /** By shares of the graph. A stop stays between its neighbours, and an expression or a range keeps its value. */
  const moved = (index: number, right: number, up: number): Stop[] =>
    stops.map((stop, i) => {
      if (i !== index) return stop;
      const [before, after] = [stops[i - 1]?.at ?? start - placeStep, stops[i + 1]?.at ?? end + placeStep];
      const room: Range = [before + placeStep, after - placeStep];
      const at =
        right && room[0] <= room[1] ? roundTo(clamp(stop.at + right * (end - start), room), placeStep) : stop.at;
      const number = isGraph && up ? asNumber(stop.value) : undefined;
      if (number === undefined) return {...stop, at};
      const [min, max] = spec.name === "alpha" ? [0, Math.max(top, 1)] : limitsOf(spec);
      const height = roundTo(number + up * (top - bottom), heightStep);
      return {...stop, at, value: String(clamp(height, [bottom === 0 && number > 0 ? Math.max(min, 0) : min, max]))};
    });
  const onPointerDown = (event: PointerEvent, index: number) => {
    const box = area.current?.getBoundingClientRect();
    if (!box || event.button !== 0) return;
    const gesture = {};
    const past = (distance: number) => (Math.abs(distance) < SLACK ? 0 : distance);
    hold({span: [start, end], heights: [bottom, top]});
    on.onChoose(index);
    startDrag(
      event,
      ({dx, dy}) => on.onChange(moved(index, past(dx) / box.width, -past(dy) / box.height), gesture),
      () => hold(null),
    );
  };
  const onKeyDown = (event: KeyboardEvent, index: number) => {
    const right = ({ArrowLeft: -1, ArrowRight: 1}[event.key] ?? 0) * (placeStep / (end - start));
    const up = ({ArrowDown: -1, ArrowUp: 1}[event.key] ?? 0) * (heightStep / (top - bottom));
    const [here, pace] = [stops[index]?.at ?? start, event.shiftKey ? 10 : 1];
    if (right || up) on.onChange(moved(index, right * pace, up * pace));
    else if (event.key === "Delete" || event.key === "Backspace") on.onRemove(index);
    else if (event.key === "Insert" || event.key === "+") on.onAdd((here + (stops[index + 1]?.at ?? start)) / 2);
    else return;
    event.preventDefault();
  };
  const onDblClick = (event: MouseEvent) => {
    const box = area.current?.getBoundingClientRect();
    if (!box || event.target instanceof HTMLButtonElement) return;
    const along = (share: number, [from, to]: Range, step: number) =>
      roundTo(from + clamp(share, [0, 1]) * (to - from), step);
    const height = along((box.bottom - event.clientY) / box.height, [bottom, top], heightStep);
    const at = along((event.clientX - box.left) / box.width, [start, end], placeStep);
    on.onAdd(at, isGraph ? String(clamp(height, limitsOf(spec))) : undefined);
  };

  const points = stops.map(({at, value}): Range => [x(at), y(value)]);
  const ways = points.map((point, i) => segment(stops[i]?.ease ?? ease, points[i - 1] ?? [0, point[1]], point));
  const line = `M0 ${points[0]?.[1] ?? 0}${ways.join("")}H100`;
  const tint = (value: Value) => (spec.type === "color" ? colorOf(rangeEnds(value)?.[0] ?? value) : undefined);
  const ramp = stops.map(({at, value}, i) => {
    const until = asTyped(stops[i + 1]?.ease ?? ease ?? "") === "hold" ? stops[i + 1]?.at : undefined;
    return `${tint(value) ?? "transparent"} ${x(at)}% ${x(until ?? at)}%`;
  });
  return (
    <div class={isGraph ? "stops graph" : "stops bar"} title="Double-click to add a stop" onDblClick={onDblClick}>
      <div ref={area} role="group" aria-label={`${label} stops`}>
        {isGraph ? (
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
            <path class="under" d={`${line}V${y("0")}H0z`} />
            <path d={line} />
          </svg>
        ) : (
          <div class="ramp" style={{backgroundImage: `linear-gradient(to right, ${ramp.join(", ")})`}} />
        )}
        {isGraph && (
          <span class="scale">
            {top} {unitOf(spec.unit)}
          </span>
        )}
        {on.children?.((at) => `${clamp(x(at), [0, 100])}%`)}
        {stops.map(({at, value}, i) => (
          <button
            key={i}
            aria-label={`${label} stop ${i + 1}`}
            aria-current={i === chosen}
            title={`${roundTo(at, 1e-3)}: ${asTyped(value)}`}
            style={{left: `${x(at)}%`, top: isGraph ? `${y(value)}%` : undefined, backgroundColor: tint(value)}}
            onFocus={() => on.onChoose(i)}
            onPointerDown={(event) => onPointerDown(event, i)}
            onKeyDown={(event) => onKeyDown(event, i)}
          />
        ))}
      </div>
    </div>
  );
}
