// Random edits to every built-in scene. What a text means is asked of the YAML library's own reader.

import assert from "node:assert/strict";
import {readdirSync, readFileSync} from "node:fs";
import {test} from "node:test";
import {parse} from "yaml";
import {difference} from "../src/model/text_edit";
import {isList, isMapping, mapping, valueAt, withValue, type Path, type Value} from "../src/model/value";
import {duplicateMember, moveMember, renameMember} from "../src/model/yaml_members";
import {rewrite} from "../src/model/yaml_rewrite";
import {lineEnd, lineStart, parseSource, type Member, type Source, type SourceNode} from "../src/model/yaml_source";
import {randomBelow} from "./random";

const EDITS_A_SCENE = 20;
const SAMPLES: Value[] = [
  "0.25",
  "-1..2",
  "#f80",
  "t > 1 ? 2 : 3",
  "max(t, 1)",
  '5" Red Peony',
  "it's # \\ two\nlines",
  ["0", "mix(1, 2, age)", "3"],
  [],
  mapping({over_life: ["white", "#08f"], ease: "smooth"}),
  Array.from({length: 9}, (_, i) => mapping({at: String(i), shell: "Gold Willow"})),
];

const meaning = (text: string): unknown => parse(text, {schema: "failsafe", merge: true, mapAsMap: true});
const comments = (text: string) => text.match(/(?<=^| )# [^\\].*\S/gm) ?? [];

interface Place {
  path: Path;
  member: Member;
  parent: SourceNode;
  /** It lies in an anchor, so a change to it shows elsewhere too. */
  shared: boolean;
}

const holdsAnchor = (node: SourceNode): boolean => !!node.anchor || node.members.some((m) => holdsAnchor(m.node));

function places(parent: SourceNode, above: Path = [], shared = false): Place[] {
  return parent.members.flatMap((member, i) => {
    if (member.key?.text === "<<") return [];
    const path = [...above, member.key?.text ?? i];
    return [{path, member, parent, shared}, ...places(member.node, path, shared || !!member.node.anchor)];
  });
}

/** No line changes but those of `span`, and no comment outside it is lost. */
function assertLocal({text}: Source, after: string, span: {from: number; to: number}) {
  const [head, tail] = [text.slice(0, lineStart(text, span.from)), text.slice(lineEnd(text, span.to))];
  assert.ok(
    after.startsWith(head.trimEnd()) && after.endsWith(tail.trimStart()),
    JSON.stringify(difference(text, after)),
  );
}

function edit(source: Source, root: SourceNode, random: (count: number) => number, name: string): string {
  const all = places(root);
  const place = all[random(all.length)];
  const sample = SAMPLES[random(SAMPLES.length)] ?? "";
  assert.ok(place);
  const {path, member, parent, shared} = place;
  const above = path.slice(0, -1);
  const siblings = valueAt(root.value, above);
  const index = parent.members.indexOf(member);
  const alone = !shared && !holdsAnchor(member.node);
  const merges = parent.members.some((each) => each.key?.text === "<<");
  const entries = isMapping(siblings) ? [...siblings] : [];
  const spliced = (at: number, removed: number, key: string, value: Value): Value => {
    if (isList(siblings)) return [...siblings.slice(0, at), value, ...siblings.slice(at + removed)];
    return new Map([...entries.slice(0, at), [key, value], ...entries.slice(at + removed)]);
  };
  const expect = (after: string, at: Path, value: Value | undefined) => {
    const expected = withValue(root.value, at, value);
    if (alone) assert.deepEqual(meaning(after), expected, `${path.join(".")}\n${after}`);
    else assert.doesNotThrow(() => meaning(after), after);
    return after;
  };
  const rewritten = (at: Path, value: Value | undefined, span: {from: number; to: number}) => {
    const after = expect(rewrite(source, withValue(root.value, at, value) ?? ""), at, value);
    if (alone) assertLocal(source, after, span);
    return after;
  };
  const keepsComments = (after: string) => {
    for (const comment of comments(source.text)) assert.ok(after.includes(comment), comment);
    return after;
  };
  const action = random(6);
  if (action === 1 && !merges && parent.members.length > 1)
    return rewritten(path, undefined, {from: member.from, to: parent.members[index + 1]?.from ?? member.to});
  if (action === 2 && !merges)
    return keepsComments(rewritten(above, spliced(index + random(2), 0, name, sample), parent));
  if (action === 3 && member.key && !merges)
    return keepsComments(expect(renameMember(source, path, name), above, spliced(index, 1, name, member.node.value)));
  if (action === 4 && parent.style !== "pair" && !merges)
    return keepsComments(
      expect(duplicateMember(source, path, name), above, spliced(index + 1, 0, name, member.node.value)),
    );
  if (action === 5 && !shared) {
    const to = random(parent.members.length);
    const moved = isList(siblings) ? [...siblings] : undefined;
    moved?.splice(to, 0, ...moved.splice(index, 1));
    return keepsComments(expect(moveMember(source, path, to), above, moved ?? siblings));
  }
  return member.node.anchor ? source.text : rewritten(path, sample, member);
}

const scenes = ["../scenes", "../scenes/shells", "../scenes/examples"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".yaml") ? `${folder}/${name}` : [])),
);

void test("random edits mean what was asked, and leave the rest of the text alone", () => {
  assert.ok(scenes.length > 100);
  for (const [seed, path] of scenes.entries()) {
    const random = randomBelow(seed + Number(process.env.SEED ?? 0));
    let text = readFileSync(path, "utf8");
    if (seed % 3 === 1) text = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    if (seed % 3 === 2) text = text.trimEnd();
    for (let i = 0; i < EDITS_A_SCENE; i++) {
      const source = parseSource(text);
      assert.ok(source.root, `${path}\n${text}`);
      assert.equal(rewrite(source, source.root.value), text);
      text = edit(source, source.root, random, `added_${i}`);
      if (seed % 3 === 1) assert.doesNotMatch(text, /[^\r]\n|\r[^\n]/);
    }
  }
});
