import {commands, type Command} from "../../state/commands";
import {closeDialog} from "../../state/dialogs";
import {Dialog} from "../../widgets/dialog";

const SYMBOLS: Record<string, string> = {Left: "←", Right: "→", Up: "↑", Down: "↓"};
const shown = (keys: string) => keys.replace(/Arrow(\w+)/, (_, way: string) => SYMBOLS[way] ?? way);

/** A label such as "Outline: move up" names the panel that must have the focus. */
function byPanel(): [heading: string, listed: Command[]][] {
  const groups = new Map<string, Command[]>([["Anywhere", []]]);
  for (const command of commands) {
    const [, panel, first = "", rest = command.label] = /^(\w+): (.)(.*)/.exec(command.label) ?? [];
    const heading = panel ? `In the ${panel.toLowerCase()}` : "Anywhere";
    groups.set(heading, [...(groups.get(heading) ?? []), {...command, label: first.toUpperCase() + rest}]);
  }
  return [...groups];
}

export function ShortcutsDialog() {
  return (
    <Dialog title="Shortcuts" onClose={closeDialog}>
      <div class="scrolls shortcuts" tabIndex={0} autofocus>
        <div>
          {byPanel().map(([heading, listed]) => (
            <section key={heading}>
              <h3>{heading}</h3>
              <dl>
                {listed.map(({label, keys}, i) => (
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
            </section>
          ))}
        </div>
      </div>
      <footer class="dim">On a Mac, Cmd does what Ctrl does.</footer>
    </Dialog>
  );
}
