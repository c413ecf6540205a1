// Edits to whole emitters, gases, objects and lights. Each is one step to undo.

import {batch, computed, effect} from "@preact/signals";
import type {ItemPath} from "../api";
import {followCues} from "../model/cue_editor";
import {followName, freeName} from "../model/names";
import {renameReferences} from "../model/references";
import {child, isList, namesIn, valueAt, type Path, type Value} from "../model/value";
import {duplicateMember, moveMember, renameMember} from "../model/yaml_members";
import {parseSource} from "../model/yaml_source";
import {cues, type Cue} from "./cues";
import {change, inherited, isSheet, keys, own, readKey, scene, setKey, setKeys, source, text} from "./document";
import {hidden, selection, soloed} from "./selection";
import {tell} from "./status";

export const SECTIONS = ["emitters", "gases", "objects", "lights"] as const;
export type Member = [section: string, name: string];

let lastNames = new Map<string, string[]>();

/** By section. They stay as they were while the text is not YAML. */
export const memberNames = computed(() => {
  if (scene.value !== undefined) lastNames = new Map(SECTIONS.map((each) => [each, namesIn(child(scene.value, each))]));
  return lastNames;
});

export const isInherited = (member: Member) =>
  valueAt(inherited.value, member) !== undefined && valueAt(scene.value, member) !== undefined;

const taken = (section: string) => [...namesIn(child(own.value, section)), ...namesIn(child(inherited.value, section))];
export const freeMemberName = (section: string, wanted: string) => freeName(wanted, taken(section));

/** Says why not. */
function canEdit(): boolean {
  if (isSheet.value) tell("A cue sheet holds only cues.", true);
  else if (own.value === undefined) tell("Mend the scene's text first.", true);
  return !isSheet.value && own.value !== undefined;
}

function isOwn(member: Member, doing: string): boolean {
  if (isInherited(member)) tell(`"${member[1]}" is inherited, so it cannot be ${doing}. A duplicate of it can.`, true);
  return !isInherited(member);
}

/** A scene's only gas goes without its name, which it needs as soon as there is a second. */
function nameTheOnlyGas(gesture: object) {
  const [gas, second] = memberNames.value.get("gases") ?? [];
  if (gas === undefined || second !== undefined) return;
  const uses = (holder: Path): Path[] => {
    const forces = readKey([...holder, "forces"]);
    return [[...holder, "feed"], ...(isList(forces) ? forces : []).map((_, i) => [...holder, "forces", i, "flow"])];
  };
  const unnamed = namesIn(child(scene.value, "emitters"))
    .flatMap((name) => uses(["emitters", name]))
    .filter((use) => readKey(use) !== undefined && readKey([...use, "gas"]) === undefined);
  setKeys(
    unnamed.map((use) => [[...use, "gas"], gas]),
    gesture,
  );
}

/** The first is then selected. */
export function addMembers(added: [Member, Value][]): boolean {
  if (!canEdit()) return false;
  const gesture = {};
  batch(() => {
    if (added.some(([[section]]) => section === "gases")) nameTheOnlyGas(gesture);
    setKeys(added, gesture);
    selection.value = added.slice(0, 1).map(([member]) => member);
  });
  return true;
}

/** Returns the copies. */
export function duplicateMembers(members: Member[], gesture: object): Member[] {
  if (!members.length || !canEdit()) return [];
  if (members.some(([section]) => section === "gases")) nameTheOnlyGas(gesture);
  return members.map((member) => {
    const copy: Member = [member[0], freeMemberName(...member)];
    const written = isInherited(member) ? text.value : duplicateMember(source.value, member, copy[1]);
    if (written === text.value) setKey(copy, valueAt(scene.value, member), gesture);
    else change({text: written}, gesture);
    return copy;
  });
}

export function deleteMembers(members: Member[], gesture: object) {
  if (!members.length || !canEdit()) return;
  for (const member of members) {
    const [section] = member;
    const isLast = taken(section).length === 1 && !isInherited(member);
    setKey(isLast ? [section] : member, undefined, gesture);
  }
}

/** So do the keys that name it. */
export function rename(member: Member, to: string) {
  const [section, name] = member;
  if (to === name || !canEdit() || !isOwn(member, "renamed")) return;
  const isTaken = taken(section).some((other) => other !== name && other.toLowerCase() === to.toLowerCase());
  const renamed = renameMember(source.value, member, to);
  if (isTaken) tell(`There is a "${to}" among the ${section} already.`, true);
  else if (/^(all$|none$|<<$|\$)/.test(to)) tell(`"${to}" has a meaning of its own.`, true);
  else if (renamed === text.value) tell(`"${name}" comes from an alias, so rename it in the text.`, true);
  else change({text: renameReferences(keys.value, parseSource(renamed), section, name, to)});
}

/** `to` is its place afterwards among all of its section. */
export function reorder(member: Member, to: number) {
  const [section] = member;
  const displaced = memberNames.value.get(section)?.[to];
  if (displaced === undefined || !canEdit() || !isOwn(member, "moved")) return;
  if (isInherited([section, displaced])) tell(`Inherited ${section} come first.`, true);
  else change({text: moveMember(source.value, member, namesIn(child(own.value, section)).indexOf(displaced))});
}

/** Where each cue has gone. Cues that are edited in place keep their indices. */
function cuePlaces(before: Cue[], after: Cue[]): (number | null)[] {
  const spell = (all: Cue[]) => all.map((cue) => JSON.stringify({...cue, index: 0}));
  const [was, now] = [spell(before), spell(after)];
  const known = new Set(was);
  return was.length === now.length && now.some((cue) => !known.has(cue)) ? [...was.keys()] : followCues(was, now);
}

/** Makes what is selected, hidden and soloed follow any change to the text, whether by undo, typing or another program. */
export function followItems() {
  const lists = [selection, hidden, soloed];
  let before = {names: memberNames.peek(), cues: cues.peek(), lists: lists.map((list) => list.peek())};
  effect(() => {
    if (own.value === undefined) return;
    const now = {names: memberNames.value, cues: cues.value};
    let places: (number | null)[] | undefined;
    const follow = ([section, member]: ItemPath) =>
      typeof member === "number"
        ? (places ??= cuePlaces(before.cues, now.cues))[member]
        : followName(before.names.get(section) ?? [], now.names.get(section) ?? [member], member);
    for (const [i, list] of lists.entries()) {
      // An edit that has set a list itself knows better.
      if (list.value !== before.lists[i] || (now.names === before.names && now.cues === before.cues)) continue;
      const followed = list.value.map((item) => [item[0], follow(item) ?? undefined] as const);
      if (followed.some(([, member], at) => member !== list.value[at]?.[1]))
        list.value = followed.flatMap(([section, member]): ItemPath[] =>
          member === undefined ? [] : [[section, member]],
        );
    }
    before = {...now, lists: lists.map((list) => list.value)};
  });
}
