// A YAML text with the place and the meaning of each of its nodes.

import * as yaml from "yaml";
import {isList, isMapping, spelling, type Path, type Value} from "./value";
import {reparse} from "./yaml_reparse";

export interface Span {
  from: number;
  to: number;
}

/** Its span leaves out its anchor, and any comment after it. That of a missing value is empty. */
export interface SourceNode extends Span {
  /** With aliases and merges resolved. */
  value: Value;
  /** A `pair` is a map with no braces, as in `[gravity, drag: 2]`. */
  style: "scalar" | "alias" | "block" | "flow" | "pair";
  anchor?: string;
  members: Member[];
}

/** An item of a list or an entry of a map, from its dash or its key. */
export interface Member extends Span {
  key?: Span & {text: string};
  node: SourceNode;
}

export interface Source {
  text: string;
  /** `undefined` if the text is not YAML. */
  root: SourceNode | undefined;
  newline: string;
  aliases: (Span & {target: SourceNode | undefined})[];
}

/** The first line starts after any byte order mark. */
export const lineStart = (text: string, at: number) =>
  (at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0) || Number(text.startsWith("\uFEFF"));

export function lineEnd(text: string, at: number): number {
  const found = /\r?\n|$/g;
  found.lastIndex = at;
  return found.exec(text)?.index ?? text.length;
}

export const columnOf = (text: string, at: number) => at - lineStart(text, at);

/** Own keys win over those that `<<` brings, and earlier maps over later ones. */
function merged(members: Member[]): Value {
  const map = new Map<string, Value>();
  for (const {key, node} of members) if (key && key.text !== "<<") map.set(key.text, node.value);
  for (const {node} of members.filter((member) => member.key?.text === "<<"))
    for (const other of (isList(node.value) ? node.value : [node.value]).filter(isMapping))
      for (const [key, value] of other) if (spelling(map, key) === undefined) map.set(key, value);
  return map;
}

class Reader {
  readonly aliases: Source["aliases"] = [];
  private readonly anchors = new Map<string, SourceNode>();

  constructor(private readonly text: string) {}

  /** `after` is where a missing value would go. */
  node(node: yaml.ParsedNode | null, after: number): SourceNode {
    if (yaml.isAlias(node)) {
      const alias = {from: node.range[0], to: node.range[1], target: this.anchors.get(node.source)};
      this.aliases.push(alias);
      return {from: alias.from, to: alias.to, value: alias.target?.value ?? "", style: "alias", members: []};
    }
    const read = yaml.isCollection(node) ? this.collection(node) : this.scalar(node, after);
    if (node?.anchor) this.anchors.set((read.anchor = node.anchor), read);
    return read;
  }

  private scalar(node: yaml.Scalar.Parsed | null, after: number): SourceNode {
    const [from, end] = node && node.range[1] > node.range[0] ? node.range : [after, after];
    const to = from + this.text.slice(from, end).trimEnd().length;
    return {from, to, value: node?.source ?? "", style: "scalar", members: []};
  }

  private collection(node: yaml.YAMLMap.Parsed | yaml.YAMLSeq.Parsed): SourceNode {
    const members = yaml.isMap(node) ? node.items.map((pair) => this.entry(pair)) : this.items(node);
    const value = yaml.isMap(node) ? merged(members) : members.map((member) => member.node.value);
    const bracketed = node.srcToken?.type === "flow-collection";
    const [from, to] = bracketed ? node.range : [members[0]?.from ?? 0, members.at(-1)?.to ?? 0];
    return {from, to, value, style: bracketed ? "flow" : node.flow ? "pair" : "block", members};
  }

  private entry(pair: yaml.Pair<yaml.ParsedNode, yaml.ParsedNode | null>): Member {
    const {from, to, value} = this.node(pair.key, pair.key.range[0]);
    const colon = pair.srcToken?.sep?.find((token) => token.type === "map-value-ind");
    const node = this.node(pair.value, colon ? colon.offset + 1 : to);
    return {from, to: node.to, key: {from, to, text: typeof value === "string" ? value : ""}, node};
  }

  private items(list: yaml.YAMLSeq.Parsed): Member[] {
    const tokens: {start: yaml.CST.SourceToken[]}[] = list.srcToken?.items ?? [];
    return list.items.map((item, i) => {
      const lead = tokens[i]?.start.find((token) => ["seq-item-ind", "anchor", "tag"].includes(token.type));
      const node = this.node(item, lead ? lead.offset + lead.source.length : item.range[0]);
      return {from: lead?.offset ?? node.from, to: node.to, node};
    });
  }
}

export function parseWhole(text: string): Source {
  const document = yaml.parseDocument(text, {schema: "failsafe", keepSourceTokens: true, uniqueKeys: false});
  const reader = new Reader(text);
  const root = document.errors.length ? undefined : reader.node(document.contents, text.length);
  return {text, root, newline: text.includes("\r\n") ? "\r\n" : "\n", aliases: reader.aliases};
}

/** From this many characters on, parsing them all takes longer than a frame. */
const LONG = 20_000;
let lastLong: Source | undefined;

export function parseSource(text: string): Source {
  if (text.length < LONG) return parseWhole(text);
  if (text === lastLong?.text) return lastLong;
  const source = (lastLong && reparse(lastLong, text, parseWhole)) ?? parseWhole(text);
  if (source.root) lastLong = source;
  return source;
}

/** What a user typed into a field: YAML if it is in brackets or quotes, and otherwise text as it stands. */
export function parseTyped(typed: string): Value {
  const text = typed.trim();
  return (/^[[{"']/.test(text) ? parseSource(text).root?.value : undefined) ?? text;
}

export function findMember(node: SourceNode, step: Path[number]): Member | undefined {
  if (typeof step === "number") return isList(node.value) ? node.members[step] : undefined;
  const key = isMapping(node.value) ? spelling(node.value, step) : undefined;
  return key === undefined ? undefined : node.members.find((member) => member.key?.text === key);
}

/** The members along a path, for as far as they are written out. */
export function membersAlong(source: Source, path: Path): Member[] {
  const found: Member[] = [];
  for (const step of path) {
    const parent = found.at(-1)?.node ?? source.root;
    const member = parent && findMember(parent, step);
    if (!member) break;
    found.push(member);
  }
  return found;
}

/** The path of the innermost member that holds an offset. */
export function pathAtOffset(source: Source, offset: number): Path {
  const within = (node: SourceNode | undefined): Path => {
    const index = node?.members.findIndex((member) => member.from <= offset && offset <= member.to) ?? -1;
    const member = node?.members[index];
    return member ? [member.key?.text ?? index, ...within(member.node)] : [];
  };
  return within(source.root);
}
