// Maps whose names are the scene's own: its params and locals, and a cue's `set`.

import {signal, useSignal} from "@preact/signals";
import {api} from "../../api";
import {matches} from "../../model/names";
import {commentOn, guessType} from "../../model/params";
import {asNumber, child, namesIn, type Path, type Value} from "../../model/value";
import {asTyped, type Spec} from "../../model/value_forms";
import {parseSource, type Source} from "../../model/yaml_source";
import {inherited, isSheet, keyTables, source} from "../../state/document";
import {library} from "../../state/library";
import {tell} from "../../state/status";
import {useDraft} from "./editors/draft";
import {Row} from "./row";
import {colorOf, read, write} from "./store";

const opened = signal<ReadonlyMap<string, Source>>(new Map());
const asked = new Set<string>();

/** An effect's text and that of all it extends, as far as they have come. */
function lineage(effect: Value | undefined, depth = 0): Source[] {
  if (typeof effect !== "string" || depth > 8) return [];
  const {effects, files} = library.value;
  const isFile = files.some(({path, kind}) => path === effect && kind === "scene");
  if (!asked.has(effect) && (isFile || effects.some(({name}) => name === effect))) {
    asked.add(effect);
    api.open(isFile ? {path: effect} : {builtin: effect}).then(
      ({text}) => (opened.value = new Map(opened.value).set(effect, parseSource(text))),
      () => asked.delete(effect),
    );
  }
  const found = opened.value.get(effect);
  return found ? [found, ...lineage(child(found.root?.value, "extends"), depth + 1)] : [];
}

const firstOf = <Found,>(sources: Source[], look: (source: Source) => Found | undefined) =>
  sources.map(look).find((found) => found !== undefined);

function guessSpec(name: string, value: Value | undefined, help = ""): Spec {
  const type =
    asNumber(value) === undefined && typeof value === "string" && colorOf(value)
      ? "color"
      : guessType(value, keyTables.value.colors);
  return {name, help, type, when: "when drawn"};
}

export function NewName({label, taken, onAdd}: {label: string; taken: string[]; onAdd: (name: string) => void}) {
  const isAsking = useSignal(false);
  const {props} = useDraft("", (typed) => {
    const name = typed.trim();
    if (!/^[a-z_][\w.]*$/i.test(name)) tell("A name is made of letters, digits and underscores.", true);
    else if (taken.includes(name)) tell(`There is already a "${name}".`, true);
    else onAdd(name);
  });
  const onBlur = () => {
    props.onBlur();
    isAsking.value = false;
  };
  return isAsking.value ? (
    <input
      {...props}
      class="new-name"
      aria-label="Its name"
      placeholder="Its name"
      ref={(input) => input?.focus()}
      onBlur={onBlur}
    />
  ) : (
    <button class="plain link" aria-label={label} onClick={() => (isAsking.value = true)}>
      + {label}
    </button>
  );
}

/** `query` keeps only those that match it. */
export function Params({section, query}: {section: "params" | "locals"; query?: string}) {
  const names = namesIn(read([section]));
  const base = isSheet.value ? "night" : read(["extends"]);
  const sources = [source.value, ...lineage(base)];
  const rows = names.flatMap((name) => {
    const help = firstOf(sources, (each) => commentOn(each, section, name));
    if (query && !matches(query, `${name} ${help ?? ""}`)) return [];
    const isInherited = child(child(inherited.value, section), name) !== undefined;
    const spec = guessSpec(name, read([section, name]), help);
    return <Row key={name} path={[section, name]} spec={spec} label={name} explained isFree={!isInherited} />;
  });
  const add = (name: string) => write([section, name], "1");
  return (
    <>
      {rows}
      {!query && !isSheet.value && <NewName label={`Add a ${section.slice(0, -1)}`} taken={names} onAdd={add} />}
    </>
  );
}

/** Beside an `effect`, it lists that effect's params at their defaults too. */
export function FreeMap({path, label}: {path: Path; label: string}) {
  const sources = lineage(read([...path.slice(0, -1), "effect"]));
  const paramsOf = (each: Source) => child(each.root?.value, "params");
  const names = [...new Set([...sources.flatMap((each) => namesIn(paramsOf(each))), ...namesIn(read(path))])];
  return (
    <>
      {names.map((name) => {
        const preset = firstOf(sources, (each) => child(paramsOf(each), name));
        const help = firstOf(sources, (each) => commentOn(each, "params", name));
        const spec = {...guessSpec(name, read([...path, name]) ?? preset, help), preset: preset && asTyped(preset)};
        return (
          <Row key={name} path={[...path, name]} spec={spec} label={`${label} ${name}`} explained isFree={!preset} />
        );
      })}
      <NewName label="Add a name" taken={names} onAdd={(name) => write([...path, name], "1")} />
    </>
  );
}
