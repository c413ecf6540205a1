// A phrase's loop, drawn by the program once and then kept.

import {api, ApiError, type FrameRequest} from "../../api";
import {formatScalar} from "../../model/yaml_format";

export const PREVIEW_FPS = 10;
export const [WIDTH, HEIGHT] = [560, 280];
const [MOST_PICTURES, MOST_KEPT, LONGEST_DARK, SECONDS_BEFORE_BREAK] = [50, 40, 10, 0.2];
const [LIT, MOST_ZOOM] = [56, 3];
const PATH = "phrase.yaml";

type Box = [left: number, top: number, right: number, bottom: number];

export interface Preview {
  pictures: Blob[];
  /** How many of them there are up to the last that shows anything, and the box about all that they show. */
  shown: number;
  lit: Box;
  /** The frames that are still to be drawn; `undefined` until the phrase has loaded. */
  left?: number[];
  messages: string[];
  failed: boolean;
}

/** The one used last comes last. */
const kept = new Map<string, Preview>();

export function previewOf(phrase: string): Preview {
  const preview = kept.get(phrase) ?? {pictures: [], shown: 0, lit: [WIDTH, HEIGHT, 0, 0], messages: [], failed: false};
  kept.delete(phrase);
  kept.set(phrase, preview);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return preview;
}

export const isWhole = (preview: Preview) => preview.left?.length === 0;

/** Widens the box to hold what is lit in a picture. Returns whether anything is. */
function findLit(picture: ImageBitmap, box: Box): boolean {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", {willReadFrequently: true});
  context?.drawImage(picture, 0, 0);
  picture.close();
  const pixels = context?.getImageData(0, 0, WIDTH, HEIGHT).data ?? [];
  let found = false;
  for (let i = 0; i < pixels.length; i++) {
    if ((pixels[i] ?? 0) < LIT || i % 4 === 3) continue;
    const [x, y] = [(i >> 2) % WIDTH, Math.floor((i >> 2) / WIDTH)];
    box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
    found = true;
  }
  return found;
}

/** The part of its pictures to show. The built-in frames the whole climb, which leaves a burst small. */
export function cropOf({lit: [left, top, right, bottom]}: Preview): [number, number, number, number] {
  const share = Math.max(1.1 * Math.max((right - left) / WIDTH, (bottom - top) / HEIGHT), 1 / MOST_ZOOM);
  return [(left + right - share * WIDTH) / 2, (top + bottom - share * HEIGHT) / 2, share * WIDTH, share * HEIGHT];
}

/** Loads the phrase, or draws its next picture. */
export async function advance(phrase: string, preview: Preview, signal: AbortSignal) {
  const request: FrameRequest = {
    path: PATH,
    text: `extends: shell\nsize: ${WIDTH}x${HEIGHT}\nparams:\n  shell: ${formatScalar(phrase, false)}\n`,
    sets: [],
    lane: "preview",
    frame: preview.left?.[0] ?? 0,
    within: [WIDTH, HEIGHT],
    quality: "moving",
    describe: !preview.left,
  };
  try {
    const {info, picture} = await api.frame(request, signal);
    if (info.facts) {
      const {fps, frames, warnings, cues} = info.facts;
      const first = Math.max(0, (cues[0]?.breaksAt ?? 0) - SECONDS_BEFORE_BREAK);
      const all = Array.from({length: MOST_PICTURES}, (_, i) => Math.round((first + i / PREVIEW_FPS) * fps));
      preview.left = all.filter((frame) => frame < frames);
      preview.messages = warnings.map((warning) => warning.replace(/^\S+:\d+: (the shell ".*" is )?/, ""));
      return;
    }
    const bitmap = await createImageBitmap(picture);
    signal.throwIfAborted();
    preview.pictures.push(picture);
    preview.left?.shift();
    if (findLit(bitmap, preview.lit)) preview.shown = preview.pictures.length;
    if (preview.shown && preview.pictures.length - preview.shown >= LONGEST_DARK) preview.left = [];
  } catch (error) {
    if (signal.aborted || (error instanceof ApiError && error.status === 409)) return;
    const cause = error instanceof ApiError ? error.problem.cause : "The program does not answer.";
    Object.assign(preview, {left: [], messages: [cause], failed: true});
    if (!(error instanceof ApiError && error.status === 422)) kept.delete(phrase);
  }
}
