// Draws the keyframes and the cues that are in view.

import type {CueInstance} from "../../api";
import {anchorOf, barEnd, cuesBetween, type Lane} from "../../model/cue_lanes";
import type {Keyframe, Track} from "../../model/keyframes";
import {isSelected, lanes, tracks} from "./content";
import {later} from "./edits";
import {dragged} from "./gestures";
import {color, ink, polygon, type Context} from "./paint";
import {headHeight, LABELLED_LANE, laneHeight, laneTop, TRACK, trackTop} from "./rows";
import {from, height, timeAt, width, xOf} from "./view";

const [DIAMOND, NARROWEST] = [5, 2];
/** A canvas loses precision far outside itself. */
const edge = (time: number) => Math.round(Math.max(-50, Math.min(xOf(time), width.value + 50)));

function drawTrack(context: Context, {kind, keyframes, unplaced}: Track, top: number) {
  const shift = dragged.value && !dragged.value.copies ? dragged.value.seconds : 0;
  const place = (keyframe: Keyframe) => edge(keyframe.time + (isSelected(keyframe) ? shift : 0));
  const [first, last, y] = [keyframes[0], keyframes.at(-1), top + TRACK / 2 - 0.5];
  ink(context, color("line"), 0.6);
  context.fillRect(0, top + TRACK - 1, width.value, 1);
  if (first && last && kind !== "bursts" && !unplaced.length) {
    const [end, half] = kind === "curve" ? [place(last), 0.5] : [last === first ? width.value : place(last), 3.5];
    ink(context, color("dim"), kind === "curve" ? 0.6 : 0.3);
    context.fillRect(place(first), y - half, end - place(first), 2 * half);
  }
  let drawn = NaN;
  for (const keyframe of keyframes) {
    const [x, selected] = [place(keyframe) + 0.5, isSelected(keyframe)];
    if (x === drawn && !selected) continue;
    drawn = x;
    ink(context, color(selected ? "accent" : "text"));
    polygon(context, [x - DIAMOND, y], [x, y - DIAMOND], [x + DIAMOND, y], [x, y + DIAMOND]);
  }
  ink(context, color("dim"));
  const note = `${first ? "also at" : "at"} ${unplaced.slice(0, 4).join(", ")}`;
  if (unplaced.length) context.fillText(note, width.value - context.measureText(note).width - 8, y + 1);
}

function drawLabel(context: Context, label: string, left: number, right: number, y: number) {
  if (right - left < 24) return;
  let shown = label.slice(0, 120);
  const fits = () => context.measureText(shown).width <= right - left;
  if (!fits()) shown = `${shown.slice(0, Math.ceil((right - left) / 4))}…`;
  while (!fits()) shown = `${shown.slice(0, -2).trimEnd()}…`;
  context.fillText(shown, left, y);
}

/** A bar from an arrow at the lift to a disc at the break, and then a thin line for as long as anything is left. */
function drawCue(context: Context, cue: CueInstance, top: number, selected: boolean, opacity = 1) {
  const [left, anchor] = [edge(cue.at), edge(anchorOf(cue))];
  const [right, tall] = [Math.max(edge(barEnd(cue)) - 1, left + NARROWEST), laneHeight.value - 1];
  const [tint = color("dim"), y] = [cue.colors[0], top + tall / 2];
  const detailed = tall >= 7 && right - left >= 12;
  if (!detailed) {
    const hasMark = right - left > 4;
    ink(context, selected ? color("accent") : tint, (selected ? 0.9 : hasMark ? 0.25 : 0.5) * opacity);
    context.fillRect(left, top, right - left, tall);
    if (!hasMark) return;
    ink(context, selected ? color("text") : tint, opacity);
    context.fillRect(anchor - 1, top, 2, tall);
    return;
  }
  ink(context, tint, 0.14 * opacity);
  context.fillRect(right, Math.floor(y), Math.max(edge(cue.end) - right, 0), 1);
  ink(context, color("panel"), opacity);
  context.fillRect(left, top, right - left, tall);
  ink(context, tint, (selected ? 0.36 : 0.2) * opacity);
  context.fillRect(left, top, right - left, tall);
  const radius = Math.min(tall / 2 - 1, 4.5);
  const climbs = anchorOf(cue) > cue.at;
  ink(context, tint, opacity);
  context.fillRect(left, top, 1, tall);
  if (climbs) polygon(context, [left, top + tall], [left, y - 1], [left + radius + 2, top + tall]);
  const tints = cue.breaksAt === null ? [] : cue.colors.length ? cue.colors : [tint];
  for (const [i, each] of tints.entries()) {
    const [x, turn] = [anchor + 0.5, (2 * Math.PI) / tints.length];
    ink(context, each, opacity);
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, radius, Math.PI / 2 + i * turn, Math.PI / 2 + (i + 1) * turn);
    context.fill();
  }
  if (laneHeight.value >= LABELLED_LANE) {
    ink(context, color("text"), opacity);
    const hasRoomAfter = right - anchor > anchor - Math.max(left, 0);
    const [start, end] = hasRoomAfter ? [anchor + 8, right - 3] : [left + 8, anchor - 6];
    drawLabel(context, cue.label, Math.max(start, 4), end, y + 0.5);
  }
  ink(context, color("accent"));
  context.lineWidth = 2;
  if (selected) context.strokeRect(left, top, right - left, tall);
}

function drawLane(context: Context, lane: Lane, top: number) {
  const [start, end, drag] = [from.value, timeAt(width.value), dragged.value];
  let drawn = NaN;
  for (const cue of cuesBetween(lane, start, end)) {
    const [x, selected] = [Math.round(xOf(cue.at)), isSelected(cue)];
    if (x - drawn < NARROWEST && !selected) continue;
    drawn = x;
    const leaves = selected && drag?.copies === false;
    drawCue(context, cue, top, selected && !drag, leaves ? 0.25 : cue.cue === null ? 0.6 : 1);
  }
  if (!drag) return;
  for (const cue of cuesBetween(lane, start - drag.seconds, end - drag.seconds))
    if (isSelected(cue)) drawCue(context, later(cue, drag.seconds), top, true);
}

export function drawRows(context: Context) {
  const shows = (top: number, tall: number) => top + tall > headHeight.value && top < height.value;
  for (const [i, track] of tracks.value.entries())
    if (shows(trackTop(i), TRACK)) drawTrack(context, track, trackTop(i));
  for (const [i, lane] of lanes.value.entries())
    if (shows(laneTop(i), laneHeight.value)) drawLane(context, lane, laneTop(i) + 1);
}
