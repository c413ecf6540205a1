// Edits to cues by their indices, alike for a scene in YAML and a cue sheet. Each is one step to undo. One that cannot
// be written changes nothing, says why in the status bar, and returns `false` or no indices.
//
// Within a gesture an amount is the total since its start: a call replaces the last one if that was of its kind.

import {batch, computed, signal} from "@preact/signals";
import {api, ApiError, type CueInstance, type ItemPath, type Vector} from "../api";
import {followCues, Refusal, type Cue, type CueEditor, type NewCue} from "../model/cue_editor";
import {SceneCues} from "../model/scene_cues";
import {SheetCues} from "../model/sheet_cues";
import {mapping, type Value} from "../model/value";
import {formatInline} from "../model/yaml_format";
import {parseSource} from "../model/yaml_source";
import {change, describedText, facts, file, inherited, isSheet, readKey, setKey, source, text} from "./document";
import {clock} from "./playback";
import {hidden, selection, soloed} from "./selection";
import {attempt, tell} from "./status";

export type {Cue, NewCue};

/** The same for every cue, or one for each by its index. */
export type Amount<Each> = Each | ((index: number) => Each);

const amountFor = <Each extends number | Vector>(amount: Amount<Each>, index: number) =>
  typeof amount === "function" ? amount(index) : amount;

/** Makes fresh drafts of a text. A sheet has none until the program has said what its columns mean. */
function drafting(of: string, placeOf: (index: number) => Vector | undefined): () => CueEditor | undefined {
  const [sheet, base] = [facts.value?.sheet, inherited.value];
  if (isSheet.value) return () => sheet && new SheetCues(of, sheet, placeOf);
  const parsed = of === text.value ? source.value : parseSource(of);
  return () => new SceneCues(parsed, base, placeOf);
}

const each = <Item>(editor: CueEditor | undefined, read: (editor: CueEditor, index: number) => Item) =>
  editor ? Array.from({length: editor.count}, (_, index) => read(editor, index)) : [];
const spellings = (editor: CueEditor | undefined) => each(editor, (of, index) => formatInline(of.copy(index)));

const present = computed(() => drafting(text.value, () => undefined)());
const described = computed(() => spellings(drafting(describedText.value ?? "", () => undefined)()));

/** As the text has them now. */
export const cues = computed<Cue[]>(() => each(present.value, (editor, index) => editor.cue(index)));

/** Use this and not `facts.cues`, whose indices are those of the last text that loaded. Times and places still lag. */
export const firings = computed<CueInstance[]>(() => {
  const all = facts.value?.cues ?? [];
  if (describedText.value === null || describedText.value === text.value) return all;
  if (!isSheet.value && !source.value.root) return all;
  const now = followCues(described.value, spellings(present.value));
  return all.flatMap((firing) => {
    const cue = firing.cue === null ? null : now[firing.cue];
    return firing.cue === null ? firing : typeof cue === "number" ? {...firing, cue} : [];
  });
});

/** The first firing of each cue that has one. */
export const firstFirings = computed(() => new Map([...firings.value].reverse().map((firing) => [firing.cue, firing])));

let last: {gesture: object; kind: string; after: string; draft: () => CueEditor | undefined} | undefined;

/** Several edits as one. `kind` tells which calls of a gesture replace one another. */
export function editCues(kind: string, edit: (editor: CueEditor) => void, gesture?: object): boolean {
  const first = firstFirings.value;
  const goesOn = last && last.gesture === gesture && last.kind === kind && last.after === text.value;
  const draft = last && goesOn ? last.draft : drafting(text.value, (index) => first.get(index)?.position);
  try {
    const editor = draft();
    if (!editor) throw new Refusal("The cue sheet has not loaded.");
    edit(editor);
    const after = editor.text();
    last = gesture && {gesture, kind, after, draft};
    change({text: after}, gesture);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message, true);
    return false;
  }
}

const existing = (indices: number[]) =>
  [...new Set(indices)].filter((index) => index < (present.value?.count ?? 0)).sort((a, b) => a - b);

function editEach(kind: string, indices: number[], edit: (editor: CueEditor, index: number) => void, gesture?: object) {
  return editCues(kind, (editor) => existing(indices).forEach((index) => edit(editor, index)), gesture);
}

export const shiftCues = (indices: number[], seconds: Amount<number>, gesture?: object) =>
  editEach("shift", indices, (editor, index) => editor.shift(index, amountFor(seconds, index)), gesture);

export const moveCues = (indices: number[], by: Amount<Vector>, gesture?: object) =>
  editEach("move", indices, (editor, index) => editor.move(index, amountFor(by, index)), gesture);

/** Further toward +x, by so many degrees. */
export const leanCues = (indices: number[], degrees: Amount<number>, gesture?: object) =>
  editEach("lean", indices, (editor, index) => editor.lean(index, amountFor(degrees, index)), gesture);

export const setPhrase = (indices: number[], phrase: string, gesture?: object) =>
  editEach("phrase", indices, (editor, index) => editor.setPhrase(index, phrase), gesture);

/** The keys that a scene's cue has, or all of a row's cells by their headings. */
export const cueFields = (index: number) => (existing([index]).length ? (present.value?.fields(index) ?? []) : []);

/** `undefined` removes a key, or empties a cell. */
export const setCueField = (indices: number[], name: string, value: Value | undefined, gesture?: object) =>
  editEach(`field ${name}`, indices, (editor, index) => editor.setField(index, name, value), gesture);

export function selectCues(indices: number[]) {
  selection.value = indices.map((index) => ["cues", index]);
}

/** For an edit that makes cues. They come last and are selected, and their indices are returned. */
export function makeCues(make: (editor: CueEditor) => void, gesture?: object): number[] {
  let made: number[] = [];
  const counting = (editor: CueEditor) => {
    const before = editor.count;
    make(editor);
    made = Array.from({length: editor.count - before}, (_, i) => before + i);
  };
  return batch(() => {
    if (!editCues("make", counting, gesture)) return [];
    selectCues(made);
    return made;
  });
}

/** Params of `night` that leave room for shells of up to six inches. */
export const SHOW_FRAMING = mapping({width: "420", height: "280"});

/** Gives an empty scene a night sky, whose camera sees where shells break. */
export function setStage(gesture: object) {
  if (["extends", "camera", "emitters", "objects", "gases", "cues"].some((key) => readKey([key]))) return;
  setKey(["extends"], "night", gesture);
  if (readKey(["params"]) === undefined) setKey(["params"], SHOW_FRAMING, gesture);
  if (readKey(["duration"]) === undefined) setKey(["duration"], "music", gesture);
}

export function addCues(added: NewCue[], gesture: object = {}): number[] {
  return batch(() => {
    if (added.some(({phrase}) => phrase)) setStage(gesture);
    return makeCues((editor) => added.forEach((cue) => editor.add(cue)), gesture);
  });
}

/** Asks the program. A preview may overtake the request, which is then made again. */
async function climbOf(phrase: string): Promise<number> {
  const text = `cues: {shell: ${formatInline(phrase, true)}}\n`;
  const scene = {path: "climb.yaml", text, sets: [], describe: true};
  try {
    const {info} = await api.frame({...scene, lane: "preview", frame: 0, within: [16, 16], quality: "draft"});
    return info.facts?.cues[0]?.breaksAt ?? 0;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 409) return climbOf(phrase);
    throw new Refusal(error.problem.cause);
  }
}

/** Where new shells go. */
export const mortar = signal<{position: Vector; station?: string}>({position: [0, 0, 0]});
computed(() => file.value?.path).subscribe(() => (mortar.value = {position: [0, 0, 0]}));

/** Where a sheet has the times of lifts, which are what a firing system reads, the cue waits for its shell's climb. */
export function addShell(phrase: string, time: number) {
  const [cue, opened] = [{phrase, time, ...mortar.value}, file.value?.path];
  if ((facts.value?.sheet?.columns.time.index ?? -1) < 0) addCues([cue]);
  else attempt(climbOf(phrase).then((climb) => file.value?.path === opened && addCues([{...cue, climb}])));
}

function appendShifted(editor: CueEditor, copies: Value[], seconds: number) {
  for (const copy of copies) {
    editor.append(copy);
    editor.shift(editor.count - 1, seconds);
  }
}

/** The copies are `seconds` later. */
export function duplicateCues(indices: number[], seconds = 0, gesture?: object): number[] {
  const copies = (editor: CueEditor) => existing(indices).map((index) => editor.copy(index));
  return makeCues((editor) => appendShifted(editor, copies(editor), seconds), gesture);
}

/** When a cue first breaks, or if it is no shell starts. What the text says plainly wins, since that never lags. */
export function cueTime(index: number): number {
  const [cue, firing] = [cues.value[index], firstFirings.value.get(index)];
  const at = clock.value.fromClip(firing?.at ?? 0);
  const breaksAt = clock.value.fromClip(firing?.breaksAt ?? firing?.at ?? 0);
  return cue?.time === undefined ? breaksAt : cue.time + (cue.atBurst ? 0 : breaksAt - at);
}

export const cuePosition = (index: number): Vector =>
  cues.value[index]?.position ?? firstFirings.value.get(index)?.position ?? [0, 0, 0];

const clipboard = signal<{layout: string; copies: Value[]; plain: NewCue[]} | null>(null);
export const canPasteCues = computed(() => clipboard.value !== null);

/** A row's cells mean the same only in its own sheet. */
const layout = () => (isSheet.value ? `rows of ${file.value?.path}` : "scene");

export function copyCues(indices: number[]) {
  const [editor, copied] = [present.value, existing(indices)];
  if (!editor || !copied.length) return;
  const plain = copied.map((index): NewCue => {
    const {phrase, label, lean} = editor.cue(index);
    const firing = firstFirings.value.get(index);
    const climb = phrase && firing ? (firing.breaksAt ?? firing.at) - firing.at : undefined;
    return {
      phrase,
      effect: phrase ? undefined : label,
      time: cueTime(index),
      climb,
      position: cuePosition(index),
      lean,
    };
  });
  clipboard.value = {layout: layout(), copies: copied.map((index) => editor.copy(index)), plain};
}

/** The earliest of them breaks, or starts, at `seconds`. */
export function pasteCues(seconds: number): number[] {
  if (!clipboard.value) return [];
  const {layout: copiedFrom, copies, plain} = clipboard.value;
  const later = seconds - plain.reduce((earliest, {time}) => Math.min(earliest, time), Infinity);
  return makeCues((editor) => {
    if (copiedFrom === layout()) appendShifted(editor, copies, later);
    else for (const cue of plain) editor.add({...cue, time: cue.time + later});
  });
}

/** `order` lists the old indices that remain. What is selected, hidden and soloed follows its cue. */
function rearrange(order: number[], edit: (editor: CueEditor) => void, gesture?: object): boolean {
  const places = new Map<string | number, number>(order.map((old, index) => [old, index]));
  const follow = ([section, member]: ItemPath): ItemPath[] => {
    const place = section === "cues" ? places.get(member) : member;
    return place === undefined ? [] : [[section, place]];
  };
  return batch(() => {
    if (!editCues("rearrange", edit, gesture)) return false;
    for (const items of [selection, hidden, soloed]) items.value = items.value.flatMap(follow);
    return true;
  });
}

export function deleteCues(indices: number[], gesture?: object): boolean {
  const gone = new Set(indices);
  const order = cues.value.flatMap(({index}) => (gone.has(index) ? [] : [index]));
  return rearrange(order, (editor) => editor.remove(indices), gesture);
}

/** `to` is its index afterwards. */
export function reorderCue(index: number, to: number): boolean {
  const order = cues.value.map((cue) => cue.index);
  if (!(index in order && to in order)) return false;
  order.splice(to, 0, ...order.splice(index, 1));
  return rearrange(order, (editor) => editor.reorder(index, to));
}
