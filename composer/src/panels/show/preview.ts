// A phrase's loop, drawn by the program once and then kept.

import {api, ApiError, type FrameRequest} from "../../api";
import {formatScalar} from "../../model/yaml_format";

export const PREVIEW_FPS = 10;
const [MOST_PICTURES, MOST_KEPT, SECONDS_BEFORE_BREAK] = [50, 16, 0.5];
const PATH = "phrase.yaml";

export interface Preview {
  pictures: ImageBitmap[];
  /** The frames that are still to be drawn; `undefined` until the phrase has loaded. */
  left?: number[];
  messages: string[];
  failed: boolean;
}

/** The one used last comes last. */
const kept = new Map<string, Preview>();

export function previewOf(phrase: string): Preview {
  const preview = kept.get(phrase) ?? {pictures: [], messages: [], failed: false};
  kept.delete(phrase);
  kept.set(phrase, preview);
  for (const [old, {pictures}] of [...kept].slice(0, -MOST_KEPT)) {
    pictures.forEach((picture) => picture.close());
    kept.delete(old);
  }
  return preview;
}

export const isWhole = (preview: Preview) => preview.left?.length === 0;

/** Loads the phrase, or draws its next picture. */
export async function advance(phrase: string, preview: Preview, signal: AbortSignal) {
  const request: FrameRequest = {
    path: PATH,
    text: `extends: shell\nsize: 800x400\nparams:\n  shell: ${formatScalar(phrase, false)}\n`,
    sets: [],
    lane: "preview",
    frame: preview.left?.[0] ?? 0,
    within: [Math.round(220 * devicePixelRatio), 400],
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
      preview.messages = warnings.map((warning) => warning.replace(/^\S+:\d+(:\d+)?: (warning: )?/, ""));
      return;
    }
    const bitmap = await createImageBitmap(picture);
    if (signal.aborted) return bitmap.close();
    preview.pictures.push(bitmap);
    preview.left?.shift();
  } catch (error) {
    if (signal.aborted || (error instanceof ApiError && error.status === 409)) return;
    const cause = error instanceof ApiError ? error.problem.cause : "The program does not answer.";
    Object.assign(preview, {left: [], messages: [cause], failed: true});
    if (!(error instanceof ApiError && error.status === 422)) kept.delete(phrase);
  }
}
