// A number to drag sideways, step with the arrow keys, or click and type over.

import {useRef} from "preact/hooks";
import {clamp, limitsOf, roundTo, softRange, stepOf, type Range} from "../../../model/soft_range";
import {asTyped, leadingNumber} from "../../../model/value_forms";
import {parseTyped} from "../../../model/yaml_source";
import {startDrag} from "../../../widgets/drag";
import {unitOf} from "../store";
import {useDraft} from "./draft";
import type {EditorProps} from "./editor";

/** A narrow slider is no more touchy than one of this many pixels. */
const LEAST_TRAVEL = 160;

interface SliderProps extends EditorProps {
  /** A component's letter, in place of the bar and the unit. */
  axis?: string;
}

export function Slider({label, spec, value, onChange, axis}: SliderProps) {
  // Where a drag starts if the key has no value and no default.
  const unset = clamp((spec.min ?? 0) > 0 ? 1 : 0, limitsOf(spec));
  const {number, rest} = leadingNumber(value) ?? {number: unset, rest: ""};
  const kept = useRef({range: softRange(spec, number), number});
  // The range follows a number that was typed or undone, and holds still under the pointer and the arrow keys.
  if (number !== kept.current.number) kept.current = {range: softRange(spec, number), number};
  const [low, high] = kept.current.range;
  const draft = useDraft(asTyped(value), (typed) => onChange(parseTyped(typed)), spec);
  const keyGesture = useRef({});

  const moveTo = (to: number, step: number, limits: Range, gesture: object) => {
    kept.current.number = clamp(roundTo(to, spec.type === "integer" ? Math.max(step, 1) : step), limits);
    onChange(`${kept.current.number}${rest}`, gesture);
  };
  const refit = () => {
    const {number: now, range} = kept.current;
    const isLost = now < range[0] || now > range[1] || (now > 0 && now < range[1] / 20);
    if (isLost) kept.current.range = softRange(spec, now);
  };
  const onPointerDown = (event: PointerEvent & {currentTarget: HTMLInputElement}) => {
    const input = event.currentTarget;
    if (event.button !== 0 || document.activeElement === input) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    refit();
    const {range} = kept.current;
    const perPixel = (range[1] - range[0]) / Math.max(input.offsetWidth, LEAST_TRAVEL);
    const [min, max] = limitsOf(spec);
    // A drag rests at zero, since most amounts mean nothing below it. The next one may go on.
    const limits: Range = [range[0] === 0 && number > 0 ? Math.max(min, 0) : min, max];
    const gesture = {};
    let [reached, lastDx] = [number, 0];
    startDrag(
      event,
      ({dx, event: {shiftKey}}) => {
        const fineness = shiftKey ? 0.1 : 1;
        reached = clamp(reached + (dx - lastDx) * perPixel * fineness, limits);
        lastDx = dx;
        moveTo(reached, stepOf(spec, range) * fineness, limits, gesture);
      },
      (_, moved) => moved || input.focus(),
    );
  };
  const onKeyDown = (event: KeyboardEvent & {currentTarget: HTMLInputElement}) => {
    const way = {ArrowUp: 1, ArrowDown: -1}[event.key];
    if (!way || draft.offers) {
      draft.props.onKeyDown(event);
      return;
    }
    event.preventDefault();
    draft.set(null);
    const step = stepOf(spec, kept.current.range) * (event.altKey && spec.type !== "integer" ? 0.1 : 1);
    moveTo(number + way * step * (event.shiftKey ? 10 : 1), step, limitsOf(spec), keyGesture.current);
  };
  const onFocus = (event: {currentTarget: HTMLInputElement}) => {
    keyGesture.current = {};
    event.currentTarget.select();
  };

  const share = (at: number) => `${100 * clamp((at - low) / (high - low), [0, 1])}%`;
  const bar = axis || value === "" ? {} : {"--from": share(Math.min(number, 0)), "--to": share(Math.max(number, 0))};
  return (
    <span class="slider" style={bar} data-axis={axis}>
      <input
        {...draft.props}
        role="spinbutton"
        aria-label={label}
        aria-valuenow={number}
        aria-valuemin={spec.min}
        aria-valuemax={spec.max}
        placeholder="not set"
        onPointerDown={onPointerDown}
        onKeyDown={onKeyDown}
        onFocus={onFocus}
      />
      {!axis && rest.length < 12 && spec.unit && <span class="unit">{unitOf(spec.unit)}</span>}
      {draft.offers}
    </span>
  );
}
