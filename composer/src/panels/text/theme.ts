import {HighlightStyle, syntaxHighlighting} from "@codemirror/language";
import {EditorView} from "@codemirror/view";
import {tags} from "@lezer/highlight";

const layout = EditorView.theme(
  {
    "&": {height: "100%", backgroundColor: "var(--well)", userSelect: "text"},
    "&.cm-focused": {outline: "none"},
    ".cm-content": {outline: "none"},
    ".cm-scroller": {font: "11.5px/1.6 var(--mono)"},
    ".cm-gutters": {border: "none", color: "#6a6a72", backgroundColor: "var(--well)"},
    ".cm-activeLine": {backgroundColor: "#ffffff0a"},
    "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {backgroundColor: "#f2a54140"},
    ".cm-tooltip, .cm-panels": {border: "1px solid var(--line)", backgroundColor: "var(--raised)"},
    ".cm-tooltip-autocomplete ul li[aria-selected]": {color: "var(--accent)", backgroundColor: "var(--selected)"},
    ".cm-completionDetail": {fontStyle: "normal", color: "var(--dim)"},
  },
  {dark: true},
);

const colors = HighlightStyle.define([
  {tag: tags.propertyName, color: "#8fb8e8"},
  {tag: tags.string, color: "#b5d49b"},
  {tag: tags.labelName, color: "var(--accent)"},
  {tag: tags.comment, color: "#80808a"},
  {tag: [tags.punctuation, tags.bracket, tags.separator], color: "var(--dim)"},
]);

export const textTheme = [layout, syntaxHighlighting(colors)];
