import {signal} from "@preact/signals";
import {library} from "../../state/library";
import {Thumbnail} from "../../widgets/thumbnail";
import {addAtPlayhead} from "./actions";
import {dragPhrase, phrase} from "./phrase";

const CALIBRES = ['1"', '2"', '2.5"', '3"', '4"', '5"', '6"', '8"'];
const COLOURS = "Red Orange Yellow Green Aqua Blue Purple Pink White Silver Gold Multicolor".split(" ");
/** Scenes to build shells from, which show nothing of their own in a phrase. */
const BASES = ["aerial", "pattern", "picture"];

const calibre = signal('3"');
const colour = signal("");

const asWords = (name: string) =>
  name
    .replace(/-shell$/, "")
    .replaceAll("-", " ")
    .replace(/\b\w/g, (letter) => letter.toUpperCase());

function Shell({name, description}: {name: string; description: string}) {
  const words = [calibre.value, colour.value, asWords(name)].filter(Boolean).join(" ");
  const use = (event: MouseEvent) => {
    if (!event.shiftKey) addAtPlayhead(words);
    phrase.value = words;
  };
  return (
    <button
      class="plain"
      title={`${description}\nClick to add ${words} at the playhead, or drag it to the timeline. Shift+click only previews it.`}
      draggable
      onDragStart={(event) => dragPhrase(event, words)}
      onClick={use}
    >
      <Thumbnail of={{builtin: name}} />
      <span class="clipped">{asWords(name)}</span>
    </button>
  );
}

export function Palette() {
  const shells = library.value.effects.filter(({name, shell}) => shell && !BASES.includes(name));
  return (
    <section class="palette" aria-label="Shells">
      <div class="toolbar">
        <h3 class="grow">Shells</h3>
        <select aria-label="Calibre" value={calibre} onChange={(event) => (calibre.value = event.currentTarget.value)}>
          {CALIBRES.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <select aria-label="Colour" value={colour} onChange={(event) => (colour.value = event.currentTarget.value)}>
          <option value="">Own colour</option>
          {COLOURS.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </div>
      <div class="scrolls">
        {shells.map((shell) => (
          <Shell key={shell.name} {...shell} />
        ))}
      </div>
    </section>
  );
}
