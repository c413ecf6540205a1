import "./show.css";
import {commands} from "../../state/commands";
import {leftTab} from "../../state/layout";
import {addAtPlayhead} from "./actions";
import {Music} from "./music";
import {Palette} from "./palette";
import {Phrase, phrase} from "./phrase";
import {Plan} from "./plan";
import {Tools} from "./tools";

commands.push({
  label: "Break the Show panel's phrase at the playhead, even while it plays",
  keys: ["B"],
  when: () => leftTab.value === "Show" && phrase.value.trim() !== "",
  run: () => addAtPlayhead(phrase.value.trim()),
});

export function Show() {
  return (
    <div class="show scrolls">
      <Music />
      <Palette />
      <Phrase />
      <Plan />
      <Tools />
    </div>
  );
}
