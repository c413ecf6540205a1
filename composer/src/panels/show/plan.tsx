// The firing positions from above. The audience is at the bottom.

import {computed} from "@preact/signals";
import {useState} from "preact/hooks";
import type {Vector} from "../../api";
import {gatherSpots, middleOf, roundStep, type Spot} from "../../model/arrange";
import {fromNumber} from "../../model/value";
import {cuePosition, cues, editCues, firings, mortar, moveCues, selectCues} from "../../state/cues";
import {facts} from "../../state/document";
import {leftWidth} from "../../state/layout";
import {selectedCues} from "../../state/selection";
import {startDrag} from "../../widgets/drag";

/** In pixels, but for the least width of the site, which is in metres. */
const [HEIGHT, PADDING, MARGIN, REACH, LEAST_WIDTH] = [92, 8, 14, 7, 240];
const MOST_SPOTS = 600;
const ARROWS: Record<string, Vector> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 0, -1],
  ArrowDown: [0, 0, 1],
};

const spots = computed(() => gatherSpots(facts.value?.positions ?? [], firings.value));

/** `scale` is pixels to the metre, and `x` and `z` lie in the middle. */
function fit(places: Vector[], width: number) {
  const [x = 0, z = 0] = [0, 2].map((axis) => middleOf([0, ...places.map((place) => place[axis] ?? 0)]));
  const room = (place: Vector) =>
    Math.min((width / 2 - MARGIN) / Math.abs(place[0] - x), (HEIGHT / 2 - MARGIN) / Math.abs(place[2] - z));
  return {x, z, scale: places.reduce((least, place) => Math.min(least, room(place)), width / LEAST_WIDTH)};
}

const isAdding = (event: MouseEvent) => event.shiftKey || event.ctrlKey || event.metaKey;

const describe = ({name, position: [x, , z], cues: {length}}: Spot) =>
  `${name ?? `x ${fromNumber(x, 1)}, z ${fromNumber(z, 1)}`}: ${length} ${length === 1 ? "cue" : "cues"}`;

function onKeyDown(event: KeyboardEvent) {
  const direction = ARROWS[event.key];
  if (!direction) return;
  event.preventDefault();
  const by = direction.map((part) => part * (event.shiftKey ? 10 : 1)) as Vector;
  if (selectedCues.value.length) moveCues(selectedCues.value, by);
  else mortar.value = {position: mortar.value.position.map((part, axis) => part + (by[axis] ?? 0)) as Vector};
}

export function Plan() {
  const width = leftWidth.value - 2 * PADDING;
  // The view holds still under a drag.
  const [held, hold] = useState<ReturnType<typeof fit>>();
  const [marquee, setMarquee] = useState<{x: number; y: number; width: number; height: number}>();
  const view = held ?? fit([mortar.value.position, ...spots.value.map(({position}) => position)], width);
  const toPlan = ([x, , z]: Vector) => ({
    x: width / 2 + (x - view.x) * view.scale,
    y: HEIGHT / 2 + (z - view.z) * view.scale,
  });
  const step = roundStep(4 / view.scale);
  const snapped = (metres: number, event: MouseEvent) => {
    const grid = event.altKey ? step / 10 : step;
    return Math.round(metres / grid) * grid;
  };
  const nearest = (among: Spot[], x: number, y: number) => {
    const distance = (spot: Spot) => Math.hypot(toPlan(spot.position).x - x, toPlan(spot.position).y - y);
    return among.filter((spot) => distance(spot) <= REACH).sort((a, b) => distance(a) - distance(b))[0];
  };
  const selected = new Set(selectedCues.value);
  const isSelected = (spot: Spot) => spot.cues.some((cue) => selected.has(cue));

  function dragSpot(down: PointerEvent, spot: Spot) {
    const kept = isAdding(down) ? selectedCues.value : [];
    const moved = isSelected(spot) ? selectedCues.value : [...kept, ...spot.cues];
    const together = moved.every((cue) => spot.cues.includes(cue) && cuePosition(cue)[1] === spot.position[1]);
    const named = spots.value.filter(({name}) => name !== undefined);
    const [from, gesture] = [toPlan(spot.position), {}];
    hold(view);
    startDrag(
      down,
      ({dx, dy, event}) => {
        const onto = event.altKey ? undefined : nearest(named, from.x + dx, from.y + dy);
        const along = (axis: 0 | 2, pixels: number) => {
          const start = spot.position[axis];
          if (onto) return onto.position[axis] - start;
          return Math.abs(pixels) < 3 ? 0 : snapped(start + pixels / view.scale, event) - start;
        };
        const by: Vector = [along(0, dx), 0, along(2, dy)];
        const station = together && by.some(Boolean) ? onto?.name : undefined;
        selectCues(moved);
        editCues(
          "move",
          (editor) => moved.forEach((cue) => (station ? editor.setStation(cue, station) : editor.move(cue, by))),
          gesture,
        );
      },
      (_, dragged) => {
        hold(undefined);
        if (dragged) return;
        mortar.value = {position: spot.position, station: spot.name};
        const leaves = isAdding(down) && isSelected(spot);
        selectCues(leaves ? kept.filter((cue) => !spot.cues.includes(cue)) : [...kept, ...spot.cues]);
      },
    );
  }

  function dragGround(down: PointerEvent, x: number, y: number) {
    const kept = isAdding(down) ? selectedCues.value : [];
    startDrag(
      down,
      ({dx, dy}) => {
        const box = {x: Math.min(x, x + dx), y: Math.min(y, y + dy), width: Math.abs(dx), height: Math.abs(dy)};
        const holds = (at: {x: number; y: number}) =>
          at.x >= box.x && at.x <= box.x + box.width && at.y >= box.y && at.y <= box.y + box.height;
        const inside = spots.value.filter(({position}) => holds(toPlan(position))).flatMap((spot) => spot.cues);
        setMarquee(box);
        selectCues([...new Set([...kept, ...inside])]);
      },
      (_, dragged) => {
        setMarquee(undefined);
        if (dragged) return;
        const across = view.x + (x - width / 2) / view.scale;
        const deep = Math.abs(y - toPlan([0, 0, 0]).y) < REACH ? 0 : view.z + (y - HEIGHT / 2) / view.scale;
        mortar.value = {position: [snapped(across, down), 0, snapped(deep, down)]};
        selectCues(kept);
      },
    );
  }

  function onPointerDown(down: PointerEvent & {currentTarget: SVGSVGElement}) {
    if (down.button !== 0) return;
    const {left, top} = down.currentTarget.getBoundingClientRect();
    const [x, y] = [down.clientX - left, down.clientY - top];
    const spot = nearest(spots.value.filter(isSelected), x, y) ?? nearest(spots.value, x, y);
    if (spot) dragSpot(down, spot);
    else dragGround(down, x, y);
  }

  const [origin, aim] = [toPlan([0, 0, 0]), toPlan(mortar.value.position)];
  const grid = roundStep(24 / view.scale);
  const cell = grid * view.scale;
  const [x, , z] = mortar.value.position.map((part) => fromNumber(part, 1));
  const drawn = [...spots.value.filter((spot) => !isSelected(spot)), ...spots.value.filter(isSelected)].slice(
    -MOST_SPOTS,
  );
  return (
    <section class="plan">
      <div class="toolbar">
        <h3 class="grow">Positions</h3>
        <span class="dim clipped" title="New cues go here. Click the plan to choose another place.">
          New at {mortar.value.station ?? `x ${x}, z ${z}`}
        </span>
      </div>
      <svg
        width={width}
        height={HEIGHT}
        tabindex={0}
        role="application"
        aria-label="Plan of the firing positions"
        onPointerDown={onPointerDown}
        onKeyDown={onKeyDown}
      >
        <pattern id="plan-grid" {...origin} width={cell} height={cell} patternUnits="userSpaceOnUse">
          <path class="grid" d={`M0 ${cell}V0H${cell}`} />
        </pattern>
        <rect width={width} height={HEIGHT} fill="url(#plan-grid)" />
        <path class="axes" d={`M0 ${origin.y}H${width}M${origin.x} 0V${HEIGHT}`} />
        <text x={4} y={HEIGHT - 4}>
          {grid} m
        </text>
        <text x={width - 4} y={HEIGHT - 4} text-anchor="end">
          audience ↓
        </text>
        <path class="mortar" d={`M${aim.x} ${aim.y}m-9 0h5m8 0h5m-9 -9v5m0 8v5`} />
        {drawn.map((spot) => {
          const at = toPlan(spot.position);
          const lean = cues.value[spot.cues.find((cue) => selected.has(cue)) ?? -1]?.lean ?? 0;
          const kind = isSelected(spot) ? "selected" : spot.cues.length ? "" : "empty";
          return (
            <g key={String(spot.position)} class={`spot ${kind}`} transform={`translate(${at.x} ${at.y})`}>
              <path d={`M0 0h${24 * Math.sin((lean * Math.PI) / 180)}`} />
              <circle r={2.5 + Math.min(Math.log2(spot.cues.length || 1) / 2, 2.5)} aria-label={describe(spot)}>
                <title>{describe(spot)}</title>
              </circle>
              {spot.name && spot.name.length * 6 * (facts.value?.positions.length ?? 0) < width && (
                <text y={-10} text-anchor="middle">
                  {spot.name}
                </text>
              )}
            </g>
          );
        })}
        {marquee && <rect class="marquee" {...marquee} />}
      </svg>
    </section>
  );
}
