// The soundtrack, fetched a window at a time and played on the page's clock.

import {api} from "../../api";
import {loaded} from "./frame_loop";

const RATE = 48_000;
/** In seconds: a window, which is also about how soon an edit is heard, and how early the next is fetched. */
const [WINDOW, LEAD] = [2, 1.5];
/** Windows abut exactly, until the sound card's clock is this many seconds off the page's. */
const DRIFT = 0.04;

/** A stretch of playing, from one frame on. */
export interface Run {
  from: number;
  fps: number;
  frames: number;
  loops: boolean;
}

let context: AudioContext | undefined;

export const sleep = (seconds: number) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function fetchWindow(audio: AudioContext, frame: number, frames: number): Promise<AudioBuffer | null> {
  const scene = loaded.peek();
  const samples = scene && (await api.sound(scene, frame, frames));
  if (!samples?.length) return null;
  const buffer = audio.createBuffer(2, samples.length / 2, RATE);
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let i = 0; i < channel.length; i++) channel[i] = samples[2 * i + side] ?? 0;
  }
  return buffer;
}

/** The time at which to start a sound that is to be heard at this time of the page, in milliseconds. */
function audioTime(audio: AudioContext, pageTime: number): number {
  const {contextTime, performanceTime} = audio.getOutputTimestamp();
  if (contextTime && performanceTime) return contextTime + (pageTime - performanceTime) / 1000;
  return audio.currentTime + (pageTime - performance.now()) / 1000;
}

/** Plays until it is aborted. Once there is sound, `start` is asked for the page's time of the run's first frame. */
export async function playSound({from, fps, frames, loops}: Run, start: () => number, stop: AbortSignal) {
  const audio = (context ??= new AudioContext({sampleRate: RATE}));
  void audio.resume();
  const output = audio.createGain();
  output.connect(audio.destination);
  stop.addEventListener("abort", () => output.disconnect());
  const isStopped = () => stop.aborted;
  let origin = -Infinity;
  for (let played = 0; !isStopped() && (loops || from + played < frames);) {
    const first = (from + played) % frames;
    const count = Math.min(Math.ceil(WINDOW * fps), frames - first);
    const buffer = await fetchWindow(audio, first, count);
    if (isStopped()) return;
    const measured = audioTime(audio, start());
    if (Math.abs(measured - origin) > DRIFT) origin = measured;
    const when = origin + played / fps;
    const node = new AudioBufferSourceNode(audio, {buffer});
    node.connect(output);
    node.start(Math.max(when, audio.currentTime), Math.max(audio.currentTime - when, 0));
    const elapsed = (performance.now() - start()) / 1000;
    // What is already past is not fetched.
    played = Math.max(played + count, Math.floor(elapsed * fps));
    await sleep(played / fps - elapsed - LEAD);
  }
}
