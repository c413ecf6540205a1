// The stretch of time that is in view. Places are in CSS pixels from the canvas's corner.

import {computed, effect, signal, untracked} from "@preact/signals";
import {file} from "../../state/document";
import {duration, playing, seconds} from "../../state/playback";
import {marks, music, shownCues, timeOf} from "./content";

/** So that a mark at either end of the clip shows whole. */
const MARGIN = 10;
const LARGEST_SCALE = 1500;

export const width = signal(600);
export const height = signal(150);

/** `null` while it fits the clip, however long that becomes. */
const zoomed = signal<{from: number; scale: number} | null>(null);
export const isFitted = computed(() => zoomed.value === null);

/** Pixels to the second. */
export const scale = computed(
  () => zoomed.value?.scale ?? Math.max(width.value - 2 * MARGIN, MARGIN) / Math.max(duration.value, 0.1),
);
export const from = computed(() => zoomed.value?.from ?? -MARGIN / scale.value);
export const span = computed(() => width.value / scale.value);

export const xOf = (time: number) => (time - from.value) * scale.value;
export const timeAt = (x: number) => from.value + x / scale.value;

/** The clip, and whatever lies outside it. */
export const extent = computed(() => {
  const [first, last] = [marks.value[0], marks.value.at(-1)];
  const earliest = shownCues.value.reduce((time, cue) => Math.min(time, cue.at), first ? timeOf(first) : 0);
  const song = music.value ? music.value.peaks.length / music.value.rate : 0;
  return {start: Math.min(0, earliest), end: Math.max(duration.value, song, last ? timeOf(last) : 0)};
});

/** It may go most of a screen past the end, where a show that is being written goes on. */
export function scrollTo(time: number, newScale = scale.value) {
  const {start, end} = extent.value;
  const latest = end - (0.25 * width.value) / newScale;
  zoomed.value = {from: Math.max(start - MARGIN / newScale, Math.min(time, latest)), scale: newScale};
}

export const scrollBy = (pixels: number) => scrollTo(timeAt(pixels));

const shows = (time: number) => xOf(time) >= 0 && xOf(time) <= width.value;

/** About the playhead if it is in view, unless `x` is given. */
export function zoom(factor: number, x = shows(seconds.value) ? xOf(seconds.value) : width.value / 2) {
  const smallest = width.value / Math.max(2 * (extent.value.end - extent.value.start), 120);
  const newScale = Math.max(smallest, Math.min(scale.value * factor, Math.max(LARGEST_SCALE, scale.value)));
  scrollTo(timeAt(x) - x / newScale, newScale);
}

export function fit() {
  zoomed.value = null;
}

/** Turns the page if a time is out of view. */
export function reveal(time: number) {
  if (!shows(time)) scrollTo(time - span.value * (time < from.value ? 0.5 : 0.05));
}

// Whoever has scrolled away from a playing playhead is left there.
let previous = 0;
effect(() => {
  const now = seconds.value;
  untracked(() => {
    if (!isFitted.value && (!playing.value || shows(previous))) reveal(now);
  });
  previous = now;
});
playing.subscribe((plays) => plays && !isFitted.value && reveal(seconds.value));
computed(() => file.value?.path).subscribe(fit);
