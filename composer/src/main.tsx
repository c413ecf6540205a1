import "./theme.css";
import {effect} from "@preact/signals";
import {render} from "preact";
import {api} from "./api";
import {App} from "./app";
import {runShortcut} from "./state/commands";
import {file, isModified, keyTables, start} from "./state/document";
import {refreshLibrary} from "./state/library";
import {attempt} from "./state/status";

async function open() {
  const [session, tables] = await Promise.all([api.session(), api.keys()]);
  keyTables.value = tables;
  const what = session.builtin === null ? {path: session.path ?? "untitled.yaml"} : {builtin: session.builtin};
  start(await api.open(what), session.sets);
}

addEventListener("keydown", runShortcut);
render(<App />, document.body);
attempt(open());
attempt(refreshLibrary());
effect(() => {
  document.title = `${isModified.value ? "• " : ""}${file.value?.path ?? ""} - sparkreel`;
});
