// The picture, as the real renderer draws it.

import "./overlay.css";
import "./viewport.css";
import {effect, useComputed} from "@preact/signals";
import {useLayoutEffect, useRef} from "preact/hooks";
import {file} from "../../state/document";
import {problem} from "../../state/status";
import {actualSize, room, shown} from "../../state/view";
import {IconButton} from "../../widgets/icon";
import {showLine} from "../text/text";
import {pending, settled, startFrameLoop} from "./frame_loop";
import {Handles} from "./handles";
import {onStageDown, onStageWheel, stage} from "./navigation";
import {pictureSize} from "./picture_size";
import {startPlayer} from "./player";
import {SafeAreas} from "./safe_areas";
import {Toolbar} from "./toolbar";
import {reload} from "./wanted";

const MARGIN = 8;

function paint(canvas: HTMLCanvasElement | null, picture: ImageBitmap | undefined) {
  if (!canvas || !picture) return;
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  const context = canvas.getContext("2d");
  context?.clearRect(0, 0, picture.width, picture.height);
  context?.drawImage(picture, 0, 0);
}

function Picture() {
  const canvas = useRef<HTMLCanvasElement>(null);
  // `useSignalEffect` would wait for the next animation frame.
  useLayoutEffect(() => effect(() => paint(canvas.current, shown.value?.picture)), []);
  const frame = useComputed(() => shown.value?.info.frame);
  return <canvas ref={canvas} role="img" aria-label="Picture" aria-busy={!settled.value} data-frame={frame} />;
}

/** Its key starts its animation anew for each request, and that shows nothing until the request is slow. */
function Progress() {
  return pending.value && <div key={pending.value.serial} class="progress" />;
}

function ProblemStrip() {
  const found = problem.value;
  if (!found) return null;
  const line = found.file === file.value?.path ? found.line : 0;
  return (
    <div class="problem" role="alert">
      <button class="grow" title={found.message} disabled={!line} onClick={() => showLine(line)}>
        {line > 0 && <b>Line {line}</b>}
        <span>{line ? found.cause : found.message}</span>
      </button>
      <IconButton icon="reset" label="Try again" onClick={reload} />
    </div>
  );
}

export function Viewport() {
  useLayoutEffect(startFrameLoop, []);
  useLayoutEffect(startPlayer, []);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      const {offsetWidth = 0, offsetHeight = 0} = stage.current ?? {};
      room.value = [offsetWidth - 2 * MARGIN, offsetHeight - 2 * MARGIN];
    });
    if (stage.current) observer.observe(stage.current, {box: "border-box"});
    return () => observer.disconnect();
  }, []);
  const [width, height] = pictureSize.value;
  const overflow = actualSize.value ? "auto" : "clip";
  // At actual size it starts on the middle of the picture.
  useLayoutEffect(() => {
    const {scrollWidth = 0, scrollHeight = 0, clientWidth = 0, clientHeight = 0} = stage.current ?? {};
    stage.current?.scrollTo((scrollWidth - clientWidth) / 2, (scrollHeight - clientHeight) / 2);
  }, [width, height]);
  return (
    <div class="viewport">
      <Toolbar />
      <div
        class="stage"
        ref={stage}
        style={{overflow}}
        role="application"
        aria-label="View"
        tabIndex={0}
        onPointerDown={onStageDown}
        onWheel={onStageWheel}
        onContextMenu={(event) => event.preventDefault()}
      >
        <div class="picture" style={{width, height}}>
          <Picture />
          <svg>
            <SafeAreas />
            <Handles />
          </svg>
        </div>
      </div>
      <Progress />
      <ProblemStrip />
    </div>
  );
}
