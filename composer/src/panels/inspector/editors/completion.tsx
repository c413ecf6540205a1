// A list of the names that may finish the word being typed.

import {useLayoutEffect, useRef, useState} from "preact/hooks";
import {nameOffers, type Offer} from "../../../model/completion";
import {isWords, type Spec} from "../../../model/value_forms";
import {keys} from "../../../state/document";
import {placeBy} from "../../../widgets/menu";
import {shown} from "../store";

export type Field = HTMLInputElement | HTMLTextAreaElement;

const MOST_OFFERS = 8;

interface Completion {
  field: Field;
  from: number;
  offers: Offer[];
  /** Enter takes an offer only once an arrow key has chosen it. */
  chosen: number | null;
}

function complete(field: Field, spec: Spec): Completion | null {
  const before = field.value.slice(0, field.selectionStart ?? 0);
  const word = /(?<![\w#."'])[a-z_]\w*$/i.exec(before)?.[0];
  if (!word || isWords(spec)) return null;
  const colors = Object.keys(spec.type === "color" ? keys.value.described.colors : {});
  const all = [...nameOffers(keys.value, shown.value), ...colors.map((label): Offer => ({label, type: "enum"}))];
  const offers = all
    .filter(({label}) => label.startsWith(word) && label !== word)
    .sort((a, b) => Number(b.type === "variable") - Number(a.type === "variable"))
    .slice(0, MOST_OFFERS);
  return offers.length ? {field, from: before.length - word.length, offers, chosen: null} : null;
}

export function useCompletion(onAccept: (typed: string) => void) {
  const [completion, setCompletion] = useState<Completion | null>(null);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (element.current && completion) placeBy(element.current, completion.field);
  }, [completion]);

  const close = () => setCompletion(null);
  const accept = (offer: Offer | undefined) => {
    if (!offer || !completion) return;
    const {field, from} = completion;
    field.setRangeText(offer.label + (offer.type === "function" ? "(" : ""), from, field.selectionStart ?? from, "end");
    onAccept(field.value);
    close();
  };
  /** Whether the list has used the key. */
  const takes = (key: string): boolean => {
    if (!completion) return false;
    const {offers, chosen} = completion;
    const next = {ArrowDown: (chosen ?? -1) + 1, ArrowUp: (chosen ?? 0) - 1 + offers.length}[key];
    if (next !== undefined) setCompletion({...completion, chosen: next % offers.length});
    else if (key === "Tab" || (key === "Enter" && chosen !== null)) accept(offers[chosen ?? 0]);
    else {
      close();
      return key === "Escape";
    }
    return true;
  };
  const list = completion && (
    <div
      class="popup"
      role="listbox"
      aria-label="Names"
      ref={element}
      onPointerDown={(event) => event.preventDefault()}
    >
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
  );
  return {list, takes, close, offer: (field: Field, spec: Spec) => setCompletion(complete(field, spec))};
}
