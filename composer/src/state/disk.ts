// Notices what others do to the open file, and whether the program is still there.

import {batch, signal} from "@preact/signals";
import {api, type OpenedFile} from "../api";
import {change, file, isModified, text} from "./document";
import {inTurn, keepDraftSoon} from "./drafts";
import {refreshLibrary} from "./library";
import {tell} from "./status";

const PERIOD_MS = 1000;

/** The file as it is now, if it has changed under unsaved work. */
export const conflict = signal<OpenedFile | null>(null);
export const connected = signal(true);

/** The next save replaces what is on disk. */
export function keepMine(theirs: OpenedFile) {
  batch(() => {
    file.value = theirs;
    conflict.value = null;
  });
}

/** It can be undone, as any change can. */
export function takeTheirs(theirs: OpenedFile) {
  batch(() => {
    keepMine(theirs);
    change({text: theirs.text});
  });
}

/** Call it within `inTurn`. */
export async function compareWithDisk() {
  const known = file.value;
  if (!known) return;
  const {stamp} = await api.stamp(known.path);
  if (stamp === known.stamp) conflict.value = null;
  if (stamp === known.stamp || stamp === conflict.value?.stamp) return;
  const theirs = await api.open({path: known.path});
  if (theirs.stamp === null) {
    keepMine({...known, text: "", stamp: null});
    tell(`${known.path} is no longer on disk. Save to write it again.`, true);
  } else if (theirs.text === text.value) {
    keepMine(theirs);
  } else if (isModified.value) {
    conflict.value = theirs;
  } else {
    takeTheirs(theirs);
    tell(`${known.path} changed on disk and was read again. Undo brings back what was here.`);
  }
}

const succeeds = (work: Promise<unknown>) =>
  work.then(
    () => true,
    () => false,
  );

async function check() {
  const there = (await succeeds(inTurn(compareWithDisk))) || (await succeeds(api.session()));
  if (there && !connected.value) keepDraftSoon();
  connected.value = there;
  setTimeout(() => void check(), PERIOD_MS);
}

export function watchDisk() {
  addEventListener("focus", () => void succeeds(refreshLibrary()));
  void check();
}
