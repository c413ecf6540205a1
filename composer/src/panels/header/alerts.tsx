// Bars under the header, for what puts the user's work at risk.

import {dialog} from "../../state/dialogs";
import {conflict, connected, keepMine, takeTheirs} from "../../state/disk";
import {file, isModified, text} from "../../state/document";
import {draftFailure} from "../../state/drafts";
import {folderOf} from "../../model/names";
import {Icon} from "../../widgets/icon";

function download() {
  const path = file.value?.path ?? "";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text.value]));
  link.download = path.slice(folderOf(path).length);
  link.click();
  URL.revokeObjectURL(link.href);
}

function whatIsLeft(): string {
  if (!isModified.value) return "Nothing is unsaved.";
  return draftFailure.value === null
    ? "Your unsaved work is kept, and comes back when you start it again."
    : "Your latest changes are only in this browser.";
}

function Message() {
  const theirs = conflict.value;
  if (connected.value && theirs)
    return (
      <>
        <span class="grow clipped">{theirs.path} has changed on disk, and you have unsaved changes.</span>
        <button title="The next save replaces the file" onClick={() => keepMine(theirs)}>
          Keep mine
        </button>
        <button title="Undo brings yours back" onClick={() => takeTheirs(theirs)}>
          Take theirs
        </button>
        <button onClick={() => (dialog.value = "save-as")}>Save mine as…</button>
      </>
    );
  return (
    <>
      <span class="grow clipped">
        {connected.value
          ? `Unsaved work cannot be kept for you: ${draftFailure.value ?? ""}`
          : `sparkreel has stopped, or cannot be reached. ${whatIsLeft()}`}
      </span>
      {isModified.value && <button onClick={download}>Download the text</button>}
    </>
  );
}

export function Alerts() {
  if (connected.value && !conflict.value && draftFailure.value === null) return null;
  return (
    <div class="toolbar alert-bar" role="alert">
      <Icon name="warning" />
      <Message />
    </div>
  );
}
