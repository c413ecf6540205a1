import {signal} from "@preact/signals";
import {STARTERS} from "../../model/starters";
import {dialog} from "../../state/dialogs";
import {isSheet} from "../../state/document";
import type {MenuItem} from "../../widgets/menu";
import {addShell, addStarter} from "./actions";
import {filter, setOpen} from "./rows";

/** Asks the outline to open its menu. */
export const wantsToAdd = signal(false);

const KINDS: Record<string, string> = {
  emitters: "emitter",
  gases: "gas",
  objects: "object",
  lights: "light",
  cues: "cue",
};

const OFFERS = [
  ...STARTERS.map((starter) => ({...starter, add: () => addStarter(starter)})),
  {label: "Firework shell", section: "cues", add: addShell},
  {label: "Effect from the library…", section: "cues", add: () => (dialog.value = "library-cue")},
];

/** For one section, or for all that the document can hold. */
export function addMenu(only = isSheet.value ? "cues" : undefined): MenuItem[] {
  const offers = OFFERS.filter(({section}) => only === undefined || section === only);
  return offers.map(({label, section, add}, i) => ({
    label,
    detail: only === undefined ? KINDS[section] : undefined,
    apart: offers[i - 1]?.section !== section,
    run() {
      filter.value = "";
      setOpen(section, true);
      add();
    },
  }));
}
