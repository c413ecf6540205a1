// Which panels show, and how large they are.

import {signal} from "@preact/signals";

export const LEFT_TABS = ["Outline", "Show"] as const;
export const RIGHT_TABS = ["Inspector", "Text"] as const;

export const leftTab = signal<(typeof LEFT_TABS)[number]>("Outline");
export const rightTab = signal<(typeof RIGHT_TABS)[number]>("Inspector");
/** The text has a column of its own, beside the inspector. */
export const textBeside = signal(innerWidth >= 1700);

export const leftWidth = signal(230);
export const rightWidth = signal(340);
export const textWidth = signal(440);
export const timelineHeight = signal(190);
