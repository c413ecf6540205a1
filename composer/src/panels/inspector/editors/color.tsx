import {useRef} from "preact/hooks";
import {colorOf} from "../store";
import type {EditorProps} from "./editor";
import {Expression} from "./expression";

/** The browser's picker. All that is tried in it is one step to undo. */
export function Swatch({label, value, onChange}: EditorProps) {
  const gesture = useRef({});
  return (
    <input
      type="color"
      aria-label={`Pick ${label}`}
      value={colorOf(value) ?? "#000000"}
      onInput={(event) => onChange(event.currentTarget.value, gesture.current)}
      onChange={() => (gesture.current = {})}
    />
  );
}

export function Color(props: EditorProps) {
  return (
    <span class="across">
      <Swatch {...props} />
      <Expression {...props} />
    </span>
  );
}
