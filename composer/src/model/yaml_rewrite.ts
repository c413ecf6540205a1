// Makes a YAML text mean another value by the least change to it, so that comments, order, anchors and layout stay.

import {applyEdits, type TextEdit} from "./text_edit";
import {asNumber, equal, isList, isMapping, type List, type Mapping, type Value} from "./value";
import {
  formatBlock,
  formatBlockEntry,
  formatBlockItem,
  formatFlowEntry,
  formatInline,
  wantsBlock,
  withDash,
} from "./yaml_format";
import {columnOf, lineEnd, lineStart, parseSource, type Member, type Source, type SourceNode} from "./yaml_source";

/** A member of the new value, and the written one that it takes over, if any. */
interface Wanted {
  key?: string;
  value: Value;
  member?: Member;
}

/** Pairs equal items where the lists differ only by insertions or only by removals, and otherwise items in turn. */
function matchItems(members: Member[], list: List): Wanted[] {
  const wanted: Wanted[] = [];
  let next = 0;
  for (const [i, value] of list.entries()) {
    const spare = members.length - next - (list.length - i);
    const ahead = members.slice(next, next + Math.max(spare, 0) + 1).findIndex((old) => equal(old.node.value, value));
    if (ahead >= 0) next += ahead;
    const comesLater = () => list.slice(i + 1, i + 1 - spare).some((each) => equal(each, members[next]?.node.value));
    wanted.push({value, member: ahead < 0 && spare < 0 && comesLater() ? undefined : members[next++]});
  }
  return wanted;
}

/** `undefined` if the entries have changed their order. What `<<` brings is written out only once it differs. */
function matchEntries(node: SourceNode, before: Mapping, after: Mapping): Wanted[] | undefined {
  const written = new Map(node.members.map((member) => [member.key?.text, member]));
  const wanted: Wanted[] = [...after]
    .map(([key, value]) => ({key, value, member: written.get(key)}))
    .filter(({key, value, member}) => member !== undefined || !equal(before.get(key), value));
  const merge = written.get("<<");
  if (merge) {
    const later = wanted.findIndex(({member}) => !member || member.from > merge.from);
    wanted.splice(later < 0 ? wanted.length : later, 0, {key: "<<", value: merge.node.value, member: merge});
  }
  const starts = wanted.flatMap(({member}) => (member ? [member.from] : []));
  return starts.every((from, i) => from > (starts[i - 1] ?? -1)) ? wanted : undefined;
}

/** The keys of a curve are places, so a stop with another key is still the same stop. */
function matchStops({members}: SourceNode, after: Mapping): Wanted[] | undefined {
  const keys = [...after.keys(), ...members.map(({key}) => key?.text)];
  if (members.length !== after.size || keys.some((key) => asNumber(key) === undefined)) return undefined;
  return [...after].map(([key, value], i) => ({key, value, member: members[i]}));
}

class Rewriter {
  readonly edits: TextEdit[] = [];
  private readonly text: string;

  constructor(private readonly source: Source) {
    this.text = source.text;
  }

  private replace(from: number, to: number, insert: string) {
    this.edits.push({from, to, insert});
  }

  private linesAfter(at: number, lines: string[]) {
    const end = lineEnd(this.text, at);
    this.replace(end, end, lines.map((line) => this.source.newline + line).join(""));
  }

  node(node: SourceNode, value: Value, member: Member | undefined, inFlow: boolean) {
    if (equal(node.value, value)) return;
    const wanted = node.style === "alias" ? undefined : this.match(node, value);
    const kept = wanted?.filter((each) => each.member) ?? [];
    const sameMembers = kept.length === node.members.length && kept.length === wanted?.length;
    if (wanted && kept.length && (node.style !== "pair" || sameMembers)) this.members(node, wanted);
    else if (node.style === "block") this.wholeBlock(node, value, member);
    else this.wholeInline(node, value, member, inFlow);
  }

  private match(node: SourceNode, value: Value): Wanted[] | undefined {
    if (isList(node.value) && isList(value)) return matchItems(node.members, value);
    if (!isMapping(node.value) || !isMapping(value)) return undefined;
    return matchStops(node, value) ?? matchEntries(node, node.value, value);
  }

  private members(node: SourceNode, wanted: Wanted[]) {
    const inFlow = node.style !== "block";
    const kept = new Set(wanted.flatMap(({member}) => member ?? []));
    const [first] = kept;
    if (!first) return;
    const indent = columnOf(this.text, node.from);
    const separator = inFlow ? ", " : this.source.newline + " ".repeat(indent);
    let previous: Member | undefined;
    for (const {key, value, member} of wanted) {
      if (member) {
        if (member.key && key !== undefined && key !== member.key.text)
          this.replace(member.key.from, member.key.to, key);
        this.node(member.node, value, member, inFlow);
        previous = member;
      } else if (inFlow) {
        const added = key === undefined ? formatInline(value, true) : formatFlowEntry(key, value);
        if (previous) this.replace(previous.to, previous.to, separator + added);
        else this.replace(first.from, first.from, added + separator);
      } else {
        const lines = key === undefined ? formatBlockItem(value, indent) : formatBlockEntry(key, value, indent);
        if (previous) this.linesAfter(previous.to, lines);
        else this.replace(first.from, first.from, lines.join(this.source.newline).slice(indent) + separator);
      }
    }
    const last = previous ?? first;
    for (const [i, member] of node.members.entries()) {
      if (kept.has(member)) continue;
      const start = lineStart(this.text, member.from);
      const startsLine = !this.text.slice(start, member.from).trim();
      const [before, next] = [node.members[i - 1], node.members[i + 1]];
      if (inFlow && before && member.from > last.from) this.replace(before.to, member.to, "");
      else if (!inFlow && member.from > first.from) this.removeLines(member);
      else if (!inFlow && startsLine && !this.text.slice(lineStart(this.text, node.from), node.from).trim())
        this.replace(start, this.text.indexOf("\n", member.to) + 1, "");
      else if (next) this.replace(member.from, next.from, "");
    }
  }

  /** With the line break before them, since the last line may have none after it. */
  private removeLines({from, to}: {from: number; to: number}) {
    const start = lineStart(this.text, from);
    this.replace(start - (this.text[start - 2] === "\r" ? 2 : 1), lineEnd(this.text, to), "");
  }

  private wholeBlock(node: SourceNode, value: Value, member: Member | undefined) {
    const indent = columnOf(this.text, node.from);
    const {newline} = this.source;
    if (member?.key && !wantsBlock(value, columnOf(this.text, member.from))) {
      const head = /^\s*:([ \t]+&\S+)?/.exec(this.text.slice(member.key.to, node.from))?.[0] ?? "";
      this.replace(member.key.to + head.length, member.key.to + head.length, ` ${formatInline(value)}`);
      this.removeLines(node);
      return;
    }
    // A list may stand as far left as its key, and a map may not.
    const inner = Math.max(indent, member?.key ? columnOf(this.text, member.from) + 2 : 0);
    let lines =
      wantsBlock(value, 0) || member?.key ? formatBlock(value, inner) : [" ".repeat(inner) + formatInline(value)];
    if (isList(value) && equal(value[0], node.value)) {
      const written = (" ".repeat(indent) + this.text.slice(node.from, lineEnd(this.text, node.to))).split(newline);
      const moved = written.map((line) => line && `  ${line}`);
      lines = [...withDash(moved, indent), ...formatBlock(value.slice(1), indent)];
    }
    this.replace(node.from, lineEnd(this.text, node.to), lines.join(newline).slice(indent));
  }

  private wholeInline(node: SourceNode, value: Value, member: Member | undefined, inFlow: boolean) {
    const missing = node.from === node.to;
    if (!member) {
      const lead = missing && lineStart(this.text, node.from) < node.from ? this.source.newline : "";
      const lines = wantsBlock(value, 0) ? formatBlock(value, 0) : [formatInline(value)];
      this.replace(node.from, node.to, lead + lines.join(this.source.newline) + (missing ? this.source.newline : ""));
      return;
    }
    const indent = columnOf(this.text, member.from);
    const empty =
      node.style !== "alias" && !node.anchor && (missing || (node.style === "flow" && !node.members.length));
    if (empty && !inFlow && member.key && wantsBlock(value, indent)) {
      this.replace(member.key.to, node.to, ":");
      this.linesAfter(node.to, formatBlock(value, indent + 2));
      return;
    }
    const anchor = missing && node.anchor ? /^\s*&\S+/.exec(this.text.slice(node.from))?.[0].length : undefined;
    const lead = !missing ? "" : member.key?.to === node.from ? ": " : " ";
    this.replace(node.from + (anchor ?? 0), node.to + (anchor ?? 0), lead + formatInline(value, inFlow));
  }
}

/** Applies edits. An alias that loses its anchor by them is written out, so that it keeps its meaning. */
export function applyKeepingAliases(source: Source, edits: TextEdit[]): string {
  const text = applyEdits(source.text, edits);
  if (!source.aliases.length) return text;
  const meanings = new Map(source.aliases.map(({target}) => [target?.anchor, target?.value ?? ""]));
  const orphans = parseSource(text).aliases.filter(({target}) => !target);
  const spelt = (from: number, to: number) => formatInline(meanings.get(text.slice(from + 1, to)) ?? "", true);
  return applyEdits(
    text,
    orphans.map(({from, to}) => ({from, to, insert: spelt(from, to)})),
  );
}

/** The text, changed to mean `value`. A change inside an anchor reaches its aliases, as it would if it were typed. */
export function rewrite(source: Source, value: Value): string {
  if (!source.root) return source.text;
  const rewriter = new Rewriter(source);
  rewriter.node(source.root, value, undefined, false);
  return applyKeepingAliases(source, rewriter.edits);
}
