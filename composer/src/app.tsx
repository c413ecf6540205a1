import "./app.css";
import {ExportDialog} from "./panels/export/export";
import {Alerts} from "./panels/header/alerts";
import {Header} from "./panels/header/header";
import {SaveAsDialog} from "./panels/header/save_as";
import {ShortcutsDialog} from "./panels/header/shortcuts";
import {StatusBar} from "./panels/header/status_bar";
import {Inspector} from "./panels/inspector/inspector";
import {LibraryDialog} from "./panels/library/library";
import {Outline} from "./panels/outline/outline";
import {Show} from "./panels/show/show";
import {TextPanel} from "./panels/text/text";
import {Timeline} from "./panels/timeline/timeline";
import {Viewport} from "./panels/viewport/viewport";
import {dialog} from "./state/dialogs";
import * as layout from "./state/layout";
import {Splitter} from "./widgets/splitter";
import {Tabs} from "./widgets/tabs";

const DIALOGS = {
  library: LibraryDialog,
  "library-cue": LibraryDialog,
  "save-as": SaveAsDialog,
  export: ExportDialog,
  shortcuts: ShortcutsDialog,
};

function OpenDialog() {
  const Shown = dialog.value && DIALOGS[dialog.value];
  return Shown && <Shown />;
}

export function App() {
  const beside = layout.textBeside.value;
  const textInTab = !beside && layout.rightTab.value === "Text";
  const rightWidth = textInTab ? layout.textWidth : layout.rightWidth;
  return (
    <div class="app">
      <Header />
      <Alerts />
      <main>
        <aside class="panel" style={{width: layout.leftWidth.value}}>
          <Tabs names={layout.LEFT_TABS} chosen={layout.leftTab} />
          {layout.leftTab.value === "Outline" ? <Outline /> : <Show />}
        </aside>
        <Splitter label="Width of the outline" size={layout.leftWidth} side="left" />
        <div class="panel grow">
          <section class="panel grow" aria-label="Viewport">
            <Viewport />
          </section>
          <Splitter label="Height of the timeline" size={layout.timelineHeight} side="below" />
          <section class="panel" aria-label="Timeline" style={{height: layout.timelineHeight.value}}>
            <Timeline />
          </section>
        </div>
        <Splitter label="Width of the inspector" size={rightWidth} side="right" />
        <aside class="panel" style={{width: rightWidth.value}}>
          {!beside && <Tabs names={layout.RIGHT_TABS} chosen={layout.rightTab} />}
          {textInTab ? <TextPanel /> : <Inspector />}
        </aside>
        {beside && <Splitter label="Width of the text" size={layout.textWidth} side="right" />}
        {beside && (
          <aside class="panel" style={{width: layout.textWidth.value}}>
            <TextPanel />
          </aside>
        )}
      </main>
      <StatusBar />
      <OpenDialog />
    </div>
  );
}
