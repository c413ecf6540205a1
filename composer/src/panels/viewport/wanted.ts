// The picture that the viewport should be showing.

import {computed, effect, signal} from "@preact/signals";
import type {FrameRequest, ItemPath} from "../../api";
import {hiddenBySolo} from "../../model/preview";
import {child, isMapping} from "../../model/value";
import {facts, file, scene, sets, text} from "../../state/document";
import {frame} from "../../state/playback";
import {hidden, soloed} from "../../state/selection";
import {actualSize, background, camera, heldCamera, room} from "../../state/view";

/** What loading depends on. Two are the same if they are one object. */
export type Source = Pick<FrameRequest, "path" | "text" | "sets" | "background">;
export type Wanted = {source: Source} & Pick<FrameRequest, "frame" | "within" | "camera" | "hidden">;

const loads = signal(0);

/** Loads the same text afresh, since a file that it names may have changed. */
export function reload() {
  loads.value = loads.peek() + 1;
}

// Opening a file clears the facts, even if its text is the same.
effect(() => {
  if (!facts.value) reload();
});

const path = computed(() => file.value?.path);

export const source = computed((): Source | null =>
  path.value === undefined || !loads.value
    ? null
    : {path: path.value, text: text.value, sets: sets.value, background: background.value},
);

function allItems(): ItemPath[] {
  const named = ["emitters", "gases", "objects", "lights"].flatMap((section) => {
    const members = child(scene.value, section);
    return isMapping(members) ? [...members.keys()].map((name): ItemPath => [section, name]) : [];
  });
  const cues = new Set(facts.value?.cues.flatMap(({cue}) => cue ?? []));
  return [...named, ...[...cues].map((cue): ItemPath => ["cues", cue])];
}

/** As text, so that new facts with the same cues ask for no new picture. */
const unseen = computed(() =>
  JSON.stringify([...hidden.value, ...(soloed.value.length ? hiddenBySolo(allItems(), soloed.value) : [])]),
);

const LARGEST = 8192;

const within = computed((): [number, number] | null => {
  if (actualSize.value) return [LARGEST, LARGEST];
  const pixels = (side: number) => Math.max(16, Math.min(Math.floor(side * devicePixelRatio), LARGEST));
  return room.value && [pixels(room.value[0]), pixels(room.value[1])];
});

export const wanted = computed(
  (): Wanted | null =>
    source.value &&
    within.value && {
      source: source.value,
      frame: frame.value,
      within: within.value,
      camera: camera.value ?? heldCamera.value,
      hidden: JSON.parse(unseen.value) as ItemPath[],
    },
);
