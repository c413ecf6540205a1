// The marks over the picture: one for each thing that has a place, and arrows or rings on the selection.

import type {Handle, Vector, View} from "../../api";
import {foreshortened, isInFront, project, ringBasis, roundness} from "../../model/projection";
import {add, degrees, radians, scale, X, Y, Z} from "../../model/vector";
import {firstFirings} from "../../state/cues";
import {playing} from "../../state/playback";
import {showHandles, tool} from "../../state/view";
import {
  dragged,
  onMarkerDown,
  RING_RADIUS,
  selectedHandles,
  startMove,
  startTurn,
  visibleHandles,
} from "./handle_drags";
import {turnAxes} from "./handle_edits";
import {pageView} from "./picture_size";

/** In pixels. Marks nearer than `OVERLAP` are drawn as one. */
const [ARROW, AIM, OVERLAP] = [60, 40, 6];
const AXIS_NAMES = "xyz";

const OUTLINES: Record<string, string> = {
  objects: "M-4-4h8v8h-8z",
  lights: "M0-6L6 0 0 6-6 0z",
  gases: "M-5.5 0L-2.7-4.8h5.4L5.5 0 2.7 4.8h-5.4z",
  cues: "M0-5.5L5 4H-5z",
};
const CIRCLE = "M-4.5 0a4.5 4.5 0 109 0 4.5 4.5 0 10-9 0";

const placed = (view: View, point: Vector) => `translate(${project(view, point).join(" ")})`;

const nameOf = ({item: [, member]}: Handle) =>
  typeof member === "string" ? member : (firstFirings.value.get(member)?.label ?? `cue ${member + 1}`);

function Marker({view, handles, selected}: {view: View; handles: Handle[]; selected: Handle | undefined}) {
  const handle = selected ?? handles[0];
  if (!handle) return null;
  return (
    <g
      class={selected ? "marker selected" : "marker"}
      data-item={handle.item.join(".")}
      transform={placed(view, handle.position)}
      onPointerDown={(event) => onMarkerDown(event, view, handles)}
    >
      <circle class="catch" r={9} />
      <path d={OUTLINES[handle.item[0]] ?? CIRCLE} />
      <text x={10} y={18}>
        {nameOf(handle)}
        {handles.length > 1 && <tspan class="others"> +{handles.length - 1}</tspan>}
      </text>
    </g>
  );
}

/** The twelve edges of a gas's box, and the way that a thing points. */
function Extent({view, handle: {position, box, direction}}: {view: View; handle: Handle}) {
  const corner = (bits: number) =>
    [X, Y, Z].reduce((sum, axis, i) => add(sum, axis, (((bits >> i) & 1) - 0.5) * (box?.[i] ?? 0)), position);
  const edges = [0, 3, 5, 6]
    .flatMap((bits) => [1, 2, 4].map((bit) => [corner(bits), corner(bits ^ bit)]))
    .filter((ends) => ends.every((end) => isInFront(view, end)))
    .map((ends) => `M${ends.map((end) => project(view, end).join(" ")).join("L")}`);
  const [x, y] = direction ? foreshortened(view, position, direction) : [0, 0];
  const aim = `M${project(view, position).join(" ")}l${x * AIM} ${y * AIM}`;
  return <path class="extent" d={box ? edges.join("") : aim} />;
}

function Arrows({view, at}: {view: View; at: Vector}) {
  const arrows = [X, Y, Z].map((axis, i) => {
    const [x, y] = foreshortened(view, at, axis);
    const length = Math.min(Math.hypot(x, y), 1) * ARROW;
    // One that points at the eye would fling the thing far at a touch.
    if (length < 18) return null;
    return (
      <g
        key={i}
        class={`axis ${AXIS_NAMES[i]}`}
        transform={`rotate(${degrees(Math.atan2(y, x))})`}
        onPointerDown={(event) => startMove(event, view, at, axis)}
      >
        <path class="catch" d={`M10 0H${length + 9}`} />
        <path d={`M8 0H${length}`} />
        <path class="tip" d={`M${length}-3.5l9 3.5-9 3.5z`} />
      </g>
    );
  });
  return <>{arrows}</>;
}

function Rings({view, handle}: {view: View; handle: Handle}) {
  const at = handle.position;
  const rings = turnAxes(handle).map((axis, i) => {
    if (!axis) return null;
    const [first, second] = ringBasis(view, at, axis);
    // The far half of a tilted ring would only get in the way.
    const sweep = roundness(view, at, axis) > 0.9 ? 360 : 180;
    const points = Array.from({length: 49}, (_, step) => {
      const angle = radians(sweep * (step / 48 - 0.5));
      return foreshortened(view, at, scale(add(scale(first, Math.cos(angle)), second, Math.sin(angle)), RING_RADIUS));
    });
    const outline = `M${points.join("L")}`;
    const onPointerDown = (event: PointerEvent & {currentTarget: SVGGElement}) => {
      const picture = event.currentTarget.ownerSVGElement?.getBoundingClientRect();
      if (picture) startTurn(event, view, picture, at, i, axis);
    };
    return (
      <g key={i} class={`axis ${AXIS_NAMES[i]}`} onPointerDown={onPointerDown}>
        <path class="catch" d={outline} />
        <path d={outline} />
      </g>
    );
  });
  return <>{rings}</>;
}

function Gizmo({view, handle}: {view: View; handle: Handle}) {
  // A sun can only be turned, and a gas only moved.
  const turns = handle.turns && (tool.value === "turn" || !handle.moves);
  return (
    <g transform={placed(view, handle.position)}>
      {turns ? <Rings view={view} handle={handle} /> : handle.moves && <Arrows view={view} at={handle.position} />}
      <text x={10} y={32}>
        {dragged.value?.amount}
      </text>
    </g>
  );
}

function overlapping(view: View, handles: Handle[]): Handle[][] {
  const cells = new Map<string, Handle[]>();
  for (const handle of handles) {
    const cell = project(view, handle.position)
      .map((part) => Math.round(part / OVERLAP))
      .join();
    if (!cells.get(cell)?.push(handle)) cells.set(cell, [handle]);
  }
  return [...cells.values()];
}

export function Handles() {
  const view = pageView.value;
  if (!view || !showHandles.value) return null;
  const selected = selectedHandles.value.filter(({position}) => isInFront(view, position));
  const byItem = new Map(selected.map((handle) => [handle.item.join(), handle]));
  const all = playing.value ? selected : visibleHandles.value.map((each) => byItem.get(each.item.join()) ?? each);
  const chosenIn = (handles: Handle[]) => handles.find(({item}) => byItem.has(item.join()));
  // What is selected lies on top.
  const marks = overlapping(view, all).sort((a, b) => Number(!!chosenIn(a)) - Number(!!chosenIn(b)));
  const last = selected.at(-1);
  return (
    <g class={selected.length > 3 ? "many" : undefined}>
      {selected.map((handle, i) => (
        <Extent key={i} view={view} handle={handle} />
      ))}
      {last && <Gizmo view={view} handle={last} />}
      {marks.map((handles, i) => (
        <Marker key={i} view={view} handles={handles} selected={chosenIn(handles)} />
      ))}
    </g>
  );
}
