// How the viewport looks at the scene. None of it is part of the scene.

import {signal} from "@preact/signals";
import type {FrameInfo, ViewCamera} from "../api";

/** The last picture that the program drew. */
export const shown = signal<{info: FrameInfo; picture: ImageBitmap; byScenesCamera: boolean} | null>(null);

/** `undefined` is the scene's own. */
export const camera = signal<ViewCamera | undefined>(undefined);
/** Stands in during a drag for a camera that frames the scene, and so would run after what is dragged. */
export const heldCamera = signal<ViewCamera | undefined>(undefined);
/** As `--background`; `undefined` is the scene's own. */
export const background = signal<string | undefined>(undefined);

/** The room for the picture, in CSS pixels. */
export const room = signal<[width: number, height: number] | null>(null);
/** One of the scene's pixels to each of the screen's, whatever the room. */
export const actualSize = signal(false);

/** Widths over heights, as `16:9`. */
export const safeAreas = signal<string[]>([]);
export const showHandles = signal(true);
export const tool = signal<"move" | "turn">("move");

export function resetView() {
  camera.value = undefined;
}
