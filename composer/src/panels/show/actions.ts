// What the Show panel does to the document.

import {batch} from "@preact/signals";
import {api, type Vector} from "../../api";
import {beatsFrom, evenly, middleOf} from "../../model/arrange";
import type {CueEditor} from "../../model/cue_editor";
import {addShell, cuePosition, cues, cueTime, editCues, leanCues, makeCues, moveCues} from "../../state/cues";
import {selectCues, setStage, shiftCues} from "../../state/cues";
import {change, facts, file, isSheet, readKey, sets, setKey, text} from "../../state/document";
import {clock, seconds} from "../../state/playback";
import {selectedCues} from "../../state/selection";
import {tell} from "../../state/status";

export function addAtPlayhead(phrase: string) {
  addShell(phrase, clock.value.fromClip(seconds.value));
}

const isMusicSet = (set: string) => /^music(\.file)?=/.test(set);

export function musicFile(): string {
  const set = sets.value.filter(isMusicSet).at(-1);
  const written = set?.slice(set.indexOf("=") + 1) ?? readKey(["music", "file"]);
  const name = typeof written === "string" && written.startsWith("$") ? readKey(["params", written.slice(1)]) : written;
  return typeof name === "string" && name !== "none" ? name.replace(/^"(.*)"$/, "$1") : "";
}

/** `path` is relative to the scene, or empty for none. */
export function setMusic(path: string) {
  const gesture = {};
  const others = sets.value.filter((set) => !isMusicSet(set));
  const written = readKey(["music", "file"]);
  if (isSheet.value) {
    const name = /^[\w./-]+$/.test(path) ? path : JSON.stringify(path);
    change({sets: path || written ? [...others, `music=${path ? name : "none"}`] : others});
    if (path) tell(`The music is not saved in the sheet. Render it with -D music=${name}`);
    return;
  }
  batch(() => {
    if (others.length < sets.value.length) change({sets: others}, gesture);
    if (typeof written === "string" && written.startsWith("$")) {
      setKey(["params", written.slice(1)], path || "none", gesture);
    } else if (path) {
      setStage(gesture);
      setKey(readKey(["music"]) ? ["music", "file"] : ["music"], path, gesture);
      if (readKey(["duration"]) === undefined) setKey(["duration"], "music", gesture);
    } else {
      setKey(["music"], undefined, gesture);
      if (musicFile()) setKey(["music"], "none", gesture);
      if (readKey(["duration"]) === "music") setKey(["duration"], "auto", gesture);
    }
  });
}

const xOf = (index: number) => cuePosition(index)[0];
const leftToRight = () => [...selectedCues.value].sort((a, b) => xOf(a) - xOf(b) || cueTime(a) - cueTime(b) || a - b);
const inTurn = () => leftToRight().sort((a, b) => Math.round(1000 * (cueTime(a) - cueTime(b))));

/** How far each cue is from its target. */
function toward(indices: number[], targets: number[], now: (index: number) => number) {
  const amounts = new Map(indices.map((index, i) => [index, (targets[i] ?? now(index)) - now(index)]));
  return (index: number) => amounts.get(index) ?? 0;
}

/** Makes `count` of each selected cue. */
export function repeat(count: number) {
  const originals = selectedCues.value;
  batch(() => {
    const copies = makeCues((editor) => {
      for (let i = 1; i < count; i++) for (const index of originals) editor.append(editor.copy(index));
    });
    selectCues([...originals, ...copies]);
  });
}

export function spread(metres: number) {
  const order = leftToRight();
  const amount = toward(order, evenly(order.length, middleOf(order.map(xOf)), metres), xOf);
  moveCues(order, (index) => [amount(index), 0, 0]);
}

/** The first stays, and each of the others comes `step` seconds after the last. Below 0, their order turns round. */
export function stagger(step: number) {
  const order = inTurn();
  const start = cueTime(order[0] ?? 0);
  if (step < 0) order.reverse();
  const times = order.map((_, i) => start + i * Math.abs(step));
  shiftCues(order, toward(order, times, cueTime));
}

export async function staggerOnBeats() {
  const {beats} = await api.music({path: file.value?.path ?? "", text: text.value, sets: sets.value});
  const order = inTurn();
  const times = beatsFrom(beats.map(clock.value.fromClip), cueTime(order[0] ?? 0), order.length);
  if (times.length < order.length) tell("The music has too few beats from here on.", true);
  else shiftCues(order, toward(order, times, cueTime));
}

export function fan(degrees: number) {
  const order = leftToRight();
  const leanOf = (index: number) => cues.value[index]?.lean ?? 0;
  leanCues(order, toward(order, evenly(order.length, 0, degrees), leanOf));
}

/** x = 0, unless the site was surveyed from one side of it. */
function centreLine() {
  const across = facts.value?.positions.map(({position}) => position[0]) ?? [];
  return across.length < 2 || (across.some((x) => x < 0) && across.some((x) => x > 0)) ? 0 : middleOf(across);
}

/** A cue on a named position goes to the one opposite, if there is one. */
function mirrorCue(editor: CueEditor, index: number, like: number) {
  const [[x, , z], about] = [cuePosition(like), centreLine()];
  const isOpposite = ({position}: {position: Vector}) => Math.hypot(position[0] + x - 2 * about, position[2] - z) < 0.5;
  editor.mirror(index, about, cuePosition(like), facts.value?.positions.find(isOpposite)?.name);
}

export const flip = () =>
  editCues("mirror", (editor) => selectedCues.value.forEach((index) => mirrorCue(editor, index, index)));

/** Adds their mirror images, but for those that are their own. */
export function mirror() {
  const originals = selectedCues.value;
  const isOwnImage = (index: number) => cues.value[index]?.lean === 0 && Math.abs(xOf(index) - centreLine()) < 1e-3;
  if (originals.every(isOwnImage)) {
    tell("These stand upright in the middle, so they are their own mirror image.");
    return;
  }
  batch(() => {
    const images = makeCues((editor) => {
      for (const index of originals.filter((each) => !isOwnImage(each))) {
        editor.append(editor.copy(index));
        mirrorCue(editor, editor.count - 1, index);
      }
    });
    selectCues([...originals, ...images]);
  });
}
