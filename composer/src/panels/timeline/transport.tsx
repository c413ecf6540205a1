import type {Signal} from "@preact/signals";
import {useState} from "preact/hooks";
import {formatTime, parseTime} from "../../model/timecode";
import {duration, fps, frame, looping, muted, playing, seconds, seek} from "../../state/playback";
import {tell} from "../../state/status";
import {IconButton} from "../../widgets/icon";

export function goTo(to: number) {
  playing.value = false;
  seek(to);
}

export const step = (by: number) => goTo(frame.value + by);

export const flip = (flag: Signal<boolean>) => () => (flag.value = !flag.value);

/** It shows where the playhead is, except while it is typed in. */
function SeekField({unit}: {unit: "s" | "f"}) {
  const [typed, setTyped] = useState<string | null>(null);
  const shown = unit === "s" ? formatTime(seconds.value) : String(frame.value);
  const commit = () => {
    const to = typed === null ? frame.value : parseTime(typed, fps.value, frame.value, unit);
    if (to === undefined) tell("Type a time such as 1:02.5, a frame such as 120f, or a step such as +2.", true);
    else seek(to);
    setTyped(null);
  };
  const onKeyDown = (event: KeyboardEvent & {currentTarget: HTMLElement}) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Enter") commit();
    setTyped(null);
    event.currentTarget.closest("section")?.querySelector("canvas")?.focus();
  };
  const label = unit === "s" ? "Time" : "Frame";
  return (
    <input
      class={`seek ${label.toLowerCase()}`}
      aria-label={label}
      title={`${label}: type to go there`}
      spellcheck={false}
      value={typed ?? shown}
      onFocus={(event) => {
        playing.value = false;
        event.currentTarget.select();
      }}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={(event) => (event.relatedTarget instanceof HTMLCanvasElement ? setTyped(null) : commit())}
      onKeyDown={onKeyDown}
    />
  );
}

export function Transport() {
  return (
    <>
      <IconButton icon="first" label="First frame" shortcut="Home" onClick={() => seek(0)} />
      <IconButton icon="back" label="Previous frame" shortcut="←" onClick={() => step(-1)} />
      <IconButton
        icon={playing.value ? "pause" : "play"}
        label={playing.value ? "Pause" : "Play"}
        shortcut="Space"
        onClick={flip(playing)}
      />
      <IconButton icon="right" label="Next frame" shortcut="→" onClick={() => step(1)} />
      <IconButton icon="last" label="Last frame" shortcut="End" onClick={() => goTo(Infinity)} />
      <SeekField unit="s" />
      <span class="dim length">/ {formatTime(duration.value)}</span>
      <SeekField unit="f" />
      <IconButton icon="loop" label="Loop" shortcut="L" pressed={looping.value} onClick={flip(looping)} />
      <IconButton
        icon={muted.value ? "muted" : "sound"}
        label="Mute"
        shortcut="M"
        pressed={muted.value}
        onClick={flip(muted)}
      />
    </>
  );
}
