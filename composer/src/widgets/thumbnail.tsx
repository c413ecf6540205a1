import "./thumbnail.css";
import {useEffect, useRef, useState} from "preact/hooks";
import {api} from "../api";

/** A browser opens six connections to a server, and the viewport must always find one free. */
const AT_ONCE = 2;
const [FRAME_SHAPE, FRAMES_A_SECOND] = [16 / 9, 8];

/** A strip's address, and how many frames it holds; none if it could not be drawn. */
interface Strip {
  url: string;
  frames: number;
}

const builtins = new Map<string, Strip>();
const waiting = new Map<() => Promise<void>, Element>();
let loading = 0;

function loadNext() {
  if (loading === AT_ONCE) return;
  const inReadingOrder = [...waiting].sort(([, a], [, b]) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  const next = inReadingOrder[0]?.[0];
  if (!next) return;
  waiting.delete(next);
  loading++;
  void next().finally(() => {
    loading--;
    loadNext();
  });
}

async function loadStrip(address: string): Promise<Strip> {
  try {
    const blob = await (await fetch(address)).blob();
    const picture = await createImageBitmap(blob);
    const frames = Math.round((picture.height / picture.width) * FRAME_SHAPE);
    picture.close();
    return {url: URL.createObjectURL(blob), frames};
  } catch {
    return {url: "", frames: 0};
  }
}

/** A 16:9 loop as wide as its parent. It is asked for, and moves, only while it is in view. */
export function Thumbnail({of}: {of: {builtin: string} | {path: string}}) {
  const address = api.thumbnail(of);
  return <Loop key={address} address={address} lasting={"builtin" in of} />;
}

function Loop({address, lasting}: {address: string; lasting: boolean}) {
  const element = useRef<HTMLSpanElement>(null);
  const [inView, setInView] = useState(false);
  const [strip, setStrip] = useState(builtins.get(address));
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? false));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (strip) return lasting ? undefined : () => URL.revokeObjectURL(strip.url);
    if (!inView || !element.current) return;
    const load = async () => {
      const loaded = builtins.get(address) ?? (await loadStrip(address));
      if (lasting && loaded.frames) builtins.set(address, loaded);
      setStrip(loaded);
    };
    waiting.set(load, element.current);
    // Others come into view in the same frame.
    setTimeout(loadNext, 30);
    return () => waiting.delete(load);
  }, [strip, inView && !strip]);
  const frames = strip?.frames ?? 0;
  const style = {animationDuration: `${frames / FRAMES_A_SECOND}s`, animationTimingFunction: `steps(${frames})`};
  return (
    <span class="thumbnail" ref={element} aria-hidden="true" data-waiting={!strip || undefined}>
      {frames > 0 && inView && <img src={strip?.url} alt="" draggable={false} style={style} />}
      {strip?.frames === 0 && "No picture"}
    </span>
  );
}
