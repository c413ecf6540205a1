// Incremental parsing. A long text is long for one list, its cues. The items of that list that an edit has not touched
// are cut out, the rest is parsed, and they are put back.

import {difference} from "./text_edit";
import type {Value} from "./value";
import type {Member, Source, SourceNode, Span} from "./yaml_source";

/** Items with an untouched neighbour on each side. The span, from the first's dash to the next neighbour's, is new. */
interface Run extends Span {
  items: Member[];
  /** Where the neighbour before them starts. */
  previous: number;
}

const FEWEST_ITEMS = 8;

const isBlockList = (node: SourceNode) => node.style === "block" && !node.members[0]?.key;
const ANCHOR_OR_ALIAS = /[\s[{,:][&*]\S/;

function shifted({from, to, key, node}: Member, by: number): Member {
  const members = node.members.map((member) => shifted(member, by));
  const moved = {from: from + by, to: to + by, node: {...node, from: node.from + by, to: node.to + by, members}};
  return key ? {...moved, key: {...key, from: key.from + by, to: key.to + by}} : moved;
}

/** `untouched` lies `by` further on in `text`. */
function runWithin(text: string, untouched: Member[], by: number): Run[] {
  const [previous, first, next, items] = [untouched[0], untouched[1], untouched.at(-1), untouched.slice(1, -1)];
  if (!previous || !first || !next || items.length < FEWEST_ITEMS) return [];
  if (ANCHOR_OR_ALIAS.test(text.slice(first.from + by, next.from + by))) return [];
  const moved = by ? items.map((item) => shifted(item, by)) : items;
  return [{from: first.from + by, to: next.from + by, previous: previous.from + by, items: moved}];
}

/** False if the edit has changed what the run's neighbours are. `source` is new, so it is changed in place. */
function putBack(source: Source, run: Run): boolean {
  const list = source.root?.members.find(({node}) => node.from < run.from && run.from < node.to)?.node;
  const at = list?.members.findIndex(({from}) => from === run.from) ?? -1;
  if (!source.root || !list || !isBlockList(list) || list.members[at - 1]?.from !== run.previous) return false;
  const spans = (node: SourceNode): Span[] => [
    node,
    ...node.members.flatMap((each) => [each, ...(each.key ? [each.key] : []), ...spans(each.node)]),
  ];
  const aliases = source.aliases.flatMap((alias) => (alias.target ? [alias, alias.target] : alias));
  for (const span of new Set([...spans(source.root), ...aliases]))
    for (const end of ["from", "to"] as const) if (span[end] >= run.from) span[end] += run.to - run.from;
  list.members = list.members.slice(0, at).concat(run.items, list.members.slice(at));
  // The map that holds the list shares this array.
  const values = list.value as Value[];
  for (const [i, member] of list.members.entries()) values[i] = member.node.value;
  return true;
}

/** What `parse` would make of the text, or `undefined` where `before` is of no help. */
export function reparse(before: Source, text: string, parse: (text: string) => Source): Source | undefined {
  const lists = before.root?.members.map(({node}) => node).filter(isBlockList) ?? [];
  const items = lists.sort((a, b) => b.members.length - a.members.length)[0]?.members ?? [];
  const edit = difference(before.text, text);
  const [earlier, later] = [items.filter(({to}) => to < edit.from), items.filter(({from}) => from > edit.to).slice(1)];
  const runs = [...runWithin(text, earlier, 0), ...runWithin(text, later, text.length - before.text.length)];
  if (!runs.length) return undefined;
  const source = parse(runs.reduceRight((rest, {from, to}) => rest.slice(0, from) + rest.slice(to), text));
  return runs.every((run) => putBack(source, run)) ? {...source, text} : undefined;
}
