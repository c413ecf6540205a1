// A field for anything that can be typed.

import {asTyped, isWords} from "../../../model/value_forms";
import {parseTyped} from "../../../model/yaml_source";
import {useDraft} from "./draft";
import type {EditorProps} from "./editor";

export function Expression({label, spec, value, onChange}: EditorProps) {
  const standsAsTyped = spec.type === "text" && typeof value === "string";
  const draft = useDraft(asTyped(value), (typed) => onChange(standsAsTyped ? typed : parseTyped(typed)), spec);
  return (
    // The box holds the same text unseen, and so grows with it.
    <span class={isWords(spec) ? "expression" : "expression code"} data-text={draft.props.value}>
      <textarea {...draft.props} rows={1} aria-label={label} placeholder="not set" />
      {draft.offers}
    </span>
  );
}
