import "./theme.css";
import {render} from "preact";
import {api} from "./api";
import {App} from "./app";
import {runShortcut} from "./state/commands";
import {dialog} from "./state/dialogs";
import {watchDisk} from "./state/disk";
import {keyTables} from "./state/document";
import {session, watchDrafts} from "./state/drafts";
import {followExport} from "./state/export";
import {open, openFirst, showInBrowser} from "./state/files";
import {refreshLibrary} from "./state/library";
import {followItems} from "./state/members";
import {attempt, report} from "./state/status";

async function begin() {
  const [started, tables] = await Promise.all([api.session(), api.keys(), refreshLibrary().catch(report)]);
  session.value = started;
  keyTables.value = tables;
  if (await openFirst(started).catch(report)) return;
  await open({template: "effect"}, started.sets);
  dialog.value = "library";
}

addEventListener("keydown", runShortcut);
render(<App />, document.body);
showInBrowser();
watchDrafts();
followItems();
attempt(begin().then(followExport).finally(watchDisk));
