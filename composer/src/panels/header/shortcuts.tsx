import {commands} from "../../state/commands";
import {closeDialog} from "../../state/dialogs";
import {Dialog} from "../../widgets/dialog";

const SYMBOLS: Record<string, string> = {Left: "←", Right: "→", Up: "↑", Down: "↓"};
const shown = (keys: string) => keys.replace(/Arrow(\w+)/, (_, way: string) => SYMBOLS[way] ?? way);

export function ShortcutsDialog() {
  return (
    <Dialog title="Shortcuts" onClose={closeDialog}>
      <div class="scrolls shortcuts" tabIndex={0}>
        <dl>
          {commands.map(({label, keys}, i) => (
            <div key={i}>
              <dt class="grow">{label}</dt>
              {keys.map((each) => (
                <dd key={each}>
                  <kbd>{shown(each)}</kbd>
                </dd>
              ))}
            </div>
          ))}
        </dl>
      </div>
      <footer class="dim">On a Mac, Cmd does what Ctrl does.</footer>
    </Dialog>
  );
}
