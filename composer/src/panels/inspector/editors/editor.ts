import type {Value} from "../../../model/value";
import type {Spec} from "../../../model/value_forms";

export interface EditorProps {
  /** Names its controls for a screen reader. */
  label: string;
  spec: Spec;
  value: Value;
  /** Changes with one `gesture` are undone as one. */
  onChange: (value: Value, gesture?: object) => void;
}

/** An editor that holds values is given the component that edits any, since that in turn holds it. */
export interface NestingProps extends EditorProps {
  Part: (props: EditorProps) => preact.JSX.Element;
}
