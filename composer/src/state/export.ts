// The export that the program is running, which goes on while its dialog is closed and across a reload.

import {signal} from "@preact/signals";
import {api, type ExportRequest, type ExportState} from "../api";
import {file, isModified} from "./document";
import {save} from "./files";
import {refreshLibrary} from "./library";
import {tell} from "./status";

const PERIOD_MS = 250;

export const exportState = signal<ExportState | null>(null);

/** Until it ends. */
export async function followExport() {
  try {
    let state = await api.exportState();
    if (state.state !== "running" && !exportState.value) return;
    while ((exportState.value = state).state === "running") {
      await new Promise((resolve) => setTimeout(resolve, PERIOD_MS));
      state = await api.exportState();
    }
    if (state.state === "failed") tell(`The export failed: ${state.message}`, true);
    else tell(state.state === "done" ? "The export is done" : "The export was cancelled");
  } catch (error) {
    exportState.value = null;
    throw error;
  }
  await refreshLibrary();
}

/** It renders the saved file, as the command line would. */
export async function runExport(request: ExportRequest) {
  if (isModified.value || file.value?.stamp === null) await save();
  exportState.value = await api.startExport(request);
  await followExport();
}
