// Changes to the selected cues and keyframes. Each is one step to undo.

import {batch} from "@preact/signals";
import type {CueInstance} from "../../api";
import {allowedShift, keyframesMoved, keyframesRemoved} from "../../model/keyframes";
import {cueTime, deleteCues, duplicateCues, shiftCues} from "../../state/cues";
import {setKeys, text} from "../../state/document";
import {clock} from "../../state/playback";
import {selectedCues} from "../../state/selection";
import {forecast, keyframeSelection, selectMarks, tracks} from "./content";

/** Times are written to the millisecond. */
const LEAST_SHIFT = 0.0005;

export const later = (cue: CueInstance, seconds: number): CueInstance => ({
  ...cue,
  at: cue.at + seconds,
  breaksAt: cue.breaksAt === null ? null : cue.breaksAt + seconds,
  end: cue.end + seconds,
});

/** Cues are written by the scene's clock, which may not keep pace with the clip's. */
function shiftOf(index: number, seconds: number): number {
  const {toClip, fromClip} = clock.value;
  const time = cueTime(index);
  return fromClip(toClip(time) + seconds) - time;
}

export const limitShift = (seconds: number) => allowedShift(tracks.value, keyframeSelection.value, seconds);

export function shiftSelection(wanted: number) {
  const [seconds, before, gesture] = [limitShift(wanted), text.value, {}];
  if (Math.abs(seconds) < LEAST_SHIFT) return;
  const moving = new Set<number | null>(selectedCues.value);
  const changes = keyframesMoved(tracks.value, keyframeSelection.value, seconds);
  batch(() => {
    if (moving.size && !shiftCues(selectedCues.value, (index) => shiftOf(index, seconds), gesture)) return;
    if (changes.length) setKeys(changes, gesture);
    forecast(before, (cues) => cues.map((cue) => (moving.has(cue.cue) ? later(cue, seconds) : cue)));
  });
}

export function duplicateSelection(seconds: number) {
  const [before, originals] = [text.value, [...selectedCues.value].sort((a, b) => a - b)];
  batch(() => {
    const made = duplicateCues(originals, shiftOf(originals[0] ?? 0, seconds));
    const copies = new Map<number | null, number | undefined>(originals.map((index, i) => [index, made[i]]));
    const copyOf = (cue: CueInstance) => {
      const index = copies.get(cue.cue);
      return index === undefined ? [] : {...later(cue, seconds), cue: index};
    };
    if (made.length) forecast(before, (cues) => [...cues, ...cues.flatMap(copyOf)]);
  });
}

export function deleteSelection() {
  const [changes, gesture] = [keyframesRemoved(tracks.value, keyframeSelection.value), {}];
  batch(() => {
    if (selectedCues.value.length && !deleteCues(selectedCues.value, gesture)) return;
    if (changes.length) setKeys(changes, gesture);
    selectMarks([]);
  });
}
