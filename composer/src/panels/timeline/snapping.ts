import {signal} from "@preact/signals";
import {nearest} from "../../model/sorted";
import {fps, playing, seconds} from "../../state/playback";
import {marks, music, timeOf, type Mark} from "./content";
import {scale} from "./view";

const REACH = 7;

export const snapping = signal(true);

/** `caught` tells that it lies on a beat, a mark or the playhead, and not merely on a frame. */
export type Snap = (time: number, keys: {ctrlKey: boolean; metaKey: boolean}) => {time: number; caught: boolean};

/** For one gesture, which moves the marks that `moves` picks. Ctrl turns the switch over while it is held. */
export function snapper(moves: (mark: Mark) => boolean): Snap {
  const still = marks.value.filter((mark) => !moves(mark)).map(timeOf);
  return (time, keys) => {
    if (snapping.value === (keys.ctrlKey || keys.metaKey)) return {time, caught: false};
    const near = [
      nearest(music.value?.beats ?? [], time),
      nearest(still, time),
      playing.value ? undefined : seconds.value,
    ];
    const targets = near.filter((each) => each !== undefined).sort((a, b) => a - b);
    const target = nearest(targets, time);
    if (target !== undefined && Math.abs(target - time) * scale.value <= REACH) return {time: target, caught: true};
    return {time: Math.round(time * fps.value) / fps.value, caught: false};
  };
}
