import {useLayoutEffect, useRef, useState} from "preact/hooks";
import {api} from "../../api";
import {extensionOf, folderOf, withoutExtension} from "../../model/names";
import {closeDialog} from "../../state/dialogs";
import {file, isSheet} from "../../state/document";
import {session} from "../../state/drafts";
import {saveAs} from "../../state/files";
import {messageOf} from "../../state/status";
import {Dialog} from "../../widgets/dialog";

/** The extension says how a file is read, so it stays one of the same format. */
function withExtension(name: string, from: string): string {
  const sameFormat = [extensionOf(from), ...(isSheet.value ? [".csv"] : [".yaml", ".yml"])];
  return sameFormat.includes(extensionOf(name).toLowerCase()) ? name : name + extensionOf(from);
}

export function SaveAsDialog() {
  const from = file.value?.path ?? "";
  const field = useRef<HTMLInputElement>(null);
  const [name, setName] = useState(from);
  const [failure, setFailure] = useState("");
  const [asked, setAsked] = useState<{path: string; stamp: string | null} | null>(null);
  const path = withExtension(name.trim(), from);
  const replacing = asked?.path === path ? asked : null;
  useLayoutEffect(() => field.current?.setSelectionRange(folderOf(from).length, withoutExtension(from).length), []);

  async function submit() {
    const [{stamp}, drafts] = await Promise.all([api.stamp(path), api.drafts()]);
    const taken =
      path === from ? stamp !== file.value?.stamp : stamp !== null || drafts.some((draft) => draft.path === path);
    if (taken && replacing?.stamp !== stamp) setAsked({path, stamp});
    else await saveAs(path, stamp).then(closeDialog);
  }

  function onSubmit(event: Event) {
    event.preventDefault();
    setFailure("");
    submit().catch((error: unknown) => setFailure(messageOf(error)));
  }

  return (
    <Dialog title="Save as" onClose={closeDialog}>
      <form id="save-as" class="save-as" onSubmit={onSubmit}>
        <input
          ref={field}
          aria-label="File name"
          autofocus
          required
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <span class="dim clipped">In {session.value?.folder}</span>
        {folderOf(path) !== folderOf(from) && <span>Files that the scene names are looked for beside it.</span>}
        <span class="bad" role="alert">
          {failure || (replacing && `${path} ${replacing.stamp === null ? "has unsaved work" : "is there already"}.`)}
        </span>
      </form>
      <footer>
        <span class="grow" />
        <button onClick={closeDialog}>Cancel</button>
        <button class="primary" form="save-as">
          {replacing ? "Replace" : "Save"}
        </button>
      </footer>
    </Dialog>
  );
}
