import {signal} from "@preact/signals";

/** The one that is open. */
export const dialog = signal<"library" | "library-cue" | "save-as" | "export" | "shortcuts" | null>(null);
export const closeDialog = () => (dialog.value = null);
