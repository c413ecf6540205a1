import {useRef, useState} from "preact/hooks";
import type {Spec} from "../../../model/value_forms";
import {useCompletion, type Field} from "./completion";

/**
 * What is typed reaches the scene at Enter, or on leaving the field. Escape drops it. With a `spec` that takes an
 * expression, `offers` lists names to complete.
 */
export function useDraft(settled: string, commit: (typed: string) => void, spec?: Spec) {
  const [, redraw] = useState<string | null>(null);
  // A blur follows Enter before the next render, and must already find the draft gone.
  const draft = useRef<string | null>(null);
  const set = (typed: string | null) => redraw((draft.current = typed));
  const completion = useCompletion(set);
  const onBlur = () => {
    const typed = draft.current;
    set(null);
    completion.close();
    if (typed !== null && typed !== settled) commit(typed);
  };
  const onKeyDown = (event: KeyboardEvent & {currentTarget: Field}) => {
    if (completion.takes(event.key)) {
      event.preventDefault();
      return;
    }
    if (event.key === "Escape") set(null);
    else if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    onBlur();
    event.currentTarget.blur();
  };
  const onInput = (event: {currentTarget: Field}) => {
    set(event.currentTarget.value);
    if (spec) completion.offer(event.currentTarget, spec);
  };
  const props = {value: draft.current ?? settled, onInput, onKeyDown, onBlur, spellcheck: false, autocomplete: "off"};
  return {set, props, offers: completion.list};
}
