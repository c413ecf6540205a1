// Where in the clip the composer is.

import {computed, signal} from "@preact/signals";
import {facts} from "./document";

export const frame = signal(0);
export const playing = signal(false);
export const looping = signal(true);
export const muted = signal(false);

export const fps = computed(() => facts.value?.fps ?? 30);
export const frames = computed(() => facts.value?.frames ?? 1);
export const seconds = computed(() => frame.value / fps.value);

export function seek(to: number) {
  frame.value = Math.max(0, Math.min(Math.round(to), frames.value - 1));
}
