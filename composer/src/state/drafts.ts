// Keeps unsaved work. The program holds it, and the browser holds what has not reached the program yet.

import {computed, effect, signal} from "@preact/signals";
import {api, type Draft, type Session} from "../api";
import {file, isModified, isSheet, sets, text} from "./document";
import {messageOf} from "./status";

const DELAY_MS = 300;

export const session = signal<Session | null>(null);

/** A sheet's file cannot hold its `sets`, so they outlive a save, in a draft with no text. */
const draft = computed((): Draft | null =>
  file.value && (isModified.value || (isSheet.value && sets.value.length > 0))
    ? {...file.value, text: isModified.value ? text.value : "", sets: sets.value}
    : null,
);

export const holdsText = ({format, text}: Draft) => format !== "csv" || text !== "";

/** What the program holds of the open document. */
let held: Draft | null = null;
/** Why it could not take the latest. */
export const draftFailure = signal<string | null>(null);

let lastTurn: Promise<unknown> = Promise.resolve();

/** Work on files goes one at a time, so that no draft overtakes a save and no save looks like another's change. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

const storageKey = (path: string) => `draft ${session.value?.folder ?? ""}/${path}`;

function storeInBrowser() {
  if (!file.value || draft.value === held) return;
  try {
    localStorage.setItem(storageKey(file.value.path), JSON.stringify(draft.value));
  } catch {
    // Storage is full or switched off. The program's copy is at most DELAY_MS behind.
  }
}

/** `null` if the browser knows that there is no draft, and `undefined` if it knows nothing. */
function takeFromBrowser(path: string): Draft | null | undefined {
  try {
    const stored = localStorage.getItem(storageKey(path));
    localStorage.removeItem(storageKey(path));
    return stored === null ? undefined : (JSON.parse(stored) as Draft | null);
  } catch {
    return undefined;
  }
}

/** Brings the program's draft up to date. Call it within `inTurn`. */
export async function keepDraft() {
  const [latest, path] = [draft.value, file.value?.path ?? ""];
  if (latest === held) return;
  try {
    if (latest) await api.keepDraft(latest);
    if (held && held.path !== latest?.path) await api.dropDraft(held.path);
  } catch (error) {
    storeInBrowser();
    draftFailure.value = messageOf(error);
    throw error;
  }
  held = latest;
  takeFromBrowser(path);
  draftFailure.value = null;
}

/** The latest unsaved work on a file that is being opened, given what the program holds. */
export function resumeDraft(path: string, drafts: Draft[]): Draft | null {
  held = drafts.find((each) => each.path === path) ?? null;
  const stored = takeFromBrowser(path);
  return stored === undefined ? held : stored;
}

/** Its failure shows as `draftFailure`. */
export const keepDraftSoon = () => void inTurn(keepDraft).catch(() => undefined);

export function watchDrafts() {
  let timer: number | undefined;
  effect(() => {
    if (draft.value === held) return;
    timer ??= window.setTimeout(() => {
      timer = undefined;
      keepDraftSoon();
    }, DELAY_MS);
  });
  addEventListener("pagehide", storeInBrowser);
  addEventListener("beforeunload", (event) => {
    if (draftFailure.value !== null && isModified.value) event.preventDefault();
    keepDraftSoon();
  });
}
