// Opening and saving the document.

import {api} from "../api";
import {file, text} from "./document";
import {refreshLibrary} from "./library";
import {attempt, tell} from "./status";

export async function save() {
  const [before, written] = [file.value, text.value];
  if (!before) return;
  const {stamp} = await api.save(before.path, written, before.stamp);
  file.value = {...before, text: written, stamp};
  tell(`Saved ${before.path}`);
  attempt(refreshLibrary());
}
