// What the timeline shows, and what in it is selected.

import {batch, computed, effect, signal} from "@preact/signals";
import {api, type CueInstance, type ItemPath, type Music} from "../../api";
import {anchorOf, packLanes} from "../../model/cue_lanes";
import {itemTracks, sceneTracks, type Keyframe} from "../../model/keyframes";
import {firings} from "../../state/cues";
import {describedText, facts, file, keys, scene, sets, text} from "../../state/document";
import {clock} from "../../state/playback";
import {selectedCues, selection} from "../../state/selection";
import {attempt} from "../../state/status";

export const music = signal<Music | null>(null);
export const musicName = computed(() => facts.value?.music ?? null);

let asked = 0;
effect(() => {
  const [turn, path] = [++asked, file.peek()?.path];
  if (musicName.value === null || path === undefined) {
    music.value = null;
    return;
  }
  const request = {path, text: describedText.peek() ?? text.peek(), sets: sets.peek()};
  attempt(api.music(request).then((found) => turn === asked && (music.value = found)));
});

interface Forecast {
  before: string;
  after: string;
  apply: (cues: CueInstance[]) => CueInstance[];
}

/** The latest edits in a row, with what each does to the cues. They show until the program has described them. */
const forecasts = signal<Forecast[]>([]);

export function forecast(before: string, apply: Forecast["apply"]) {
  const waiting = before !== describedText.value && forecasts.value.at(-1)?.after === before;
  forecasts.value = [...(waiting ? forecasts.value : []), {before, after: text.value, apply}];
}

export const shownCues = computed(() => {
  const edits = forecasts.value;
  const first = edits.findIndex(({before}) => before === describedText.value);
  if (first < 0 || edits.at(-1)?.after !== text.value) return firings.value;
  return edits.slice(first).reduce((cues, {apply}) => apply(cues), facts.value?.cues ?? []);
});

export const lanes = computed(() => packLanes(shownCues.value));

/** A selected cue leaves the rows as they are, or they would move under the pointer. */
export const items = computed(() => selection.value.filter(([section]) => section !== "cues"));

export const tracks = computed(() => {
  if (!items.value.length) return sceneTracks(keys.value, scene.value, clock.value);
  return items.value.flatMap((item) =>
    itemTracks(keys.value, scene.value, item, clock.value).map((track) =>
      items.value.length > 1 ? {...track, label: `${item[1]}: ${track.label}`} : track,
    ),
  );
});

export const keyframes = computed(() => tracks.value.flatMap((track) => track.keyframes));

/** Keyframes stay selected only until another panel selects something. */
const picked = signal({ids: new Set<string>(), beside: selection.peek()});
export const keyframeSelection = computed(() =>
  picked.value.beside === selection.value ? picked.value.ids : new Set<string>(),
);
const cueSelection = computed(() => new Set<number | null>(selectedCues.value));

/** A firing of a cue, or a keyframe. */
export type Mark = CueInstance | Keyframe;

export const isSelected = (mark: Mark) =>
  "id" in mark ? keyframeSelection.value.has(mark.id) : cueSelection.value.has(mark.cue);

/** The moment of it that snaps. */
export const timeOf = (mark: Mark) => ("id" in mark ? mark.time : anchorOf(mark));

/** In order of time. */
export const marks = computed(() => [...keyframes.value, ...shownCues.value].sort((a, b) => timeOf(a) - timeOf(b)));
export const selectedMarks = computed(() => marks.value.filter(isSelected));

/** An item stays selected unless a cue takes its place, since its keyframes are in view only while it is. */
export function selectMarks(chosen: Mark[]) {
  const cues = new Set(chosen.flatMap((mark) => ("id" in mark ? [] : (mark.cue ?? []))));
  const ids = new Set(chosen.flatMap((mark) => ("id" in mark ? mark.id : [])));
  const sameCues = cues.size === selectedCues.value.length && selectedCues.value.every((cue) => cues.has(cue));
  const kept = ids.size || !cues.size ? items.value : [];
  batch(() => {
    if (!sameCues) selection.value = [...kept, ...[...cues].map((cue): ItemPath => ["cues", cue])];
    picked.value = {ids, beside: selection.value};
  });
}
