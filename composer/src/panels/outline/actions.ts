// What the outline does to its items, whether they are cues or have names.

import {batch, type Signal} from "@preact/signals";
import type {ItemPath} from "../../api";
import {relativePath} from "../../model/names";
import {onStage, type Stage, type Starter} from "../../model/starters";
import {withValue, type Value} from "../../model/value";
import {parseSource} from "../../model/yaml_source";
import {
  addCues,
  addShell as addShellCue,
  cues,
  deleteCues,
  duplicateCues,
  reorderCue,
  setCueField,
} from "../../state/cues";
import {facts, file, isSheet} from "../../state/document";
import * as members from "../../state/members";
import {fps, seconds, seek} from "../../state/playback";
import {selectedCues, selection} from "../../state/selection";
import {tell} from "../../state/status";
import {shown} from "../../state/view";

/** The height of the view, in metres, that the starters are made for. */
const STARTER_VIEW = 6;

function stage(): Stage {
  if (facts.value?.pixels)
    return {
      unit: Math.ceil(facts.value.height / 60) * 10,
      origin: [facts.value.width / 2, facts.value.height * 0.8],
      up: -1,
    };
  const info = shown.value?.info;
  if (!info) return {unit: 1, origin: [0, 0], up: 1};
  const {eye, lookAt, focal, perspective} = info.view;
  const distance = perspective ? Math.hypot(...eye.map((part, axis) => part - (lookAt[axis] ?? 0))) : 1;
  const halfDecades = Math.round(2 * Math.log10((info.height * distance) / focal / STARTER_VIEW)) || 0;
  return {unit: 10 ** Math.floor(halfDecades / 2) * (halfDecades % 2 ? 3 : 1), origin: [0, 0], up: 1};
}

export function addStarter({section, name: wanted, keys, feeder}: Starter) {
  const read = (written: string) => parseSource(onStage(written, stage())).root?.value ?? "";
  const name = members.freeMemberName(section, wanted);
  const added: [members.Member, Value][] = [[[section, name], read(keys)]];
  if (feeder) {
    const feeding = withValue(read(feeder), ["feed", "gas"], name) ?? "";
    added.push([["emitters", members.freeMemberName("emitters", `${name}_source`)], feeding]);
  }
  // At the very start, nothing has been born yet.
  if (members.addMembers(added) && seconds.value === 0 && (feeder || section === "emitters")) seek(fps.value);
}

/** So that it is in the air, and lifts after the show has begun. */
const EARLIEST_BREAK = 3;

export const addShell = () => addShellCue('4" Red Peony', Math.max(seconds.value, EARLIEST_BREAK));

export function addEffectCue(of: {builtin: string} | {path: string}) {
  const effect = "builtin" in of ? of.builtin : relativePath(file.value?.path ?? "", of.path);
  addCues([{effect, time: seconds.value}]);
}

export const selectedMembers = () =>
  selection.value.filter((item): item is members.Member => typeof item[1] === "string");

export function duplicateSelection() {
  const [gesture, named, indices] = [{}, selectedMembers(), selectedCues.value];
  batch(() => {
    const copies: ItemPath[] = members.duplicateMembers(named, gesture);
    if (indices.length) copies.push(...duplicateCues(indices, 0, gesture).map((index): ItemPath => ["cues", index]));
    if (copies.length) selection.value = copies;
  });
}

export function deleteSelection() {
  const [gesture, named, indices] = [{}, selectedMembers(), selectedCues.value];
  members.deleteMembers(named, gesture);
  if (indices.length) deleteCues(indices, gesture);
}

export function renameItem([section, member]: ItemPath, to: string) {
  if (typeof member === "string") members.rename([section, member], to || member);
  else if (isSheet.value) tell("A sheet's cue is called by its description.", true);
  else if (to !== cues.value[member]?.label) setCueField([member], "name", to || undefined);
}

/** `to` is its place afterwards in its section. */
export function reorderItem([section, member]: ItemPath, to: number) {
  if (typeof member === "string") members.reorder([section, member], to);
  else reorderCue(member, to);
}

export const itemKey = (item: ItemPath) => JSON.stringify(item);

/** They all join the list, unless they are all in it. */
export function toggleIn(list: Signal<ItemPath[]>, items: ItemPath[]) {
  const toggled = new Set(items.map(itemKey));
  const others = list.value.filter((item) => !toggled.has(itemKey(item)));
  list.value = others.length + toggled.size === list.value.length ? others : [...others, ...items];
}
