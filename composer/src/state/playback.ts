// Where in the clip the composer is.

import {computed, signal} from "@preact/signals";
import {sceneClock} from "../model/keyframes";
import {facts} from "./document";

export const frame = signal(0);
export const playing = signal(false);
export const looping = signal(true);
export const muted = signal(false);

export const fps = computed(() => facts.value?.fps ?? 30);
export const frames = computed(() => facts.value?.frames ?? 1);
export const duration = computed(() => frames.value / fps.value);
export const seconds = computed(() => frame.value / fps.value);

/** The scene's own, by which its keyframes and cues are written. */
export const clock = computed(() => sceneClock(facts.value?.sceneTimes ?? [0, duration.value], duration.value));

export function seek(to: number) {
  frame.value = Math.max(0, Math.min(Math.round(to), frames.value - 1));
}
