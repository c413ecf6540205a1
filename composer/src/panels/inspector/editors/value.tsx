// Chooses the editor for a value, by its key's type and by how it is written.

import {isIndirect} from "../../../model/scene_keys";
import {asNumber, isList} from "../../../model/value";
import {formOf, isWords, leadingNumber} from "../../../model/value_forms";
import {isColor} from "../store";
import {Color} from "./color";
import {Curve} from "./curve";
import type {EditorProps} from "./editor";
import {Expression} from "./expression";
import {Pick, RangeEditor, Vector} from "./lists";
import {Slider} from "./slider";
import {Choice, Name, namesSomething} from "./words";

/** Of what may follow a slider's number, as in `5500 * amount`. More would be cut off. */
const LONGEST_REST = 16;

function Flag({label, value, onChange}: EditorProps) {
  const isOn = typeof value === "string" && /^(true|yes|on)$/i.test(value);
  return (
    <span class="across">
      <input type="checkbox" aria-label={label} checked={isOn} onChange={() => onChange(String(!isOn))} />
    </span>
  );
}

export function ValueEditor(props: EditorProps) {
  const {spec, value} = props;
  const word = typeof value === "string" ? value.toLowerCase() : undefined;
  if (isIndirect(value)) return <Expression {...props} />;
  if (spec.type === "choice" && (word === "" || spec.choices?.includes(word ?? ""))) return <Choice {...props} />;
  if (namesSomething(spec)) return <Name {...props} />;
  if (isWords(spec)) return <Expression {...props} />;
  if (spec.type === "flag")
    return /^(true|false|yes|no|on|off|)$/.test(word ?? "?") ? <Flag {...props} /> : <Expression {...props} />;

  const nesting = {...props, Part: ValueEditor};
  const form = value === "" ? "constant" : formOf(spec, value, isColor);
  if (form === "range") return <RangeEditor {...nesting} />;
  if (form === "pick") return <Pick {...nesting} />;
  if (form !== "constant" && form !== "expression") return <Curve {...nesting} />;
  if (spec.type === "color") {
    if (form === "constant") return <Color {...props} />;
    return isList(value) && value.some((each) => asNumber(each) === undefined && isColor(each)) ? (
      <Pick {...nesting} />
    ) : (
      <Expression {...props} />
    );
  }
  if (form === "constant" && (isList(value) || (value === "" && spec.type === "vector")))
    return <Vector {...nesting} />;
  const slides = form === "constant" || (leadingNumber(value)?.rest.length ?? Infinity) <= LONGEST_REST;
  return slides ? <Slider {...props} /> : <Expression {...props} />;
}
