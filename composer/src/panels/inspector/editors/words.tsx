// Keys that name something: a choice, a member of the scene, an effect or a file.

import type {Library} from "../../../api";
import {relativePath} from "../../../model/names";
import {child, isMapping} from "../../../model/value";
import {asTyped, type Spec} from "../../../model/value_forms";
import {file} from "../../../state/document";
import {library} from "../../../state/library";
import {Icon} from "../../../widgets/icon";
import {MenuButton} from "../../../widgets/menu";
import {isColor, shown} from "../store";
import {Swatch} from "./color";
import type {EditorProps} from "./editor";
import {Expression} from "./expression";

/** A key table does not say which files a key takes, but its help does. */
const FILE_WORDS: [Library["files"][number]["kind"], RegExp][] = [
  ["image", /\b(image|sprite|still)\b/],
  ["movie", /\bmovie\b/],
  ["sound", /\bsound file/],
  ["model", /\bglTF\b|\bmodel file/],
  ["sheet", /^a (table|cue sheet)/],
  ["scene", /\bscene file/],
  ["imported", /\bimported file/],
  ["other", /\bfont file|\.chan\b/],
];

function fileKinds({type, help}: Spec): string[] {
  if (type === "image") return ["image"];
  return type === "raw" || type === "text" ? FILE_WORDS.flatMap(([kind, words]) => (words.test(help) ? kind : [])) : [];
}

export const namesSomething = (spec: Spec) => Boolean(spec.choices ?? spec.refers) || fileKinds(spec).length > 0;

function offersFor(spec: Spec): {label: string; detail?: string}[] {
  const members = child(shown.value, spec.refers ?? "");
  const kinds = fileKinds(spec);
  const {files, effects} = library.value;
  return [
    ...[...(spec.choices ?? []), ...(isMapping(members) ? members.keys() : [])].map((label) => ({label})),
    ...files
      .filter(({kind}) => kinds.includes(kind))
      .map(({path, kind}) => ({label: relativePath(file.value?.path ?? "", path), detail: kind})),
    ...(kinds.includes("scene") ? effects.map(({name, description}) => ({label: name, detail: description})) : []),
  ];
}

function itemsFor({spec, value, onChange}: EditorProps) {
  const items = offersFor(spec).map((offer) => {
    return {...offer, checked: offer.label === value, run: () => onChange(offer.label)};
  });
  return items.length
    ? items
    : [{label: spec.refers ? `No ${spec.refers}` : "No such files here", run: () => undefined}];
}

export function Choice(props: EditorProps) {
  return (
    <MenuButton class="chooser" label={props.label} items={() => itemsFor(props)}>
      <span class="clipped">{asTyped(props.value) || "not set"}</span>
      <Icon name="down" />
    </MenuButton>
  );
}

/** Any text, with a list of what it might be. */
export function Name(props: EditorProps) {
  return (
    <span class="across">
      {props.spec.help.includes("colour,") && isColor(props.value) && <Swatch {...props} />}
      <Expression {...props} />
      <MenuButton label={`Choose ${props.label}`} items={() => itemsFor(props)}>
        <Icon name="down" />
      </MenuButton>
    </span>
  );
}
