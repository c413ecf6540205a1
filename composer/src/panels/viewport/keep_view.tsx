// Makes the view the scene's camera.

import {batch, signal} from "@preact/signals";
import {isPlain, keptCamera} from "../../model/kept_camera";
import {equal, type Path, type Value} from "../../model/value";
import {spanOf} from "../../model/view_camera";
import {formatInline} from "../../model/yaml_format";
import {commands} from "../../state/commands";
import {facts, inherited, isSheet, keys, own, readKey, setKeys} from "../../state/document";
import {tell} from "../../state/status";
import {camera, resetView} from "../../state/view";
import {Dialog} from "../../widgets/dialog";
import {departure} from "./navigation";

type Changes = [Path, Value | undefined][];

/** They would lose more than numbers, so the user is asked. */
const doubtful = signal<{changes: Changes; lost: string[]} | null>(null);

function write(changes: Changes) {
  batch(() => {
    doubtful.value = null;
    setKeys(changes);
    resetView();
  });
}

function planned(): Changes | string {
  if (!camera.value || !facts.value) return "Orbit, pan or zoom first.";
  if (facts.value.pixels) return "A scene in pixels has no camera to place.";
  if (isSheet.value) return "A cue sheet cannot hold a camera. Cue it from a scene that has one.";
  if (own.value === undefined) return "Mend the scene's text first.";
  const plan = keptCamera(camera.value, {
    read: (path) => readKey(["camera", ...path]),
    inherits: (name) => keys.value.read(inherited.value, ["camera", name]) !== undefined,
    aspect: facts.value.width / facts.value.height,
    span: departure && equal(departure.written, readKey(["camera"])) ? spanOf(departure.camera) : undefined,
  });
  if (typeof plan === "string") return `The scene that this one extends aims the camera by "${plan}". Change it there.`;
  return plan.map(([path, value]) => [["camera", ...path], value]);
}

export function keepView() {
  const changes = planned();
  if (typeof changes === "string") {
    tell(changes, true);
    return;
  }
  // A camera that a param chooses is replaced whole.
  const whole = readKey(["camera"]);
  const paths = typeof whole === "string" ? [["camera"]] : changes.map(([path]) => path);
  const lost = paths.flatMap((path) => {
    const before = readKey(path);
    return !before || isPlain(before) || path[1] === "view" ? [] : `${path.join(".")}: ${formatInline(before)}`;
  });
  if (lost.length) doubtful.value = {changes, lost};
  else write(changes);
}

export function KeepViewDialog() {
  if (!doubtful.value) return null;
  const {changes, lost} = doubtful.value;
  const close = () => (doubtful.value = null);
  return (
    <Dialog title="Keep this view as the camera?" onClose={close}>
      <div class="lost scrolls">
        A still camera takes the place of:
        <pre>{lost.join("\n")}</pre>
      </div>
      <footer>
        <button onClick={close}>Cancel</button>
        <button class="primary" onClick={() => write(changes)}>
          Replace
        </button>
      </footer>
    </Dialog>
  );
}

commands.push({label: "Keep this view as the camera", keys: ["Ctrl+Alt+0"], run: keepView});
