// What the user must be told.

import {signal} from "@preact/signals";
import type {Problem} from "../api";

/** Why the present text does not load or draw, or `null` if it does. */
export const problem = signal<Problem | null>(null);

/** A passing message, for the status bar. */
export const notice = signal<{text: string; bad: boolean} | null>(null);

export function tell(text: string, bad = false) {
  const told = (notice.value = {text, bad});
  setTimeout(() => notice.value === told && (notice.value = null), bad ? 10_000 : 4000);
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const report = (error: unknown) => tell(messageOf(error), true);

/** Runs work that nothing waits for, and reports its failure. */
export function attempt(work: Promise<unknown>) {
  work.catch(report);
}
