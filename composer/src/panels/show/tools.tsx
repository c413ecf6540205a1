import {signal, type Signal} from "@preact/signals";
import {facts} from "../../state/document";
import {selectedCues} from "../../state/selection";
import {attempt} from "../../state/status";
import {fan, flip, mirror, repeat, spread, stagger, staggerOnBeats} from "./actions";

const MOST_REPEATS = 100;

interface ToolProps {
  name: string;
  help: string;
  unit: string;
  amount: Signal<string>;
  /** How many cues must be selected. */
  needs: number;
  run: (amount: number) => void;
}

const TOOLS: ToolProps[] = [
  {
    name: "Repeat",
    help: "Make so many of each selected cue",
    unit: "×",
    amount: signal("5"),
    needs: 1,
    run: (count) => repeat(Math.min(Math.round(count), MOST_REPEATS)),
  },
  {name: "Spread", help: "Space them evenly over this width", unit: "m", amount: signal("160"), needs: 2, run: spread},
  {
    name: "Stagger",
    help: "Fire them in turn, this far apart. Below 0, their order turns round",
    unit: "s",
    amount: signal("0.2"),
    needs: 2,
    run: stagger,
  },
  {
    name: "Fan",
    help: "Lean them apart, with this angle between the outermost. Below 0, they cross",
    unit: "°",
    amount: signal("40"),
    needs: 2,
    run: fan,
  },
];

function Tool({name, help, unit, amount, needs, run}: ToolProps) {
  const number = amount.value.trim() ? Number(amount.value) : NaN;
  const usable = Number.isFinite(number) && selectedCues.value.length >= needs;
  return (
    <div class="tool" title={help}>
      <button disabled={!usable} onClick={() => run(number)}>
        {name}
      </button>
      <input
        aria-label={`${name} by`}
        aria-invalid={!Number.isFinite(number)}
        inputMode="decimal"
        value={amount}
        onInput={(event) => (amount.value = event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && usable && run(number)}
      />
      <span class="dim">{unit}</span>
    </div>
  );
}

export function Tools() {
  const none = selectedCues.value.length === 0;
  return (
    <section class="tools" aria-label="Tools for the selected cues">
      {TOOLS.map((tool) => (
        <Tool key={tool.name} {...tool} />
      ))}
      <div class="whole">
        <button
          title="Break them on one beat after another"
          disabled={none || !facts.value?.music}
          onClick={() => attempt(staggerOnBeats())}
        >
          On beats
        </button>
        <button title="Add their mirror images across the middle" disabled={none} onClick={mirror}>
          Mirror
        </button>
        <button title="Swap left for right" disabled={none} onClick={flip}>
          Flip
        </button>
      </div>
    </section>
  );
}
