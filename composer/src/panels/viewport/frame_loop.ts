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
const STALE = 409;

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
let serial = 0;
let latest: Asked | null = null;
let cost = new FrameCost();
/** Requests dropped in a row. Each doubles the patience, so that even a slow scene gets a picture during a drag. */
let dropped = 0;
let changedAt = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
/** While a new scene has shown no particle: the frames left to try, and the one tried last. */
let untried: number[] = [];
let tried: number | undefined;

function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.problem;
  const cause = "The program does not answer. Is `sparkreel edit` still running?";
  return {message: cause, cause, file: "", line: 0, column: 0};
}

/** Moves a newly opened scene on to a frame with something in it. */
function seekOpening(info: FrameInfo, isNew: boolean) {
  // A gas shows with no particles, and is slow to seek through.
  const showsSomething = info.particles > 0 || info.handles.some(({item}) => item[0] === "gases");
  if (isNew && info.facts) {
    const frames = openingFrames(info.facts);
    // If all are empty, the first guess stands.
    untried = [...frames, ...frames.slice(0, 1)];
    if (frames[0] === info.frame) untried = showsSomething ? [] : untried.slice(1);
  } else if (showsSomething || frame.value !== tried || playing.value) untried = [];
  while (untried[0] === info.frame) untried.shift();
  tried = untried.shift();
  if (tried !== undefined) seek(tried);
}

function accept(asked: Asked, info: FrameInfo, picture: ImageBitmap) {
  const isNew = !facts.value && loaded.value?.path !== asked.source.path;
  loaded.value = asked.source;
  if (info.facts) [facts.value, describedText.value] = [info.facts, asked.source.text];
  if (asked.source === asked.wish.source) problem.value = null;
  if (frame.value >= (facts.value?.frames ?? Infinity)) seek(frame.value);
  seekOpening(info, isNew);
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

function fail(asked: Asked, error: unknown) {
  const status = error instanceof ApiError ? error.status : undefined;
  const isOwn = asked.source === asked.wish.source;
  if (status && status !== STALE && isOwn && asked.source !== loaded.value) refused = asked.source;
  // If the latest is stale, another page of the same program has overtaken it.
  const asksAgain = status === STALE || (asked.source === refused && loaded.value !== null);
  const final: Asked = {...asked, quality: "exact"};
  if (latest === asked) latest = asksAgain ? null : final;
  if (status !== STALE) finish(final, () => isOwn && (problem.value = problemOf(error)));
}

async function ask(wish: Wanted, quality: Asked["quality"]) {
  const {source: own, ...view} = wish;
  const source = own === refused && loaded.value ? loaded.value : own;
  const asked = {serial: ++serial, wish, source, quality, at: performance.now()};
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
    fail(asked, error);
  }
  release();
}

function advance() {
  clearTimeout(timer);
  const [wish, busy] = [wanted.value, pending.value];
  const isAsked = wish === latest?.wish;
  if (!wish || (isAsked && (busy || latest?.quality === "exact" || playing.value))) return;
  // The clock would overtake every slow frame.
  if (playing.value && busy?.wish.source === wish.source) return;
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
