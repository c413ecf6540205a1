// The scene's text, with completion and errors at their lines.

import {autocompletion, closeBrackets, type CompletionContext} from "@codemirror/autocomplete";
import {defaultKeymap, indentWithTab} from "@codemirror/commands";
import {yaml} from "@codemirror/lang-yaml";
import {bracketMatching} from "@codemirror/language";
import {lintGutter, setDiagnostics} from "@codemirror/lint";
import {search, searchKeymap} from "@codemirror/search";
import {Annotation} from "@codemirror/state";
import {drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate} from "@codemirror/view";
import {effect, signal, untracked} from "@preact/signals";
import {useLayoutEffect, useRef} from "preact/hooks";
import {offersAt} from "../../model/completion";
import {applyEdits, difference, type TextEdit} from "../../model/text_edit";
import {lineStart, membersAlong} from "../../model/yaml_source";
import {change, file, isSheet, keys, scene, source, text} from "../../state/document";
import {rightTab} from "../../state/layout";
import {selection} from "../../state/selection";
import {problem} from "../../state/status";
import {textTheme} from "./theme";

/** Typing is undone in runs, which a pause of this many milliseconds ends. */
const PAUSE = 700;

const fromElsewhere = Annotation.define<true>();
const wantedLine = signal<{line: number} | null>(null);

/** Opens the panel with the cursor on a line, counted from 1. */
export function showLine(line: number) {
  rightTab.value = "Text";
  wantedLine.value = {line};
}

/** The editor knows one kind of line end and no byte order mark. The file keeps its own. */
const asShown = (whole: string) => whole.slice(lineStart(whole, 0)).replace(/\r\n?/g, "\n");

function offsetInFile(whole: string, shownOffset: number): number {
  let at = lineStart(whole, 0);
  for (let i = 0; i < shownOffset; i++) at += whole.startsWith("\r\n", at) ? 2 : 1;
  return at;
}

let typing = {at: 0};

function onUpdate(update: ViewUpdate) {
  if (!update.docChanged || update.transactions.some((each) => each.annotation(fromElsewhere))) return;
  const whole = text.value;
  const newline = whole.includes("\r\n") ? "\r\n" : "\n";
  const edits: TextEdit[] = [];
  update.changes.iterChanges((from, to, _from, _to, inserted) => {
    const insert = inserted.sliceString(0, inserted.length, newline);
    edits.push({from: offsetInFile(whole, from), to: offsetInFile(whole, to), insert});
  });
  if (Date.now() - typing.at > PAUSE) typing = {at: 0};
  typing.at = Date.now();
  change({text: applyEdits(whole, edits)}, typing);
}

function complete(context: CompletionContext) {
  const from = context.matchBefore(/[a-z_]\w*/i)?.from ?? context.pos;
  if (from === context.pos && !context.explicit) return null;
  const options = offersAt(keys.value, scene.value, context.state.doc.toString(), from, context.pos);
  return {from, options, validFor: /^\w*$/};
}

function goTo(view: EditorView, line: number) {
  const {from} = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
  view.dispatch({selection: {anchor: from}, effects: EditorView.scrollIntoView(from, {y: "center"})});
}

function showProblem(view: EditorView) {
  const found = problem.value;
  const {doc} = view.state;
  const here = found && found.file === file.peek()?.path && found.line > 0 ? [found] : [];
  const diagnostics = here.map(({line, column, cause}) => {
    const {from, to} = doc.line(Math.min(line, doc.lines));
    const start = Math.min(from + Math.max(column - 1, 0), to);
    return {from: start < to ? start : from, to, severity: "error" as const, message: cause};
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

function followSelection(view: EditorView) {
  const item = selection.value.at(-1);
  const member = item && untracked(() => membersAlong(source.value, item).at(-1));
  if (member && !view.hasFocus) goTo(view, text.peek().slice(0, member.from).split("\n").length);
}

/** Returns what undoes it. */
function mount(parent: HTMLElement, sheet: boolean): () => void {
  const view = new EditorView({
    parent,
    doc: asShown(text.peek()),
    extensions: [
      [lineNumbers(), lintGutter(), highlightActiveLine(), drawSelection(), search({top: true}), textTheme],
      sheet ? [] : [yaml(), bracketMatching(), closeBrackets(), autocompletion({override: [complete], icons: false})],
      keymap.of([...defaultKeymap, ...searchKeymap, indentWithTab]),
      EditorView.contentAttributes.of({"aria-label": "The scene's text"}),
      EditorView.updateListener.of(onUpdate),
    ],
  });
  const stops = [
    effect(() => {
      const changes = difference(view.state.doc.toString(), asShown(text.value));
      if (!changes.insert && changes.to === changes.from) return;
      // Undo takes the cursor to what it has changed.
      const shown = view.hasFocus && {selection: {anchor: changes.from + changes.insert.length}, scrollIntoView: true};
      view.dispatch({changes, annotations: fromElsewhere.of(true), ...shown});
    }),
    effect(() => showProblem(view)),
    effect(() => followSelection(view)),
    effect(() => {
      if (!wantedLine.value) return;
      goTo(view, wantedLine.value.line);
      view.focus();
      wantedLine.value = null;
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}

export function TextPanel() {
  const parent = useRef<HTMLDivElement>(null);
  const sheet = isSheet.value;
  useLayoutEffect(() => (parent.current ? mount(parent.current, sheet) : undefined), [sheet, file.value?.path]);
  return <div class="panel grow" ref={parent} />;
}
