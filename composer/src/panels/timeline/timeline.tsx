import "./timeline.css";
import {selectedCues} from "../../state/selection";
import {IconButton} from "../../widgets/icon";
import {Canvas, describe} from "./canvas";
import {items, lanes, music, musicName, selectedMarks, shownCues, tracks} from "./content";
import {headHeight, MUSIC, room, rowsHeight, rowsScroll, RULER, scrollRowsTo, TRACK} from "./rows";
import {Scrollbar} from "./scrollbar";
import {ZOOM_STEP} from "./shortcuts";
import {snapping} from "./snapping";
import {flip, Transport} from "./transport";
import * as view from "./view";

const counted = (count: number, noun: string) => (count ? [`${count} ${noun}${count > 1 ? "s" : ""}`] : []);

function Summary() {
  const [first] = selectedMarks.value;
  const [cues, keyframes] = [selectedCues.value.length, selectedMarks.value.filter((mark) => "id" in mark).length];
  const several = `${[...counted(cues, "cue"), ...counted(keyframes, "keyframe")].join(" and ")} selected`;
  const summary = !first ? "" : cues + keyframes === 1 ? describe(first) : several;
  return (
    <output class="grow clipped dim" aria-label="Selected in the timeline" title={summary}>
      {summary}
    </output>
  );
}

function Labels() {
  return (
    <div class="timeline-labels dim">
      <div style={{height: RULER}} />
      {musicName.value !== null && (
        <div style={{height: MUSIC}}>
          Music <small>{music.value?.bpm ? `${Math.round(music.value.bpm)} bpm` : ""}</small>
        </div>
      )}
      <ul>
        {tracks.value.map(({label}, i) => (
          <li key={i} title={label} style={{height: TRACK, marginTop: i ? 0 : -rowsScroll.value}}>
            <bdi>{label}</bdi>
          </li>
        ))}
        {lanes.value.length > 0 && (
          <li class="cues">
            Cues <small>{shownCues.value.length}</small>
          </li>
        )}
      </ul>
    </div>
  );
}

function Hint() {
  if (rowsHeight.value) return null;
  return (
    <p class="timeline-hint dim" style={{top: headHeight.value}}>
      {items.value.length
        ? "Nothing in the selection has keyframes."
        : "Select an emitter to see its timing and keyframes, or drag a shell here from Show."}
    </p>
  );
}

function Scrollbars() {
  const {from, span} = view;
  const {start, end} = view.extent.value;
  return (
    <>
      <Scrollbar
        label="Scroll the rows"
        vertical
        start={0}
        end={rowsHeight.value}
        from={rowsScroll.value}
        span={room.value}
        scrollTo={scrollRowsTo}
      />
      <Scrollbar
        label="Scroll in time"
        start={start}
        end={end}
        from={from.value}
        span={span.value}
        scrollTo={view.scrollTo}
      />
    </>
  );
}

export function Timeline() {
  return (
    <div class="timeline">
      <div class="toolbar">
        <Transport />
        <Summary />
        <IconButton
          icon="snap"
          label="Snap to beats, cues and frames"
          shortcut="S, or hold Ctrl"
          pressed={snapping.value}
          onClick={flip(snapping)}
        />
        <IconButton icon="minus" label="Zoom the timeline out" shortcut="-" onClick={() => view.zoom(1 / ZOOM_STEP)} />
        <IconButton icon="add" label="Zoom the timeline in" shortcut="+" onClick={() => view.zoom(ZOOM_STEP)} />
        <IconButton icon="fitWidth" label="Fit the clip" shortcut="\" onClick={view.fit} />
      </div>
      <div class="timeline-body">
        <Labels />
        <Canvas />
        <Scrollbars />
        <Hint />
      </div>
    </div>
  );
}
