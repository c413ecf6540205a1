// Where the ruler, the music, the tracks and the lanes lie, and what is at a place.

import {computed, signal} from "@preact/signals";
import {barEnd, cuesBetween} from "../../model/cue_lanes";
import {lanes, musicName, timeOf, tracks, type Mark} from "./content";
import {height, scale, timeAt, xOf} from "./view";

export const [RULER, MUSIC, TRACK] = [20, 28, 18];
const [TALLEST_LANE, THINNEST_LANE] = [20, 3];
export const LABELLED_LANE = 15;
/** Below this scale a shell's climb is too short to bear its name, and so lanes may grow thin. */
const LABELLED_SCALE = 20;
const REACH = 6;

/** What lies above this does not scroll. */
export const headHeight = computed(() => RULER + (musicName.value === null ? 0 : MUSIC));
export const room = computed(() => Math.max(height.value - headHeight.value, 1));

export const laneHeight = computed(() => {
  const share = Math.floor((room.value - tracks.value.length * TRACK) / Math.max(lanes.value.length, 1));
  return Math.max(scale.value < LABELLED_SCALE ? THINNEST_LANE : LABELLED_LANE, Math.min(share, TALLEST_LANE));
});

export const rowsHeight = computed(() => tracks.value.length * TRACK + lanes.value.length * laneHeight.value);

const scrolled = signal(0);
const clamped = (pixels: number) => Math.round(Math.max(0, Math.min(pixels, rowsHeight.value - room.value)));
export const rowsScroll = computed(() => clamped(scrolled.value));

export function scrollRowsTo(pixels: number) {
  scrolled.value = clamped(pixels);
}

export const trackTop = (index: number) => headHeight.value - rowsScroll.value + index * TRACK;
export const laneTop = (index: number) => trackTop(tracks.value.length) + index * laneHeight.value;

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** With `slack`, also those that are so many pixels to either side. */
export function marksIn({left, top, right, bottom}: Box, slack = 0): Mark[] {
  const [from, to] = [timeAt(left - slack), timeAt(right + slack)];
  const meets = (rowTop: number, rowHeight: number) => rowTop <= bottom && rowTop + rowHeight > top;
  return [
    ...tracks.value.flatMap(({keyframes}, i) =>
      meets(trackTop(i), TRACK) ? keyframes.filter(({time}) => time >= from && time <= to) : [],
    ),
    ...lanes.value.flatMap((lane, i) =>
      meets(laneTop(i), laneHeight.value) ? cuesBetween(lane, from, to).filter((cue) => barEnd(cue) >= from) : [],
    ),
  ];
}

export function markAt(x: number, y: number): Mark | undefined {
  if (y < headHeight.value) return undefined;
  const distance = (mark: Mark) =>
    "id" in mark ? Math.abs(xOf(mark.time) - x) : Math.max(xOf(mark.at) - x, x - xOf(barEnd(mark)), 0);
  const near = marksIn({left: x, top: y, right: x, bottom: y}, REACH);
  return near.sort((a, b) => distance(a) - distance(b) || timeOf(b) - timeOf(a))[0];
}

export function revealRowOf(mark: Mark) {
  const [top, rowHeight] =
    "id" in mark
      ? [trackTop(tracks.value.findIndex(({keyframes}) => keyframes.includes(mark))), TRACK]
      : [laneTop(lanes.value.findIndex(({cues}) => cues.includes(mark))), laneHeight.value];
  const [above, below] = [headHeight.value - top, top + rowHeight - height.value];
  scrollRowsTo(rowsScroll.value + (above > 0 ? -above : Math.max(below, 0)));
}
