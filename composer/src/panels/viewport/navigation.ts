// Orbit, pan and zoom, by mouse and by keyboard.

import {computed} from "@preact/signals";
import {createRef} from "preact";
import type {ViewCamera} from "../../api";
import type {Value} from "../../model/value";
import {add, scale, type Point} from "../../model/vector";
import {cameraOf, centredOn, orbited, panned, seenFrom, zoomed} from "../../model/view_camera";
import {commands} from "../../state/commands";
import {facts, readKey} from "../../state/document";
import {includes, selection} from "../../state/selection";
import {camera, magnification, resetView, shown} from "../../state/view";
import {startDrag} from "../../widgets/drag";
import {pictureSize} from "./picture_size";

const DEGREES_A_PIXEL = 0.4;
/** What a key does: in degrees, in pixels, and as a factor. */
const [ORBIT_STEP, PAN_STEP, ZOOM_STEP] = [15, 40, 1.25];

/** What the picture scrolls in. */
export const stage = createRef<HTMLDivElement>();
export const inPixels = computed(() => facts.value?.pixels === true);
export const isOwnView = computed(() => camera.value !== undefined || magnification.value !== 1);

/** The scene's camera when the view last left it: as it stood, and as it was written. */
export let departure: {camera: ViewCamera; written: Value | undefined} | undefined;

function steer(move: (from: ViewCamera) => ViewCamera) {
  const seen = shown.value;
  if (!seen || inPixels.value) return;
  // Just after a return to the scene's camera, the picture is still that of the view before.
  if (!departure || (!camera.value && seen.byScenesCamera))
    departure = {camera: cameraOf(seen.info.view, seen.info.height), written: readKey(["camera"])};
  camera.value = move(camera.value ?? departure.camera);
}

const orbit = (round: number, above: number) => steer((from) => orbited(from, round, above));

function pan([dx, dy]: Point) {
  const [, height] = pictureSize.value;
  if (inPixels.value) stage.current?.scrollBy(-dx, -dy);
  else steer((from) => panned(from, [dx / height, dy / height]));
}

function magnify(times: number) {
  const element = stage.current;
  if (!element) return;
  const across = (element.scrollLeft + element.clientWidth / 2) / element.scrollWidth;
  const down = (element.scrollTop + element.clientHeight / 2) / element.scrollHeight;
  magnification.value = Math.max(0.2, Math.min(magnification.value * times, 16));
  // What was in the middle stays there, once the picture has its new size.
  requestAnimationFrame(() => {
    const {scrollWidth, scrollHeight, clientWidth, clientHeight} = element;
    element.scrollTo(across * scrollWidth - clientWidth / 2, down * scrollHeight - clientHeight / 2);
  });
}

const zoom = (times: number) => (inPixels.value ? magnify(times) : steer((from) => zoomed(from, times)));

function centreSelection() {
  const places = shown.value?.info.handles.filter(({item}) => includes(selection.value, item)) ?? [];
  if (!places.length) return;
  const sum = places.map(({position}) => position).reduce((a, b) => add(a, b));
  steer((from) => centredOn(from, scale(sum, 1 / places.length)));
}

export function onStageDown(down: PointerEvent) {
  const onScrollbar = down.target === stage.current && !isOverClientArea(down);
  if (onScrollbar) return;
  // The middle button would scroll, or paste.
  if (down.button === 1) down.preventDefault();
  const pans = down.button !== 0 || down.shiftKey || inPixels.value;
  let last: Point = [0, 0];
  startDrag(
    down,
    ({dx, dy}) => {
      const [x, y] = [dx - last[0], dy - last[1]];
      last = [dx, dy];
      if (pans) pan([x, y]);
      else orbit(-x * DEGREES_A_PIXEL, y * DEGREES_A_PIXEL);
    },
    (_, moved) => {
      if (!moved && down.button === 0 && !down.shiftKey) selection.value = [];
    },
  );
}

function isOverClientArea({offsetX, offsetY}: PointerEvent) {
  return stage.current !== null && offsetX < stage.current.clientWidth && offsetY < stage.current.clientHeight;
}

export function onStageWheel(event: WheelEvent) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
  // A pinch comes as a wheel with Ctrl, in much smaller steps.
  zoom(Math.exp(-Math.max(-200, Math.min(pixels * (event.ctrlKey ? 6 : 1), 200)) / 700));
}

const lookFrom = (round: number, above: number) => () => steer((from) => seenFrom(from, round, above));

commands.push(
  {label: "Look through the scene's camera", keys: ["0"], run: resetView},
  {label: "Look from the front", keys: ["1"], run: lookFrom(0, 0)},
  {label: "Look from the side", keys: ["3"], run: lookFrom(90, 0)},
  {label: "Look from above", keys: ["7"], run: lookFrom(0, 90)},
  {label: "Orbit left", keys: ["4"], run: () => orbit(-ORBIT_STEP, 0)},
  {label: "Orbit right", keys: ["6"], run: () => orbit(ORBIT_STEP, 0)},
  {label: "Orbit up", keys: ["8"], run: () => orbit(0, ORBIT_STEP)},
  {label: "Orbit down", keys: ["2"], run: () => orbit(0, -ORBIT_STEP)},
  {label: "Look at the selection", keys: ["5"], run: centreSelection},
);

// Other panels use these keys too, so they come first, but only while the viewport has the focus.
const when = () => document.activeElement === stage.current;
commands.unshift(
  {label: "Viewport: zoom in", keys: ["+", "="], run: () => zoom(ZOOM_STEP), when},
  {label: "Viewport: zoom out", keys: ["-"], run: () => zoom(1 / ZOOM_STEP), when},
  {label: "Viewport: pan left", keys: ["Alt+ArrowLeft"], run: () => pan([PAN_STEP, 0]), when},
  {label: "Viewport: pan right", keys: ["Alt+ArrowRight"], run: () => pan([-PAN_STEP, 0]), when},
  {label: "Viewport: pan up", keys: ["Alt+ArrowUp"], run: () => pan([0, PAN_STEP]), when},
  {label: "Viewport: pan down", keys: ["Alt+ArrowDown"], run: () => pan([0, -PAN_STEP]), when},
);
