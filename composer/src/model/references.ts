// The keys whose text names a member of a section, as `spawn` names an emitter.

import type {SceneKeys, Shape} from "./scene_keys";
import {applyEdits} from "./text_edit";
import {type Path} from "./value";
import {formatScalar} from "./yaml_format";
import type {Source, SourceNode} from "./yaml_source";

/** An item of a list of names, or a branch of a `case`, refers as the key that holds it does. */
function sectionNamedAt(keys: SceneKeys, path: Path): string | undefined {
  let shape: Shape | undefined = keys.shapeAtWritten(path);
  if (shape.is === "unknown") return path.at(-1) === "case" ? undefined : sectionNamedAt(keys, path.slice(0, -1));
  while (shape && !shape.key?.refers) shape = keys.implied(shape);
  return shape?.key?.refers;
}

function references(keys: SceneKeys, source: Source, section: string, name: string): SourceNode[] {
  const within = (node: SourceNode, path: Path): SourceNode[] => {
    if (node.style === "scalar") return node.value === name && sectionNamedAt(keys, path) === section ? [node] : [];
    return node.members.flatMap(({key, node}, i) =>
      within(node, key?.text === "<<" ? path : [...path, key?.text ?? i]),
    );
  };
  return source.root ? within(source.root, []) : [];
}

export function renameReferences(keys: SceneKeys, source: Source, section: string, name: string, to: string): string {
  const insert = formatScalar(to, true);
  return applyEdits(
    source.text,
    references(keys, source, section, name).map(({from, to}) => ({from, to, insert})),
  );
}
