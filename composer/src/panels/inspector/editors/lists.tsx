// Values that hold a few others side by side: vectors, ranges and choices.

import {asNumber, child, isList, withChild, type List, type Value} from "../../../model/value";
import {asTyped, rangeEnds} from "../../../model/value_forms";
import {IconButton} from "../../../widgets/icon";
import type {NestingProps} from "./editor";
import {Slider} from "./slider";

export function Vector({label, spec, value, onChange, Part}: NestingProps) {
  const written = isList(value) ? value : [];
  const isPair = spec.type === "pair";
  const parts = isPair || written.length > 2 ? written : [0, 1, 2].map((i) => written[i] ?? (value === "" ? "" : "0"));
  const set = (i: number) => (part: Value, gesture?: object) => {
    const kept = i < written.length ? written : parts.map((each) => (each === "" ? "0" : each));
    onChange(withChild(kept, i, part === "" ? "0" : part), gesture);
  };
  const isPlain = parts.every((part) => part === "" || asNumber(part) !== undefined);
  return (
    <span class={isPlain ? "across" : "down"}>
      {parts.map((part, i) => {
        const axis = "xyz".charAt(i);
        const props = {label: `${label} ${axis}`, value: part, onChange: set(i)};
        return isPlain ? (
          <Slider key={i} {...props} spec={spec} axis={axis} />
        ) : (
          <span key={i} class="across" data-axis={axis}>
            <Part {...props} spec={{...spec, type: "number"}} />
          </span>
        );
      })}
    </span>
  );
}

export function RangeEditor({label, spec, value, onChange, Part}: NestingProps) {
  const [low, high] = rangeEnds(value) ?? ["", ""];
  // Emptying one end leaves the other as a constant.
  const set = (ends: Value[], gesture?: object) => onChange(ends.map(asTyped).filter(Boolean).join(".."), gesture);
  const unitless = {...spec, unit: spec.unit === "degrees" ? spec.unit : undefined};
  return (
    <span class="across range">
      <Part
        label={`${label} from`}
        spec={unitless}
        value={low}
        onChange={(end, gesture) => set([end, high], gesture)}
      />
      <span class="dim">..</span>
      <Part label={`${label} to`} spec={spec} value={high} onChange={(end, gesture) => set([low, end], gesture)} />
    </span>
  );
}

const WEIGHT = {name: "weight", type: "number", help: "", min: 0} as const;

/** `{pick: [...]}`, or the plain list of a param that a `pick` reads. */
export function Pick({label, spec, value, onChange, Part}: NestingProps) {
  const listAt = (name: string) => [child(value, name)].find(isList);
  const items = isList(value) ? value : (listAt("pick") ?? []);
  const weights = listAt("weights");
  const set = (newItems: Value, newWeights: Value | undefined, gesture?: object) =>
    onChange(
      isList(value)
        ? newItems
        : withChild(withChild(value, "pick", newItems), "weights", newWeights ?? child(value, "weights")),
      gesture,
    );
  const allWeights: List = weights ?? items.map(() => "1");
  const takesWeights = !isList(value) && (weights !== undefined || child(value, "weights") === undefined);
  return (
    <span class="down">
      {items.map((item, i) => (
        <span key={i} class="across">
          <Part
            label={`${label} ${i + 1}`}
            spec={spec}
            value={item}
            onChange={(to, gesture) => set(withChild(items, i, to === "" ? item : to), weights, gesture)}
          />
          {takesWeights && (
            <span class="narrow" title="Its weight">
              <Slider
                label={`${label} weight ${i + 1}`}
                spec={WEIGHT}
                value={allWeights[i] ?? "1"}
                onChange={(to, gesture) => set(items, withChild(allWeights, i, to === "" ? "1" : to), gesture)}
              />
            </span>
          )}
          <IconButton
            icon="close"
            label={`Remove ${label} ${i + 1}`}
            disabled={items.length === 1}
            onClick={() => set(withChild(items, i, undefined), weights && withChild(weights, i, undefined))}
          />
        </span>
      ))}
      <button
        class="plain link"
        aria-label={`Add to ${label}`}
        onClick={() => set([...items, ...items.slice(-1)], weights && [...weights, "1"])}
      >
        + Add
      </button>
    </span>
  );
}
