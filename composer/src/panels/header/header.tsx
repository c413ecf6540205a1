import "./header.css";
import {commands} from "../../state/commands";
import {dialog} from "../../state/dialogs";
import {canRedo, canUndo, file, isModified, redo, undo} from "../../state/document";
import {session} from "../../state/drafts";
import {save} from "../../state/files";
import {rightTab, textBeside} from "../../state/layout";
import {attempt} from "../../state/status";
import {IconButton} from "../../widgets/icon";
import {commitTyping} from "./history";

function saveNow() {
  commitTyping();
  attempt(save());
}

const show = (name: typeof dialog.value) => () => (dialog.value = name);

function toggleText() {
  textBeside.value = !textBeside.value;
  rightTab.value = "Inspector";
}

commands.push(
  {label: "Open the library", keys: ["Ctrl+O"], run: show("library"), whileTyping: true},
  {label: "Save", keys: ["Ctrl+S"], run: saveNow, whileTyping: true},
  {label: "Save as", keys: ["Ctrl+Shift+S"], run: show("save-as"), whileTyping: true},
  {label: "Export", keys: ["Ctrl+E"], run: show("export"), whileTyping: true},
  {label: "Text beside the inspector", keys: ["Ctrl+\\"], run: toggleText, whileTyping: true},
  {label: "List the shortcuts", keys: ["?"], run: show("shortcuts")},
);

function DocumentName() {
  if (!file.value) return <span class="grow" />;
  const {path, stamp} = file.value;
  const note = stamp === null ? "not saved yet" : isModified.value && "edited";
  return (
    <h1 class="grow clipped" title={`${session.value?.folder ?? ""}/${path}`}>
      {path} {note && <span class="dim">{note}</span>}
    </h1>
  );
}

export function Header() {
  return (
    <header class="toolbar header">
      <div class="toolbar">
        <strong>sparkreel</strong>
        <button title="Effects, files and unsaved work (Ctrl+O)" onClick={show("library")}>
          Library
        </button>
        <button title="Ctrl+S" onClick={saveNow}>
          Save
        </button>
        <button title="Ctrl+Shift+S" onClick={show("save-as")}>
          Save as…
        </button>
        <IconButton icon="undo" label="Undo" shortcut="Ctrl+Z" disabled={!canUndo.value} onClick={undo} />
        <IconButton icon="redo" label="Redo" shortcut="Ctrl+Shift+Z" disabled={!canRedo.value} onClick={redo} />
      </div>
      <DocumentName />
      <div class="toolbar">
        <IconButton icon="keyboard" label="Shortcuts" shortcut="?" onClick={show("shortcuts")} />
        <IconButton
          icon="columns"
          label="Text beside the inspector"
          shortcut="Ctrl+\"
          pressed={textBeside.value}
          onClick={toggleText}
        />
        <button class="primary" title="Ctrl+E" onClick={show("export")}>
          Export…
        </button>
      </div>
    </header>
  );
}
