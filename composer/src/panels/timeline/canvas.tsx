// The canvas, and what moves over it without its being drawn again.

import {effect, useSignal} from "@preact/signals";
import {useLayoutEffect, useRef} from "preact/hooks";
import {formatTime} from "../../model/timecode";
import {duration, seconds} from "../../state/playback";
import {marks, timeOf, type Mark} from "./content";
import {drawGrid, drawHead} from "./draw_head";
import {drawRows} from "./draw_rows";
import * as gestures from "./gestures";
import {color, ink} from "./paint";
import {headHeight, markAt} from "./rows";
import {height, width, xOf} from "./view";

export function describe(mark: Mark): string {
  if ("id" in mark) return `Keyframe at ${formatTime(mark.time)}`;
  if (timeOf(mark) === mark.at) return `Starts ${formatTime(mark.at)} · ${mark.label}`;
  return `Breaks ${formatTime(timeOf(mark))}, lifts ${formatTime(mark.at)} · ${mark.label}`;
}

function draw(canvas: HTMLCanvasElement) {
  const [context, ratio] = [canvas.getContext("2d", {alpha: false}), devicePixelRatio];
  if (!context) return;
  const [across, down] = [Math.round(width.value * ratio), Math.round(height.value * ratio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  ink(context, color("well"));
  context.fillRect(0, 0, width.value, height.value);
  const [start, end] = [Math.max(xOf(0), 0), Math.max(xOf(duration.value), 0)];
  ink(context, "black", 0.6);
  context.fillRect(0, 0, start, height.value);
  context.fillRect(end, 0, width.value, height.value);
  drawGrid(context);
  drawRows(context);
  drawHead(context);
}

const at = (time: number) => ({transform: `translateX(${Math.round(xOf(time))}px)`});

function Playhead() {
  return <div class="playhead" style={at(seconds.value)} />;
}

function Feedback() {
  const [band, guide] = [gestures.band.value, gestures.guide.value];
  const top = Math.max(band?.top ?? 0, headHeight.value);
  return (
    <>
      {band && (
        <div class="band" style={{left: band.left, top, width: band.right - band.left, height: band.bottom - top}} />
      )}
      {guide && (
        <div class={guide.caught ? "guide caught" : "guide"} style={at(guide.time)}>
          <span class={xOf(guide.time) > width.value - 70 ? "before" : ""}>{formatTime(guide.time)}</span>
        </div>
      )}
    </>
  );
}

export function Canvas() {
  const element = useRef<HTMLCanvasElement>(null);
  const [cursor, title] = [useSignal(""), useSignal("")];
  useLayoutEffect(() => {
    const canvas = element.current;
    if (!canvas) return;
    const observer = new ResizeObserver(
      () => ([width.value, height.value] = [canvas.clientWidth, canvas.clientHeight]),
    );
    observer.observe(canvas);
    const stop = effect(() => draw(canvas));
    return () => {
      observer.disconnect();
      stop();
    };
  }, []);
  const onPointerMove = ({offsetX, offsetY, buttons}: PointerEvent) => {
    if (buttons) return;
    const mark = markAt(offsetX, offsetY);
    title.value = mark ? describe(mark) : "";
    cursor.value = mark ? "over-mark" : offsetY < headHeight.value || !marks.value.length ? "over-ruler" : "";
  };
  return (
    <div class="timeline-canvas">
      <canvas
        ref={element}
        role="application"
        aria-label="Cues and keyframes"
        tabIndex={0}
        class={cursor}
        title={title}
        onPointerMove={onPointerMove}
        onPointerDown={gestures.onPointerDown}
        onDblClick={gestures.onDoubleClick}
        onWheel={gestures.onWheel}
        onDragOver={gestures.onDragOver}
        onDragLeave={gestures.onDragLeave}
        onDrop={gestures.onDrop}
      />
      <Feedback />
      <Playhead />
    </div>
  );
}
