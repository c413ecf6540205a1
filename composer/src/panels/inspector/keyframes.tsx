// Keyframes: the stops of `over_time`, at the playhead.

import {computed} from "@preact/signals";
import {addStop, blend, holderOf, stopsOf, withStops, type Stop} from "../../model/curve";
import {mixHex} from "../../model/color";
import type {Range} from "../../model/soft_range";
import {child, fromNumber, mapping, type Value} from "../../model/value";
import {neutral, type Spec} from "../../model/value_forms";
import {facts} from "../../state/document";
import {fps, frame, frames} from "../../state/playback";
import {IconButton} from "../../widgets/icon";
import type {EditorProps} from "./editors/editor";
import {isColor, plainColor} from "./store";

const sceneStart = computed(() => facts.value?.sceneTimes[0] ?? 0);
const sceneEnd = computed(() => facts.value?.sceneTimes[1] ?? 1);

/** What a curve's clock reads at the clip's start and end. */
export function clockSpan(spec: Spec, curve: Value): Range {
  const isClips = child(curve, "clock") === "clip" || spec.help.includes("t is the clip's time");
  return isClips
    ? [0, frames.value / fps.value]
    : [sceneStart.value, Math.max(sceneEnd.value, sceneStart.value + 0.01)];
}

export const timeAt = ([start, end]: Range, at: number) =>
  Number(fromNumber(start + ((end - start) * at) / frames.value));
export const frameAt = ([start, end]: Range, time: number) =>
  Math.round(((time - start) / (end - start)) * frames.value);
export const stopAtPlayhead = (span: Range, stops: Stop[]) =>
  stops.findIndex(({at}) => frameAt(span, at) === frame.value);

/** `blend`, which mixes plain colours too. */
export const mixerFor = (spec: Spec) => (a: Value, b: Value, share: number) => {
  const [from, to] = [a, b].map((each) => (spec.type === "color" && isColor(each) ? plainColor(each) : undefined));
  return from && to && from !== to ? mixHex(from, to, share) : blend(a, b, share);
};

export function KeyframeButton({label, spec, value, onChange}: EditorProps) {
  const stops = holderOf(value) === "over_time" ? stopsOf(value) : undefined;
  const here = stops ? stopAtPlayhead(clockSpan(spec, value), stops) : -1;
  const toggle = () => {
    const time = timeAt(clockSpan(spec, value), frame.value);
    if (!stops) onChange(mapping({over_time: new Map([[String(time), value === "" ? neutral(spec) : value]])}));
    else if (here < 0) onChange(withStops(value, addStop(stops, time, mixerFor(spec)).stops));
    else onChange(stops.length > 1 ? withStops(value, stops.toSpliced(here, 1)) : (stops[0]?.value ?? ""));
  };
  return (
    <span class={stops ? "keyframe animated" : "keyframe"}>
      <IconButton icon="keyframe" label={`Keyframe ${label}`} pressed={here >= 0} onClick={toggle} />
    </span>
  );
}
