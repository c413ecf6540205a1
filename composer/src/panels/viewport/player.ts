// Moves the playhead in real time. The frame loop draws as many of its frames as it can.

import {computed, effect, untracked} from "@preact/signals";
import {facts} from "../../state/document";
import {fps, frame, frames, looping, muted, playing} from "../../state/playback";
import {attempt} from "../../state/status";
import {playSound, sleep, type Run} from "./sound";

/** In seconds: how long the picture waits for the first sound, and how long a seek must stand before it is heard. */
const [SOUND_WAIT, SEEK_WAIT] = [0.4, 0.08];

const audible = computed(() => facts.value?.hasSound === true && !muted.value);

/** Returns what stops it. */
function play(clip: Omit<Run, "from">, withSound: boolean): () => void {
  let [from, placed] = [0, 0];
  /** The page's time of `from`, once the clock runs. */
  let startedAt: number | undefined;
  let sound = new AbortController();
  const start = () => (startedAt ??= performance.now());

  function begin(soundDelay: number) {
    sound.abort();
    const {signal} = (sound = new AbortController());
    from = placed = frame.value;
    startedAt = undefined;
    const after = (seconds: number, act: () => unknown) => attempt(sleep(seconds).then(() => signal.aborted || act()));
    if (withSound) after(soundDelay, () => playSound({...clip, from}, start, signal));
    if (withSound) after(SOUND_WAIT, start);
    else start();
  }

  function tick(now: number) {
    request = requestAnimationFrame(tick);
    if (frame.value !== placed) begin(SEEK_WAIT);
    if (startedAt === undefined) return;
    const reached = from + Math.floor((Math.max(now - startedAt, 0) / 1000) * clip.fps);
    frame.value = placed = clip.loops ? reached % clip.frames : Math.min(reached, clip.frames - 1);
    if (!clip.loops && reached >= clip.frames) playing.value = false;
  }

  if (frame.value >= clip.frames - 1) frame.value = 0;
  let request = requestAnimationFrame(tick);
  begin(0);
  return () => {
    cancelAnimationFrame(request);
    sound.abort();
  };
}

/** Follows `playing`. Returns what stops it. */
export function startPlayer(): () => void {
  return effect(() => {
    if (!playing.value) return undefined;
    const [clip, withSound] = [{fps: fps.value, frames: frames.value, loops: looping.value}, audible.value];
    return untracked(() => play(clip, withSound));
  });
}
