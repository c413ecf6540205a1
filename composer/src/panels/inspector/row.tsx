// One key: its name, the editor for its value, and what else can be done to it.

import {useSignal} from "@preact/signals";
import {Component} from "preact";
import {CLIP_TIMED} from "../../model/keyframes";
import {equal, isList, samePath, type Path, type Value} from "../../model/value";
import {
  asTyped,
  convert,
  formOf,
  formsFor,
  isSpatial,
  isWords,
  neutral,
  type Form,
  type Spec,
} from "../../model/value_forms";
import {frame} from "../../state/playback";
import {problem} from "../../state/status";
import {Icon} from "../../widgets/icon";
import {MenuButton, type MenuItem} from "../../widgets/menu";
import {Expression} from "./editors/expression";
import {ValueEditor} from "./editors/value";
import {hinting} from "./hint";
import {clockOf, KeyframeButton, timeAt} from "./keyframes";
import {faultyPath, isColor, isOwn, presetOf, read, startsWith, write} from "./store";

const FORM_NAMES: Record<Form, string> = {
  constant: "Constant",
  range: "Random range",
  pick: "Random pick",
  over_life: "Curve over life",
  over_time: "Keyframes",
  curve: "Curve over anything",
  expression: "Expression",
};

/** The scene's error, if it lies at this key or, with `within`, anywhere in its value. */
export function Fault({path, within}: {path: Path; within?: boolean}) {
  const faulty = faultyPath.value;
  const isHere = faulty.length > 0 && (within ? startsWith(faulty, path) : samePath(faulty, path));
  return isHere ? (
    <p class="fault" role="alert">
      {problem.value?.cause}
    </p>
  ) : null;
}

interface RowProps {
  path: Path;
  spec: Spec;
  /** `undefined` while the key is at its default. */
  value: Value | undefined;
  isOwn: boolean;
  /** Names its controls. */
  label: string;
  /** Its help is shown, and not only while it is pointed at. */
  explained?: boolean;
  /** It has no key table, so there is no default to return to. */
  isFree?: boolean;
}

function RowBody({path, spec, value: given, isOwn: own, label, explained, isFree}: RowProps) {
  const preset = presetOf(spec);
  const value = given === undefined || given === "" ? (preset ?? "") : given;
  const isTyped = useSignal(false);
  const onChange = (to: Value, gesture?: object) =>
    write(path, to === "" && spec.type !== "text" ? undefined : to, gesture);
  const editor = {label, spec, value, onChange};
  const forms = formsFor(spec);
  const form = isTyped.value ? "expression" : value === "" ? "constant" : formOf(spec, value, isColor);

  const turnInto = (to: Form) => {
    isTyped.value = to === "expression";
    const time = String(timeAt(clockOf(spec, ""), frame.value));
    const isSame = value !== "" && to === formOf(spec, value, isColor);
    if (!isSame && !isTyped.value)
      onChange(convert(spec, value === "" ? neutral(spec) : value, to, {isColor, preset, time}));
  };
  const items = (): MenuItem[] => {
    const formItems = (isWords(spec) ? [] : forms).map((each) => {
      const name = spec.type === "color" ? FORM_NAMES[each].replace("Curve", "Gradient") : FORM_NAMES[each];
      return {label: name, checked: each === form, run: () => turnInto(each)};
    });
    const splits = isSpatial(spec) && spec.type !== "vector" && typeof value === "string" && value !== "";
    const split = () => onChange(Array<Value>(spec.type === "pair" ? 2 : 3).fill(value));
    const reset = () => {
      isTyped.value = false;
      write(path, undefined);
    };
    return [
      ...formItems,
      ...(splits ? [{label: "One for each axis", run: split}] : []),
      {
        label: isFree && own ? "Remove" : "Reset to default",
        detail: preset && asTyped(preset),
        apart: true,
        run: reset,
      },
    ];
  };

  const isWide = ["over_life", "over_time", "curve"].includes(form) && spec.type !== "raw";
  const takesKeyframes =
    forms.includes("over_time") &&
    !/^(burst_)?at$/.test(spec.name) &&
    !(isList(value) && form === "expression") &&
    (!isWide || form === "over_time");
  return (
    <div class={`key${isWide ? " wide" : ""}${own ? "" : " default"}`} {...hinting(spec)}>
      <span class="name clipped" title={spec.help || spec.name}>
        {spec.name}
      </span>
      <div class="editor">{isTyped.value ? <Expression {...editor} /> : <ValueEditor {...editor} />}</div>
      {takesKeyframes && <KeyframeButton {...editor} />}
      <MenuButton class="plain options" label={`Options of ${label}`} items={items}>
        <Icon name="more" />
      </MenuButton>
      {explained && spec.help && <p class="help">{spec.help}</p>}
      <Fault path={path} within />
    </div>
  );
}

/** Each edit parses the text anew, so values are compared by content: a drag then redraws its own row alone. */
class StableRow extends Component<RowProps> {
  override shouldComponentUpdate({value, ...rest}: RowProps) {
    const {value: before, ...restBefore} = this.props;
    return !equal(value, before) || JSON.stringify(rest) !== JSON.stringify(restBefore);
  }

  render() {
    return <RowBody {...this.props} />;
  }
}

export function Row(props: Omit<RowProps, "value" | "isOwn">) {
  const spec = {...props.spec, isClipTimed: CLIP_TIMED.includes(String(props.path[0]))};
  return <StableRow {...props} spec={spec} value={read(props.path)} isOwn={isOwn(props.path)} />;
}
