import {useRef, useState} from "preact/hooks";

type Input = HTMLInputElement | HTMLTextAreaElement;

/** What is typed reaches the scene at Enter, or on leaving the field. Escape drops it. */
export function useDraft(settled: string, commit: (typed: string) => void) {
  const [, redraw] = useState<string | null>(null);
  // A blur follows Enter before the next render, and must already find the draft gone.
  const draft = useRef<string | null>(null);
  const set = (typed: string | null) => redraw((draft.current = typed));
  const finish = () => {
    const typed = draft.current;
    set(null);
    if (typed !== null && typed !== settled) commit(typed);
  };
  const onKeyDown = (event: KeyboardEvent & {currentTarget: Input}) => {
    if (event.key === "Escape") set(null);
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey || event.isComposing)) return;
    event.preventDefault();
    finish();
    event.currentTarget.blur();
  };
  const onInput = (event: {currentTarget: Input}) => set(event.currentTarget.value);
  return {set, props: {value: draft.current ?? settled, onInput, onKeyDown, onBlur: finish, spellcheck: false}};
}
