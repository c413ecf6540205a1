// Opening and saving the document.

import {batch, effect, signal} from "@preact/signals";
import {api, ApiError, type OpenedFile, type Session} from "../api";
import {extensionOf, freeName, withoutExtension} from "../model/names";
import {formatInline} from "../model/yaml_format";
import {SHOW_FRAMING} from "./cues";
import {compareWithDisk, conflict} from "./disk";
import {change, file, isModified, sets, start, text} from "./document";
import {holdsText, inTurn, keepDraft, resumeDraft} from "./drafts";
import {library, refreshLibrary} from "./library";
import {frame, playing} from "./playback";
import {hidden, selection, soloed} from "./selection";
import {attempt, problem, report, tell} from "./status";

const TEMPLATES = {
  effect: "duration: 5\ncamera: {position: [0, 1.5, 8], look_at: [0, 1.5, 0]}\npost: {bloom: 0.3}\n",
  show: `extends: night\nparams: ${formatInline(SHOW_FRAMING)}\nduration: music\n`,
};

export type Origin = {path: string} | {builtin: string} | {template: keyof typeof TEMPLATES};

/** What the document was opened as. */
const origin = signal<Origin | null>(null);

async function read(what: Origin): Promise<OpenedFile> {
  if (!("template" in what)) return api.open(what);
  return {path: `${what.template}.yaml`, text: TEMPLATES[what.template], format: "yaml", stamp: null};
}

function begin(what: Origin, opened: OpenedFile, openedSets: string[]) {
  start(opened, openedSets);
  origin.value = what;
  selection.value = hidden.value = soloed.value = [];
  problem.value = conflict.value = null;
  playing.value = false;
  frame.value = 0;
}

/**
 * The document that was open stays as a draft. A file's own draft is taken up again. A new document takes a name that no
 * draft has, unless it `resumes` the one of its name.
 */
export const open = (what: Origin, givenSets: string[] = [], resumes = false) =>
  inTurn(async () => {
    await keepDraft();
    let opened = await read(what);
    const drafts = (await api.drafts().catch(report)) ?? [];
    if (!resumes && !("path" in what && what.path === opened.path)) {
      const taken = [...drafts, ...library.value.files].map(({path}) => path);
      opened = {...opened, path: freeName(withoutExtension(opened.path), taken, "-", extensionOf(opened.path))};
    }
    await keepDraft();
    const draft = resumeDraft(opened.path, drafts);
    batch(() => {
      const draftSets = givenSets.length || !draft ? givenSets : draft.sets;
      if (!draft || !holdsText(draft)) {
        begin(what, opened, draftSets);
      } else if (opened.stamp === null) {
        begin({path: opened.path}, {...opened, text: draft.text}, draftSets);
        file.value = {...opened, text: ""};
      } else {
        // With the stamp that the draft started from, a change on disk since then is seen as a conflict.
        begin(what, {...opened, stamp: draft.stamp}, draftSets);
        change({text: draft.text});
      }
    });
    if (isModified.value) tell(`Took up the unsaved work on ${opened.path}`);
    await compareWithDisk();
  });

async function write(path: string, replaces: string | null) {
  const [before, written] = [file.value, text.value];
  if (!before) return;
  const {stamp} = await api.save(path, written, replaces);
  batch(() => {
    file.value = {...before, path, text: written, stamp};
    conflict.value = null;
  });
  tell(`Saved ${path}`);
  attempt(refreshLibrary());
}

export const save = () =>
  inTurn(async () => {
    if (!file.value) return;
    const {path, stamp} = file.value;
    try {
      await write(path, stamp);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 409) throw error;
      await compareWithDisk();
      if (conflict.value) throw new Error(`Not saved: ${path} has changed on disk.`, {cause: error});
      await write(path, file.value.stamp);
    }
  });

/** `replaces` is the stamp of the file that the user agreed to replace. */
export const saveAs = (path: string, replaces: string | null) => inTurn(() => write(path, replaces));

/** Opens what the page showed before a reload, or else what the command line named. False if there is neither. */
export async function openFirst(session: Session): Promise<boolean> {
  const query = new URLSearchParams(location.search);
  const [path, builtin, template] = [query.get("path"), query.get("builtin"), query.get("template")];
  if (path !== null) await open({path}, query.getAll("set"));
  else if (builtin !== null) await open({builtin}, query.getAll("set"));
  else if (template === "effect" || template === "show") await open({template}, query.getAll("set"));
  else if (session.builtin !== null) await open({builtin: session.builtin}, session.sets, true);
  else if (session.path !== null) await open({path: session.path}, session.sets, true);
  else return false;
  return true;
}

/** Keeps the page's title and address in step with the document. */
export function showInBrowser() {
  effect(() => {
    if (!file.value) return;
    const {path, stamp} = file.value;
    document.title = `${isModified.value ? "• " : ""}${path} - sparkreel`;
    const what = stamp === null && !isModified.value ? origin.value : {path};
    const query = new URLSearchParams({token: new URLSearchParams(location.search).get("token") ?? "", ...what});
    for (const set of sets.value) query.append("set", set);
    history.replaceState(null, "", `?${query.toString()}`);
  });
}
