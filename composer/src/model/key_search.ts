// Finding keys: by words, whether they are written or not, and by a place in the text.

import type {Key} from "../api";
import type {SceneKeys, Shape} from "./scene_keys";
import {isList, isMapping, withValue, type Path, type Step, type Value} from "./value";
import {parseTyped} from "./yaml_source";

export type Kind = NonNullable<Key["kinds"]>[number];

/** The kind that a value in long form names, or else the default one. */
export function kindOf(key: Key, value: Value | undefined): Kind | undefined {
  const given = value === undefined || value === "" ? parseTyped(key.preset ?? "") : value;
  const names = isMapping(given) ? [...given.keys()] : typeof given === "string" ? [given] : [];
  return key.kinds?.find((kind) => names.some((name) => name.toLowerCase() === kind.name));
}

/** With a `kind`, it is one that the key could take, and does not yet. */
export interface Match {
  path: Path;
  key: Key;
  kind?: Kind;
}

/** Lower is better, and infinite is no match. Every word must be in the name, the way to it, or the help. */
function rank(words: string[], name: string, way: Path, help: string): number {
  const above = way.join(" ").toLowerCase();
  const costs = words.map((word) => {
    const tests = [
      name === word,
      name.startsWith(word),
      name.includes(word),
      above.includes(word),
      help.includes(word),
    ];
    return tests.includes(true) ? tests.indexOf(true) : Infinity;
  });
  return costs.reduce((sum, cost) => sum + cost, way.length / 10);
}

/** Below `root`, best first. */
export function searchKeys(keys: SceneKeys, scene: Value | undefined, root: Path, query: string): Match[] {
  const words = query
    .toLowerCase()
    .split(/[\s.]+/)
    .filter(Boolean);
  const found: (Match & {cost: number})[] = [];
  const offer = (match: Match, name: string, way: Path, help: string) =>
    found.push({...match, cost: rank(words, name, way.slice(root.length), help.toLowerCase())});
  const offerKinds = (path: Path, key: Key, chosen?: Kind) => {
    for (const kind of key.kinds?.filter((each) => each !== chosen) ?? [])
      offer(
        {path, key, kind},
        kind.name,
        path,
        [kind.help, ...keys.table(kind.keys).map((each) => each.name)].join(" "),
      );
  };
  const visit = (path: Path, shape: Shape) => {
    const value = keys.read(scene, path);
    const enter = (step: Step) => visit([...path, step], keys.below(shape, step));
    if (shape.is === "struct") {
      for (const key of shape.keys) {
        if (keys.shapeOf(key).is !== "struct") offer({path: [...path, key.name], key}, key.name, path, key.help);
        enter(key.name);
      }
    } else if (shape.is === "kind") {
      const chosen = kindOf(shape.key, value);
      if (shape.key.type === "kind") offerKinds(path, shape.key, chosen);
      if (chosen) enter(chosen.name);
    } else if (shape.is === "named") {
      if (isMapping(value)) [...value.keys()].forEach(enter);
    } else if (shape.is === "kinds" || shape.is === "items") {
      const count = isList(value) ? value.length : 0;
      offerKinds(path, shape.key);
      // A show's cues are too many to list by their keys.
      if (path.length > 1) for (let i = 0; i < (shape.is === "items" ? count || 1 : count); i++) enter(i);
    }
  };
  visit(root, keys.shapeAt(root));
  return found.filter(({cost}) => cost < Infinity).sort((a, b) => a.cost - b.cost);
}

/** The key path of what stands at a path through the text, which may leave steps out by short forms. */
export function keyPathOf(keys: SceneKeys, scene: Value | undefined, written: Path): Path {
  const mark = "\0";
  const members = (value: Value | undefined): [Step, Value][] =>
    isList(value) ? [...value.entries()] : isMapping(value) ? [...value] : [];
  const isMarked = (value: Value): boolean => value === mark || members(value).some(([, each]) => isMarked(each));
  const follow = (shape: Shape, value: Value | undefined): Path => {
    const found = members(keys.expand(shape, value)).find(([, each]) => isMarked(each));
    return found ? [found[0], ...follow(keys.below(shape, found[0]), found[1])] : [];
  };
  return follow(keys.root, withValue(scene, written, mark));
}
