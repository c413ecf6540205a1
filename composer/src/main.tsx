import "./theme.css";
import {render} from "preact";
import {api} from "./api";
import {App} from "./app";
import {runShortcut} from "./state/commands";
import {keyTables, start} from "./state/document";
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
