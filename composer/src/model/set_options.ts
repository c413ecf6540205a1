// `--set` options, as key paths and values. A cue sheet has no other place for its params.

import {child, type Path, type Value} from "./value";
import {formatInline} from "./yaml_format";
import {parseTyped} from "./yaml_source";

/** A name alone is a param if the scene has one. */
export function readSet(option: string, scene: Value | undefined): [Path, Value] {
  const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(option) ?? [];
  const steps = name.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  return [child(child(scene, "params"), name) === undefined ? steps : ["params", name], parseTyped(value)];
}

export function writeSet(name: string, value: Value): string {
  const standsAsTyped = typeof value === "string" && !/^[[{"']/.test(value);
  return `${name}=${standsAsTyped ? value : formatInline(value)}`;
}
