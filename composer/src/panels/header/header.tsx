import "./header.css";
import {commands} from "../../state/commands";
import {canRedo, canUndo, file, isModified, redo, undo} from "../../state/document";
import {save} from "../../state/files";
import {attempt, notice} from "../../state/status";
import {IconButton} from "../../widgets/icon";
import {commitTyping} from "./history";

function saveNow() {
  commitTyping();
  attempt(save());
}

commands.push({label: "Save", keys: ["Ctrl+S"], run: saveNow, whileTyping: true});

export function Header() {
  return (
    <header class="toolbar header">
      <button onClick={saveNow}>Save</button>
      <IconButton icon="undo" label="Undo" shortcut="Ctrl+Z" disabled={!canUndo.value} onClick={undo} />
      <IconButton icon="redo" label="Redo" shortcut="Ctrl+Shift+Z" disabled={!canRedo.value} onClick={redo} />
      <span class="clipped">
        {isModified.value && "• "}
        {file.value?.path}
      </span>
    </header>
  );
}

export function StatusBar() {
  return (
    <footer class="toolbar status-bar" role="status">
      {notice.value?.text}
    </footer>
  );
}
