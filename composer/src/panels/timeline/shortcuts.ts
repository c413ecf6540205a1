// The timeline's keys.

import {beyond} from "../../model/sorted";
import {commands, type Command} from "../../state/commands";
import {canPasteCues, copyCues, pasteCues} from "../../state/cues";
import {clock, fps, looping, muted, playing, seconds, seek} from "../../state/playback";
import {selectedCues, selection} from "../../state/selection";
import {isSelected, items, marks, music, selectedMarks, selectMarks, timeOf} from "./content";
import {deleteSelection, duplicateSelection, shiftSelection} from "./edits";
import {revealRowOf} from "./rows";
import {snapping} from "./snapping";
import {flip, goTo, step} from "./transport";
import {fit, reveal, zoom} from "./view";

export const ZOOM_STEP = 1.6;

const hasFocus = () => Boolean(document.activeElement?.closest(".timeline"));
const hasCues = () => selectedCues.value.length > 0;
/** The outline has its own commands for what is selected in it, and for all but cues. */
const ownsSelection = () =>
  hasFocus() || (hasCues() && !items.value.length && !document.activeElement?.closest(".outline"));
const canNudge = () => selectedMarks.value.length > 0;

/** Past the music's end, or with none, seconds stand in for beats. */
const beatAfter = (time: number, way: number, margin: number) =>
  beyond(music.value?.beats ?? [], time, way, margin) ??
  (way > 0 ? Math.floor(time + margin) + 1 : Math.ceil(time - margin) - 1);

const earliestSelected = () => (selectedMarks.value[0] ? timeOf(selectedMarks.value[0]) : seconds.value);

function nudge(by: number) {
  shiftSelection(by);
  reveal(earliestSelected());
}

const toBeat = (time: number, way: number) => beatAfter(time, way, 0.01) - time;

/** Goes on from the selection, or with none from the playhead. */
function selectNext(way: number, adding: boolean) {
  const all = marks.value.filter((mark) => "id" in mark || mark.cue !== null);
  if (way < 0) all.reverse();
  const start = all.some(isSelected)
    ? all.findIndex(isSelected)
    : all.findIndex((mark) => (timeOf(mark) - seconds.value) * way >= 0);
  const next = all.slice(Math.max(start, 0)).find((mark) => !isSelected(mark));
  if (!next) return;
  selectMarks([...(adding ? selectedMarks.value : []), next]);
  reveal(timeOf(next));
  revealRowOf(next);
}

function deselect() {
  if (selectedMarks.value.length) selectMarks([]);
  else selection.value = [];
}

function cut() {
  copyCues(selectedCues.value);
  deleteSelection();
}

/** A command that goes back and one that goes forward. Where their labels differ, write `previous|next`. */
const bothWays = (label: string, keys: [string, string], run: (way: number) => void, when?: () => boolean) =>
  keys.map((key, i): Command => ({
    label: label.replace(/(\w+)\|(\w+)/, `$${i + 1}`),
    keys: [key],
    run: () => run(i ? 1 : -1),
    when,
  }));

commands.push(
  {label: "Play or pause", keys: ["Space"], run: flip(playing)},
  {label: "Go to the first frame", keys: ["Home"], run: () => seek(0)},
  {label: "Go to the last frame", keys: ["End"], run: () => goTo(Infinity)},
  ...bothWays("Go to the previous|next frame", ["ArrowLeft", "ArrowRight"], step),
  ...bothWays("Go to the previous|next beat, or second", ["Shift+ArrowLeft", "Shift+ArrowRight"], (way) =>
    goTo(beatAfter(seconds.value, way, 0.51 / fps.value) * fps.value),
  ),
  {label: "Loop", keys: ["L"], run: flip(looping)},
  {label: "Mute", keys: ["M"], run: flip(muted)},
  {label: "Snap in the timeline", keys: ["S"], run: flip(snapping)},
  {label: "Zoom the timeline in", keys: ["+", "="], run: () => zoom(ZOOM_STEP)},
  {label: "Zoom the timeline out", keys: ["-"], run: () => zoom(1 / ZOOM_STEP)},
  {label: "Fit the clip in the timeline", keys: ["\\"], run: fit},
  ...bothWays("Nudge cues or keyframes a frame back|forward", [",", "."], (way) => nudge(way / fps.value), canNudge),
  ...bothWays(
    "Nudge them to the previous|next beat, or second",
    ["<", ">"],
    (way) => nudge(toBeat(earliestSelected(), way)),
    canNudge,
  ),
  {
    label: "Copy cues",
    keys: ["Ctrl+C"],
    run: () => copyCues(selectedCues.value),
    when: () => hasCues() && !getSelection()?.toString(),
  },
  {label: "Cut cues", keys: ["Ctrl+X"], run: cut, when: hasCues},
  {
    label: "Paste cues at the playhead",
    keys: ["Ctrl+V"],
    run: () => pasteCues(clock.value.fromClip(seconds.value)),
    when: () => canPasteCues.value,
  },
);

// These come first, since the keys mean other things in other panels.
commands.unshift(
  ...bothWays(
    "Timeline: select the previous|next cue or keyframe",
    ["ArrowUp", "ArrowDown"],
    (way) => selectNext(way, false),
    hasFocus,
  ),
  ...bothWays(
    "Timeline: select the previous|next too",
    ["Shift+ArrowUp", "Shift+ArrowDown"],
    (way) => selectNext(way, true),
    hasFocus,
  ),
  {label: "Timeline: select all", keys: ["Ctrl+A"], run: () => selectMarks(marks.value), when: hasFocus},
  {label: "Timeline: select nothing", keys: ["Escape"], run: deselect, when: hasFocus},
  {
    label: "Timeline: go to the selection",
    keys: ["G"],
    run: () => goTo(earliestSelected() * fps.value),
    when: hasFocus,
  },
  {
    label: "Timeline: copy cues to the next beat, or second",
    keys: ["Ctrl+D"],
    run: () => duplicateSelection(toBeat(earliestSelected(), 1)),
    when: () => ownsSelection() && hasCues(),
  },
  {
    label: "Timeline: delete cues and keyframes",
    keys: ["Delete", "Backspace"],
    run: deleteSelection,
    when: ownsSelection,
  },
);
