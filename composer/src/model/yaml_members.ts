// Renaming, moving and copying members as text, so that their comments and layout go with them.

import {applyEdits} from "./text_edit";
import type {Path} from "./value";
import {formatScalar} from "./yaml_format";
import {applyKeepingAliases} from "./yaml_rewrite";
import {columnOf, lineEnd, lineStart, membersAlong} from "./yaml_source";
import type {Member, Source, SourceNode, Span} from "./yaml_source";

/** `undefined` unless the member is written out at that path. Each edit then leaves the text as it is. */
function locate(source: Source, path: Path): {parent: SourceNode; member: Member} | undefined {
  const along = membersAlong(source, path);
  const [parent, member] = [along.at(-2)?.node ?? source.root, along.at(-1)];
  return parent && member && along.length === path.length ? {parent, member} : undefined;
}

/** In a block, from the first of the comment lines right above it to the end of its last line. */
function extent({text}: Source, parent: SourceNode, member: Member): Span {
  if (parent.style !== "block") return member;
  const indent = text.slice(lineStart(text, member.from), member.from);
  let from = member.from;
  while (!indent.trim() && lineStart(text, from) > lineStart(text, 0)) {
    const above = lineStart(text, lineStart(text, from) - 1);
    if (!text.startsWith(`${indent}#`, above)) break;
    from = above + indent.length;
  }
  return {from, to: lineEnd(text, member.to)};
}

export function renameMember(source: Source, path: Path, name: string): string {
  const found = locate(source, path);
  if (!found?.member.key) return source.text;
  return applyEdits(source.text, [{...found.member.key, insert: formatScalar(name, found.parent.style !== "block")}]);
}

/** `index` is its place among its siblings afterwards. */
export function moveMember(source: Source, path: Path, index: number): string {
  const found = locate(source, path);
  if (!found) return source.text;
  const spans = found.parent.members.map((member) => extent(source, found.parent, member));
  const texts = spans.map(({from, to}) => source.text.slice(from, to));
  texts.splice(index, 0, ...texts.splice(found.parent.members.indexOf(found.member), 1));
  return applyKeepingAliases(
    source,
    spans.map(({from, to}, i) => ({from, to, insert: texts[i] ?? ""})),
  );
}

const anchorsIn = (node: SourceNode): string[] => [
  ...(node.anchor ? [node.anchor] : []),
  ...node.members.flatMap((member) => anchorsIn(member.node)),
];

/** The copy follows it, without its anchors. An entry of a map needs a `name`. */
export function duplicateMember(source: Source, path: Path, name?: string): string {
  const found = locate(source, path);
  if (!found || found.parent.style === "pair") return source.text;
  const {parent, member} = found;
  const inFlow = parent.style === "flow";
  const {to} = extent(source, parent, member);
  const anchors = anchorsIn(member.node);
  const body = source.text
    .slice(member.key?.to ?? member.from, to)
    .replace(/ ?&([^\s,[\]{}]+)/g, (whole, anchor: string) => (anchors.includes(anchor) ? "" : whole));
  const indent = " ".repeat(columnOf(source.text, member.from));
  const key = member.key ? formatScalar(name ?? member.key.text, inFlow) : "";
  return applyEdits(source.text, [{from: to, to, insert: (inFlow ? ", " : source.newline + indent) + key + body}]);
}
