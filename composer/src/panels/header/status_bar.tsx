import {useState} from "preact/hooks";
import {fromNumber} from "../../model/value";
import {dialog} from "../../state/dialogs";
import {connected} from "../../state/disk";
import {facts, file} from "../../state/document";
import {exportState} from "../../state/export";
import {notice, problem} from "../../state/status";
import {Dialog} from "../../widgets/dialog";
import {Icon} from "../../widgets/icon";
import {showLine} from "../text/text";

function ProblemLink() {
  if (!problem.value || !connected.value) return null;
  const {message, cause, line, file: path} = problem.value;
  const here = path === file.value?.path && line > 0;
  return (
    <span class="problem bad" title={message}>
      {here && (
        <button class="plain" onClick={() => showLine(line)}>
          Line {line}
        </button>
      )}
      <span class="clipped">{here ? cause : message}</span>
    </span>
  );
}

function Warnings() {
  const [shown, setShown] = useState(false);
  const warnings = facts.value?.warnings ?? [];
  if (!warnings.length) return null;
  return (
    <>
      <button class="plain warnings" title={warnings.join("\n")} onClick={() => setShown(true)}>
        <Icon name="warning" />
        {warnings.length} {warnings.length === 1 ? "warning" : "warnings"}
      </button>
      {shown && (
        <Dialog title="Warnings" onClose={() => setShown(false)}>
          <ul class="warning-list">
            {warnings.map((warning, i) => (
              <li key={i}>{warning}</li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function ExportProgress() {
  if (exportState.value?.state !== "running") return null;
  const {done, frames} = exportState.value;
  return (
    <button class="plain" onClick={() => (dialog.value = "export")}>
      Exporting <progress value={done} max={frames || 1} />
    </button>
  );
}

function Clip() {
  if (!facts.value) return null;
  const {width, height, fps, frames} = facts.value;
  return (
    <span class="dim">
      {width} × {height} · {fromNumber(fps)} fps · {fromNumber(frames / fps, 2)} s
    </span>
  );
}

export function StatusBar() {
  return (
    <footer class="toolbar status-bar">
      <ProblemLink />
      <span role="status" class={`grow clipped ${notice.value?.bad ? "bad" : "dim"}`} title={notice.value?.text}>
        {notice.value?.text}
      </span>
      <ExportProgress />
      <Warnings />
      <Clip />
    </footer>
  );
}
