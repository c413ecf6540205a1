// What there is to start from: new scenes, unsaved work, the folder's files, and the built-in effects and shells.

import "./library.css";
import {useSignal} from "@preact/signals";
import type {ComponentChildren} from "preact";
import {useEffect, useRef, useState} from "preact/hooks";
import {api, type Draft} from "../../api";
import {matches} from "../../model/names";
import {closeDialog, dialog} from "../../state/dialogs";
import {file} from "../../state/document";
import {holdsText, inTurn} from "../../state/drafts";
import {open, type Origin} from "../../state/files";
import {leftTab} from "../../state/layout";
import {library, refreshLibrary} from "../../state/library";
import {attempt, messageOf} from "../../state/status";
import {Dialog} from "../../widgets/dialog";
import {Icon, IconButton} from "../../widgets/icon";
import {Tabs} from "../../widgets/tabs";
import {Thumbnail} from "../../widgets/thumbnail";
import {addEffectCue} from "../outline/actions";
import {moveFocus} from "./focus";

const TABS = ["All", "Effects", "Shells", "Files"] as const;
const FILE_KINDS: Record<string, string> = {scene: "Scene", sheet: "Cue sheet", imported: "Imported; opens as YAML"};
const HINT = "The arrow keys choose. Enter opens, and Shift+Enter adds it to the open scene as a cue.";
/** More files than this are reached by searching. */
const MOST_FILES = 200;

/** It was opened to choose the effect of a new cue. */
const forCue = () => dialog.value === "library-cue";

interface CardProps {
  name: string;
  description: string;
  of: {builtin: string} | {path: string};
  onOpen: (what: Origin) => void;
}

function Card({name, description, of, onOpen}: CardProps) {
  const addCue = () => {
    closeDialog();
    addEffectCue(of);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !event.shiftKey || isOpen) return;
    event.preventDefault();
    addCue();
  };
  const isOpen = "path" in of && of.path === file.value?.path;
  return (
    <div class="library-card">
      <button
        data-choice
        disabled={isOpen && forCue()}
        aria-label={name}
        title={description}
        onClick={forCue() ? addCue : () => onOpen(of)}
        onKeyDown={onKeyDown}
      >
        <Thumbnail of={of} />
        <strong class="clipped">{name}</strong>
        <span class="dim">{description}</span>
      </button>
      {!isOpen && !forCue() && (
        <button tabIndex={-1} aria-label={`Add ${name} as a cue`} title="Add it to the open scene" onClick={addCue}>
          <Icon name="add" /> Cue
        </button>
      )}
    </div>
  );
}

function DraftChip({path, onOpen, onDrop}: {path: string; onOpen: (what: Origin) => void; onDrop: () => void}) {
  const [asking, setAsking] = useState(false);
  return (
    <span class="library-draft" onPointerLeave={() => setAsking(false)}>
      <button data-choice aria-label={`Resume ${path}`} onClick={() => onOpen({path})}>
        {path}
      </button>
      <IconButton icon="delete" label={`Discard the unsaved work on ${path}`} onClick={() => setAsking(!asking)} />
      {asking && (
        <button class="bad" onClick={onDrop}>
          Discard for good
        </button>
      )}
    </span>
  );
}

function Section({title, kind, children}: {title: string; kind: string; children: ComponentChildren[]}) {
  return children.length ? (
    <section aria-label={title}>
      <h3>{title}</h3>
      <div class={kind}>{children}</div>
    </section>
  ) : null;
}

export function LibraryDialog() {
  const tab = useSignal<(typeof TABS)[number]>("All");
  const [search, setSearch] = useState("");
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const [failure, setFailure] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const readDrafts = () => inTurn(api.drafts).then((all) => setDrafts(all.filter(holdsText)));
  useEffect(() => attempt(Promise.all([refreshLibrary(), readDrafts()])), []);

  const onOpen = (what: Origin) =>
    void open(what).then(
      () => {
        leftTab.value = "template" in what && what.template === "show" ? "Show" : "Outline";
        closeDialog();
        // Space then plays the scene, and does not press the Library button again.
        setTimeout(() => document.activeElement?.closest<HTMLElement>(".header button")?.blur());
      },
      (error: unknown) => setFailure(messageOf(error)),
    );

  const shows = (name: typeof tab.value) => tab.value === "All" || tab.value === name;
  const byName = (name: string) => Number(name === search.trim().toLowerCase()) + Number(matches(search, name));
  const effects = library.value.effects
    .filter(
      ({name, description, shell}) => shows(shell ? "Shells" : "Effects") && matches(search, `${name} ${description}`),
    )
    .sort((a, b) => byName(b.name) - byName(a.name));
  const builtins = (shells: boolean) =>
    effects
      .filter(({shell}) => shell === shells)
      .map(({name, description}) => <Card key={name} {...{name, description, onOpen}} of={{builtin: name}} />);
  const files = library.value.files.filter(
    ({path, kind}) => shows("Files") && kind in FILE_KINDS && matches(search, path),
  );
  const unsaved = drafts.filter(({path}) => shows("Files") && path !== file.value?.path && matches(search, path));
  const shellsFirst = effects[0]?.shell && search !== "";

  return (
    <Dialog title="Library" onClose={closeDialog}>
      <div class="library" onKeyDown={(event) => moveFocus(event, field.current, list.current)}>
        <div class="toolbar">
          <input
            ref={field}
            aria-label="Search the library"
            placeholder="Search"
            autofocus
            spellcheck={false}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <Tabs names={TABS} chosen={tab} />
          <span class="grow" />
          <button onClick={() => onOpen({template: "effect"})}>
            <Icon name="emitters" /> New empty effect
          </button>
          <button onClick={() => onOpen({template: "show"})}>
            <Icon name="cues" /> New firework show
          </button>
        </div>
        <div class="scrolls" ref={list} key={`${tab.value} ${search}`}>
          <Section title="Unsaved work" kind="library-drafts">
            {unsaved.map(({path}) => (
              <DraftChip key={path} {...{path, onOpen}} onDrop={() => attempt(api.dropDraft(path).then(readDrafts))} />
            ))}
          </Section>
          <Section
            title={
              files.length > MOST_FILES
                ? `In this folder: the first ${MOST_FILES} of ${files.length}`
                : "In this folder"
            }
            kind="library-cards"
          >
            {files.slice(0, MOST_FILES).map(({path, kind}) => (
              <Card key={path} name={path} description={FILE_KINDS[kind] ?? ""} of={{path}} onOpen={onOpen} />
            ))}
          </Section>
          {(shellsFirst ? [true, false] : [false, true]).map((shells) => (
            <Section key={shells} title={shells ? "Firework shells" : "Built-in effects"} kind="library-cards">
              {builtins(shells)}
            </Section>
          ))}
          {effects.length + files.length + unsaved.length === 0 && <p class="dim">Nothing was found.</p>}
        </div>
      </div>
      <footer class={failure ? "bad" : "dim"} role="status">
        {failure || (forCue() ? "Choose an effect to add to the open scene as a cue." : HINT)}
      </footer>
    </Dialog>
  );
}
