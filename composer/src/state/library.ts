// The built-in effects, and the files in the scene's folder.

import {signal} from "@preact/signals";
import {api, type Library} from "../api";

/** Read at the start, after a save, and whenever the window comes to the front. */
export const library = signal<Library>({effects: [], files: []});

export async function refreshLibrary() {
  const found = await api.library();
  if (JSON.stringify(found) !== JSON.stringify(library.value)) library.value = found;
}
