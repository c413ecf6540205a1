// Draws the ruler, the music, and the lines that they send down behind the rows.

import type {Music} from "../../api";
import {lowerBound} from "../../model/sorted";
import {formatTime, rulerStep} from "../../model/timecode";
import {fps} from "../../state/playback";
import {music} from "./content";
import {color, ink, verticalLine, type Context} from "./paint";
import {headHeight, MUSIC, RULER} from "./rows";
import {from, height, scale, timeAt, width, xOf} from "./view";

const LABEL_SPACING = 64;
/** Lines that are closer than this would only be a haze. */
const LEAST_SPACING = 5;

/** The multiples of a step that are in view, and one before. */
function multiples(step: number): number[] {
  const first = Math.floor(from.value / step);
  return Array.from({length: Math.ceil(width.value / scale.value / step) + 2}, (_, i) => (first + i) * step);
}

function beatsInView(): number[] {
  const beats = music.value?.beats ?? [];
  const inView = beats.slice(lowerBound(beats, from.value), lowerBound(beats, timeAt(width.value)));
  const spacing = ((inView.at(-1) ?? 0) - (inView[0] ?? 0)) * scale.value;
  return spacing >= (inView.length - 1) * LEAST_SPACING ? inView : [];
}

/** At the beats, or with none at the ruler's labels. */
export function drawGrid(context: Context) {
  const beats = beatsInView();
  ink(context, color("line"), 0.55);
  for (const time of beats.length ? beats : multiples(rulerStep(LABEL_SPACING / scale.value)[0]))
    verticalLine(context, xOf(time), 0, height.value);
}

function drawRuler(context: Context) {
  const [step, parts] = rulerStep(LABEL_SPACING / scale.value);
  const showsFrames = scale.value / fps.value >= 2 * LEAST_SPACING;
  ink(context, color("dim"), 0.45);
  for (const time of multiples(showsFrames ? 1 / fps.value : step / parts))
    verticalLine(context, xOf(time), RULER - 4, 3);
  for (const time of multiples(step)) verticalLine(context, xOf(time), 4, RULER - 5);
  ink(context, color("dim"));
  for (const time of multiples(step))
    context.fillText(formatTime(time, step >= 1 ? 0 : step >= 0.1 ? 1 : 2), Math.round(xOf(time)) + 4, 9);
}

/** Each column shows its peak and, brighter, its mean, which keeps a loud song's shape when minutes are in view. */
function drawWaveform(context: Context, {peaks, rate}: Music) {
  const [middle, reach] = [RULER + MUSIC / 2, MUSIC / 2 - 2];
  const [outer, inner] = [new Path2D(), new Path2D()];
  for (let x = 0; x < width.value; x++) {
    const first = Math.floor(timeAt(x) * rate);
    const end = Math.min(Math.max(Math.floor(timeAt(x + 1) * rate), first + 1), peaks.length);
    if (first < 0 || first >= end) continue;
    let [peak, sum] = [0, 0];
    for (let i = first; i < end; i++) {
      peak = Math.max(peak, peaks[i] ?? 0);
      sum += peaks[i] ?? 0;
    }
    const mean = Math.max((sum / (end - first)) * reach, 0.5);
    outer.rect(x, middle - peak * reach, 1, 2 * peak * reach);
    inner.rect(x, middle - mean, 1, 2 * mean);
  }
  ink(context, color("z"), 0.35);
  context.fill(outer);
  context.fill(inner);
}

export function drawHead(context: Context) {
  ink(context, color("panel"));
  context.fillRect(0, 0, width.value, headHeight.value);
  ink(context, color("line"));
  for (const y of [RULER, headHeight.value]) context.fillRect(0, y - 1, width.value, 1);
  drawRuler(context);
  if (!music.value) return;
  drawWaveform(context, music.value);
  ink(context, color("text"), 0.6);
  for (const time of beatsInView()) verticalLine(context, xOf(time), headHeight.value - 6, 5);
}
