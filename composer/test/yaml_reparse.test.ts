import assert from "node:assert/strict";
import {test} from "node:test";
import {reparse} from "../src/model/yaml_reparse";
import {parseWhole} from "../src/model/yaml_source";
import {randomBelow} from "./random";

const ITEMS = [
  '- {at: 1, shell: 4" Red}',
  "- at: 2\n  position: [1, 2 * t]  # two",
  "# note\n- fire",
  "-",
  "- |\n  a\n",
];
const TYPED = ["", "", "7", " ", "\n", "- ", "\n- x", "\n  - y", "#", '"', "[", "{", ": ", "|", "&a ", "*a", "\nk:\n"];

void test("after any edit, parsing in part gives what parsing the whole does", () => {
  const below = randomBelow(1);
  const pick = (from: string[]) => from[below(from.length)] ?? "";
  let quick = 0;
  for (let round = 0; round < 600; round++) {
    const list = Array.from({length: 30}, () => pick(ITEMS)).join("\n");
    const indented = round % 2 ? list : list.replace(/^(?=.)/gm, "  ");
    const scene = `size: &a 720p\ncues:\n${indented}\npost: {bloom: *a}\n`;
    const before = round % 3 ? scene : scene.replaceAll("\n", "\r\n");
    const from = below(before.length);
    const text = before.slice(0, from) + pick(TYPED) + before.slice(from + below(3) ** 4);
    const source = reparse(parseWhole(before), text, parseWhole);
    if (!source) continue;
    assert.deepEqual(source, parseWhole(text), text);
    quick++;
  }
  assert.ok(quick > 200, `only ${quick} were parsed in part`);
});
