// Keeps the picture, the facts and the problem up with what is wanted. Only the latest wish is ever asked for.

import {batch, computed, effect, signal, untracked} from "@preact/signals";
import {api, ApiError, type FrameInfo, type FrameRequest, type Problem} from "../../api";
import {FrameCost, openingFrames} from "../../model/preview";
import {describedText, facts} from "../../state/document";
import {fps, frame, playing, seek} from "../../state/playback";
import {problem} from "../../state/status";
import {resetView, shown} from "../../state/view";
import {wanted, type Source, type Wanted} from "./wanted";

/** In milliseconds: the stillness that counts as rest, and the most that a picture may take while something moves. */
const [REST, QUICK] = [150, 60];
/** A request this old no longer holds back a newer one, which makes the program drop it. */
const PATIENCE = 250;

interface Asked {
  serial: number;
  wish: Wanted;
  /** The wish's own, or else the last that loaded. */
  source: Source;
  quality: FrameRequest["quality"];
  at: number;
}

/** The last text that loaded. */
export const loaded = signal<Source | null>(null);
/** The request that the program is working on. */
export const pending = signal<Asked | null>(null);
const finished = signal<Asked | null>(null);
/** Whether there is nothing better to show. */
export const settled = computed(
  () => finished.value?.wish === wanted.value && finished.value.quality === "exact" && !pending.value,
);

let refused: Source | null = null;
let latest: Asked | null = null;
let cost = new FrameCost();
/** Requests dropped in a row. Each doubles the patience, so that even a slow scene gets a picture during a drag. */
let dropped = 0;
let changedAt = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
/** While a new scene has shown no particle: the frames left to try, and the one tried last. */
let opening: {untried: number[]; tried: number} | null = null;

function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.problem;
  const cause = "The program does not answer. Is `sparkreel edit` still running?";
  return {message: cause, cause, file: "", line: 0, column: 0};
}

/** Moves a newly opened scene on to a frame with something in it. Returns whether this one is passed over. */
function passOver(info: FrameInfo, isNew: boolean): boolean {
  if (isNew && info.facts) {
    const frames = openingFrames(info.facts);
    // With no particles anywhere, as in a scene of gases, the best guess stands.
    opening = {untried: [...frames, ...frames.slice(0, 1)], tried: frame.value};
  } else if (info.frame !== opening?.tried || info.particles > 0) opening = null;
  if (opening?.untried[0] === info.frame) opening.untried.shift();
  const next = opening?.untried.shift();
  if (!opening || next === undefined || playing.value || (info.frame === 0 && info.facts?.loops && info.particles)) {
    opening = null;
    return false;
  }
  seek((opening.tried = next));
  return next !== info.frame;
}

function accept(asked: Asked, info: FrameInfo, picture: ImageBitmap) {
  const isNew = !facts.value && loaded.value?.path !== asked.source.path;
  loaded.value = asked.source;
  if (info.facts) [facts.value, describedText.value] = [info.facts, asked.source.text];
  if (asked.source === asked.wish.source) problem.value = null;
  if (frame.value >= (facts.value?.frames ?? Infinity)) seek(frame.value);
  if (passOver(info, isNew)) {
    picture.close();
    return;
  }
  shown.value?.picture.close();
  shown.value = {info, picture, byScenesCamera: !asked.wish.camera};
}

function finish(asked: Asked, apply: () => void) {
  const overtaken = asked.serial < (finished.value?.serial ?? 0) || asked.source.path !== wanted.value?.source.path;
  if (overtaken) return;
  batch(() => {
    finished.value = asked;
    apply();
  });
}

async function ask(wish: Wanted, quality: Asked["quality"]) {
  const {source: own, ...view} = wish;
  const source = own === refused && loaded.value ? loaded.value : own;
  const asked = {serial: (latest?.serial ?? 0) + 1, wish, source, quality, at: performance.now()};
  const release = () => {
    if (pending.value === asked) pending.value = null;
    advance();
  };
  pending.value = latest = asked;
  try {
    const describe = source !== loaded.value || !facts.value;
    const {info, picture} = await api.frame({...source, ...view, lane: "view", quality, describe});
    cost.add(info.milliseconds, quality === "draft");
    dropped = 0;
    // The next frame is drawn while this one is decoded.
    const decoding = createImageBitmap(picture);
    if (!describe) release();
    const bitmap = await decoding;
    finish(asked, () => accept(asked, info, bitmap));
  } catch (error) {
    const stale = error instanceof ApiError && error.status === 409;
    // Another page of the same program may have overtaken it.
    if (stale && latest === asked) latest = {...asked, wish: {...wish}};
    if (!stale)
      finish(latest === asked ? (latest = {...asked, quality: "exact"}) : asked, () => {
        if (source !== own) return;
        problem.value = problemOf(error);
        if (error instanceof ApiError && own !== loaded.value) refused = own;
      });
  }
  release();
}

function advance() {
  clearTimeout(timer);
  const [wish, busy] = [wanted.value, pending.value];
  const isAsked = wish === latest?.wish;
  if (!wish || (isAsked && (busy || latest?.quality === "exact" || playing.value))) return;
  const patience = busy?.quality === "exact" ? QUICK : Math.max(PATIENCE, 2 * cost.usual) * 2 ** dropped;
  const due = busy ? busy.at + patience : isAsked ? changedAt + REST : 0;
  if (due > performance.now()) {
    timer = setTimeout(advance, due - performance.now() + 1);
    return;
  }
  if (busy) dropped++;
  const budget = playing.value ? 1000 / fps.value : QUICK;
  void ask(wish, isAsked ? "exact" : cost.usual > budget ? "draft" : "moving");
}

/** A picture of another file would mislead. */
function forgetOtherFile(path: string | undefined) {
  if (facts.value || !loaded.value || loaded.value.path === path) return;
  cost = new FrameCost();
  batch(() => {
    loaded.value = shown.value = problem.value = null;
    resetView();
    playing.value = false;
    frame.value = 0;
  });
}

/** Returns what stops it. */
export function startFrameLoop(): () => void {
  return effect(() => {
    const path = wanted.value?.source.path;
    if (!playing.value) changedAt = performance.now();
    untracked(() => forgetOtherFile(path));
    // One gesture may set several signals in turn.
    queueMicrotask(advance);
  });
}
