// A field for anything that can be typed, which completes names.

import {useLayoutEffect, useRef, useState} from "preact/hooks";
import {nameOffers, type Offer} from "../../../model/completion";
import {asTyped} from "../../../model/value_forms";
import {parseTyped} from "../../../model/yaml_source";
import {keys} from "../../../state/document";
import {placeBy} from "../../../widgets/menu";
import {shown, unitOf} from "../store";
import {useDraft} from "./draft";
import type {EditorProps} from "./editor";

const MOST_OFFERS = 8;

interface Completion {
  from: number;
  offers: Offer[];
  /** Enter takes an offer only once an arrow key has chosen it. */
  chosen: number | null;
}

function complete(before: string, withColors: boolean): Completion | null {
  const word = /(?<![\w#."'])[a-z_]\w*$/i.exec(before)?.[0];
  if (!word) return null;
  const colors = Object.keys(withColors ? keys.value.described.colors : {});
  const all = [...nameOffers(keys.value, shown.value), ...colors.map((label): Offer => ({label, type: "enum"}))];
  const offers = all.filter(({label}) => label.startsWith(word) && label !== word).slice(0, MOST_OFFERS);
  return offers.length ? {from: before.length - word.length, offers, chosen: null} : null;
}

/** `isText` says that it holds words or a file's name, and no expression. */
export function Expression({label, spec, value, onChange, isText}: EditorProps & {isText?: boolean}) {
  const standsAsTyped = spec.type === "text" && typeof value === "string";
  const draft = useDraft(asTyped(value), (typed) => onChange(standsAsTyped ? typed : parseTyped(typed)));
  const [completion, setCompletion] = useState<Completion | null>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const popup = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (popup.current && field.current) placeBy(popup.current, field.current);
  });

  const accept = (offer: Offer | undefined) => {
    if (!offer || !completion || !field.current) return;
    const insert = offer.type === "function" ? `${offer.label}(` : offer.label;
    field.current.setRangeText(insert, completion.from, field.current.selectionStart, "end");
    draft.set(field.current.value);
    setCompletion(null);
  };
  const onKeyDown = (event: KeyboardEvent & {currentTarget: HTMLTextAreaElement}) => {
    if (!completion) return draft.props.onKeyDown(event);
    const {offers, chosen} = completion;
    const next = {ArrowDown: (chosen ?? -1) + 1, ArrowUp: (chosen ?? 0) - 1 + offers.length}[event.key];
    if (next !== undefined) setCompletion({...completion, chosen: next % offers.length});
    else if (event.key === "Tab" || (event.key === "Enter" && chosen !== null)) accept(offers[chosen ?? 0]);
    else {
      setCompletion(null);
      if (event.key !== "Escape") return draft.props.onKeyDown(event);
    }
    event.preventDefault();
  };
  return (
    // The box holds the same text unseen, and so grows with it.
    <span class={isText ? "expression" : "expression code"} data-text={draft.props.value}>
      <textarea
        {...draft.props}
        ref={field}
        rows={1}
        aria-label={label}
        placeholder="not set"
        title={unitOf(spec.unit)}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          const {value: typed, selectionStart} = event.currentTarget;
          draft.set(typed);
          setCompletion(isText ? null : complete(typed.slice(0, selectionStart), spec.type === "color"));
        }}
        onBlur={() => {
          setCompletion(null);
          draft.props.onBlur();
        }}
      />
      {completion && (
        <div class="popup" role="listbox" aria-label="Names" ref={popup} onPointerDown={(e) => e.preventDefault()}>
          {completion.offers.map((offer, i) => (
            <button
              key={i}
              role="option"
              tabIndex={-1}
              aria-selected={i === completion.chosen}
              onClick={() => accept(offer)}
            >
              {offer.label + (offer.detail ?? "")}
              <span class="dim clipped">{offer.info}</span>
            </button>
          ))}
        </div>
      )}
    </span>
  );
}
