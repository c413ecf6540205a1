import {computed, signal, useSignalEffect} from "@preact/signals";
import {useEffect, useRef, useState} from "preact/hooks";
import {cues, setPhrase} from "../../state/cues";
import {playing} from "../../state/playback";
import {selectedCues} from "../../state/selection";
import {addAtPlayhead} from "./actions";
import {advance, cropOf, HEIGHT, isWhole, PREVIEW_FPS, previewOf, WIDTH, type Preview} from "./preview";

const TYPING_PAUSE = 250;

export const phrase = signal('3" Red Peony');
const selectedPhrase = computed(() => cues.value[selectedCues.value[0] ?? -1]?.phrase);

export function dragPhrase(event: DragEvent, words: string) {
  event.dataTransfer?.setData("application/x-sparkreel-phrase", words);
  if (event.dataTransfer) event.dataTransfer.effectAllowed = "copy";
}

/** While the show plays, the phrase is only checked, so that its pictures take no time from the show's. */
function usePreview(words: string): Preview | undefined {
  const [loaded, setLoaded] = useState<{words: string; preview: Preview}>();
  const busy = playing.value;
  useEffect(() => {
    const stop = new AbortController();
    const load = async () => {
      const preview = previewOf(words);
      while (!stop.signal.aborted) {
        if (preview.left) setLoaded({words, preview});
        if (isWhole(preview) || (busy && preview.left)) return;
        await advance(words, preview, stop.signal);
      }
    };
    const timer = setTimeout(() => words && void load(), TYPING_PAUSE);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [words, busy]);
  return loaded?.words === words ? loaded.preview : undefined;
}

function Loop({preview}: {preview: Preview | undefined}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const ready = preview?.shown ? preview : undefined;
  useEffect(() => {
    if (!ready) return;
    const still = matchMedia("(prefers-reduced-motion)").matches;
    let count = 0;
    const drawNext = async () => {
      if (count >= ready.shown && !isWhole(ready)) return;
      if (count >= ready.shown) count = 0;
      const picture = ready.pictures[still ? ready.shown >> 1 : count++];
      const context = canvas.current?.getContext("2d");
      if (!picture || !context) return;
      const bitmap = await createImageBitmap(picture);
      context.clearRect(0, 0, WIDTH, HEIGHT);
      context.drawImage(bitmap, ...cropOf(ready), 0, 0, WIDTH, HEIGHT);
      bitmap.close();
    };
    const timer = setInterval(() => void drawNext(), 1000 / PREVIEW_FPS);
    return () => clearInterval(timer);
  }, [ready]);
  return <canvas ref={canvas} width={WIDTH} height={HEIGHT} class={ready ? "" : "stale"} />;
}

export function Phrase() {
  useSignalEffect(() => {
    if (selectedPhrase.value) phrase.value = selectedPhrase.value;
  });
  const words = phrase.value.trim();
  const preview = usePreview(words);
  const usable = words !== "" && !preview?.failed;
  const selected = selectedCues.value;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !usable) return;
    if (event.shiftKey) setPhrase(selected, words);
    else addAtPlayhead(words);
  };
  return (
    <section class="phrase" aria-label="Phrase and preview">
      <div
        class="preview"
        title="Drag it to the timeline"
        aria-busy={words !== "" && !(preview && isWhole(preview))}
        draggable={usable}
        onDragStart={(event) => dragPhrase(event, words)}
      >
        <Loop preview={preview} />
        <p role="status" class={preview?.failed ? "bad" : ""}>
          {preview?.messages.join("\n")}
        </p>
      </div>
      <input
        aria-label="Phrase"
        aria-invalid={preview?.failed}
        placeholder='4" Gold Willow w/ Blue Pistil'
        spellcheck={false}
        value={phrase}
        onInput={(event) => (phrase.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <button
        title="Add a cue that breaks at the playhead (Enter, or B)"
        disabled={!usable}
        onClick={() => addAtPlayhead(words)}
      >
        Add cue
      </button>
      <button
        title="Give the selected cues this phrase (Shift+Enter)"
        disabled={!usable || !selected.length}
        onClick={() => setPhrase(selected, words)}
      >
        Set selected
      </button>
    </section>
  );
}
