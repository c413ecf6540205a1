import {file} from "../../state/document";
import {library} from "../../state/library";
import {Icon} from "../../widgets/icon";
import {musicFile, setMusic} from "./actions";

/** A path in the folder, as the open scene names it. */
function fromScene(path: string): string {
  const [folders, names] = [(file.value?.path ?? "").split("/").slice(0, -1), path.split("/")];
  while (folders.length && folders[0] === names[0]) [folders, names].forEach((each) => each.shift());
  return [...folders.map(() => ".."), ...names].join("/");
}

export function Music() {
  const chosen = musicFile();
  const sounds = library.value.files.filter(({kind}) => kind === "sound").map(({path}) => fromScene(path));
  const offered = [...new Set([...sounds, chosen])].filter(Boolean);
  return (
    <label class="toolbar">
      <Icon name="sound" />
      <select class="grow" aria-label="Music" value={chosen} onChange={(event) => setMusic(event.currentTarget.value)}>
        <option value="">{offered.length ? "No music" : "No music in this folder"}</option>
        {offered.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </select>
    </label>
  );
}
