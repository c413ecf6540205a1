// The program's side of the composer. Every path is relative to the scene's folder, with `/` between its names.

export type Vector = [number, number, number];

/** A row of a key table. `keys`, and those of a kind, are indices into `KeyTables.tables`. */
export interface Key {
  name: string;
  type:
    | "number"
    | "pair"
    | "vector"
    | "extent"
    | "color"
    | "real"
    | "integer"
    | "flag"
    | "choice"
    | "text"
    | "image"
    | "group"
    | "items"
    | "named"
    | "kind"
    | "kinds"
    | "raw";
  help: string;
  /** When it is evaluated, in words; absent for a constant. */
  when?: string;
  unit?: string;
  /** Its default, as scene text; and under `camera: pixels`, where that differs. */
  preset?: string;
  pixelPreset?: string;
  required?: boolean;
  min?: number;
  max?: number;
  choices?: string[];
  /** Of its struct; for `kind` and `kinds`, the keys that every kind takes. A `raw` key may have them too. */
  keys?: number;
  kinds?: {name: string; help: string; keys?: number}[];
  /** Of a top-level key: under `extends` its entries replace those inherited one by one, and not whole. */
  merges?: boolean;
  /** The section whose members its text names, such as `emitters`. */
  refers?: string;
}

export interface KeyTables {
  /** The first is the scene's. */
  tables: Key[][];
  /** What an expression may name. */
  names: {name: string; kind: "function" | "input" | "constant"; usage: string; help: string}[];
  colors: Record<string, string>;
  eases: string[];
}

export interface Session {
  version: string;
  /** Its absolute path, to show. */
  folder: string;
  /** What the command line named: a file, which may not exist yet, or a built-in effect, or neither. */
  path: string | null;
  builtin: string | null;
  /** Its `--set` options. */
  sets: string[];
}

export interface Library {
  effects: {name: string; description: string; shell: boolean}[];
  files: {path: string; kind: "scene" | "sheet" | "imported" | "image" | "movie" | "sound" | "model" | "other"}[];
}

export interface OpenedFile {
  /** Where it will be saved: for a built-in or an imported effect, a name ending in `.yaml` that is still free. */
  path: string;
  /** With its line ends and any byte order mark as they are on disk. */
  text: string;
  format: "yaml" | "csv";
  /** Changes whenever the file's content does; `null` while there is no file. */
  stamp: string | null;
}

/** Unsaved work, which the program keeps in the user's state folder. `stamp` is of the file that it started from. */
export interface Draft extends OpenedFile {
  sets: string[];
}

/** `line` and `column` count from 1, and are 0 if unknown. `file` is the open document's path if it lies there. */
export interface Problem {
  message: string;
  cause: string;
  file: string;
  line: number;
  column: number;
}

export interface SceneRequest {
  path: string;
  text: string;
  sets: string[];
}

/** A camera that stands in for the scene's own. With no `fov` it is orthographic, and sees `height` units. */
export interface ViewCamera {
  position: Vector;
  lookAt: Vector;
  fov?: number;
  height?: number;
}

/** An emitter, object, light or gas by its name, or a cue by its index in `cues` or among a sheet's rows. */
export type ItemPath = [section: string, member: string | number];

export interface FrameRequest extends SceneRequest {
  /** A request makes any that is still waiting in its lane stale, which is then answered with 409. */
  lane: "view" | "preview";
  frame: number;
  /** The picture fits within this, in the scene's shape, and is no larger than the scene's own size. */
  within: [width: number, height: number];
  /** `exact` has the pixels of `sparkreel render` at that size; `moving` may be compressed; `draft` is also coarser. */
  quality: "exact" | "moving" | "draft";
  camera?: ViewCamera;
  /** As `--background`. */
  background?: string;
  hidden?: ItemPath[];
  /** Asks for `facts`. */
  describe?: boolean;
}

/** One firing of a cue. Times are the clip's, in seconds. */
export interface CueInstance {
  /** Its index in the document's own `cues`, or among a sheet's cues; `null` if it is inherited. */
  cue: number | null;
  /** Where it is written. For a row of a sheet, that is the sheet. */
  file: string;
  line: number;
  label: string;
  at: number;
  /** `null` unless it is a shell. */
  breaksAt: number | null;
  end: number;
  position: Vector;
  /** The way that it fires, as a unit vector. */
  direction: Vector;
  /** CSS colours that stand for it. */
  colors: string[];
}

export type SheetField =
  | "time"
  | "burstTime"
  | "deviceDelay"
  | "prefire"
  | "shell"
  | "effect"
  | "freeName"
  | "x"
  | "y"
  | "z"
  | "coordinates"
  | "position"
  | "caliber"
  | "angle"
  | "angles";

export interface SheetColumn {
  /** From 0, or -1 if the sheet lacks it. `heading` is then the one to add. */
  index: number;
  heading: string;
  /** To seconds, metres or degrees. */
  scale: number;
  /** Of frames and timecodes; 0 if it is not given. */
  fps: number;
}

/** How the program reads a cue sheet. */
export interface Sheet {
  separator: string;
  decimalMark: string;
  /** 0 if it has no header. */
  headerLine: number;
  /** A COBRA remote reads its columns by their places. */
  cobra: boolean;
  columns: Record<SheetField, SheetColumn>;
  /** The scale of each unit that follows a number in a cell. */
  units: Record<string, number>;
  /** The prefire from which a row gives its break's time. */
  shortestClimb: number;
  /** The cells of the rows below the header that fire nothing. Every other with two cells or more is a cue. */
  otherRows: string[][];
}

export interface Facts {
  /** The scene's own size, whatever that of the picture. */
  width: number;
  height: number;
  fps: number;
  frames: number;
  loops: boolean;
  transparent: boolean;
  /** Whether it has `camera: pixels`. */
  pixels: boolean;
  hasSound: boolean;
  /** The scene's clock `t` at even steps from the first frame to the end of the clip: two, unless its pace changes. */
  sceneTimes: number[];
  warnings: string[];
  /** YAML of all that `extends` brings, or that a sheet plays over; empty if there is nothing. */
  inherited: string;
  cues: CueInstance[];
  positions: {name: string; position: Vector}[];
  /** Changes with the music's file or its keys; `null` if there is none. */
  music: string | null;
  sheet?: Sheet;
}

/** A point `p` is seen at `centre + focal * [d·right, d·down] / (perspective ? d·ahead : 1)`, with `d = p - eye`. */
export interface View {
  eye: Vector;
  right: Vector;
  down: Vector;
  ahead: Vector;
  perspective: boolean;
  focal: number;
  centre: [number, number];
  /** The part of `focal` that is due to `adjust`, which enlarges a stand-in camera's picture too. */
  zoom: number;
  /** What to orbit about. */
  lookAt: Vector;
}

export interface Handle {
  item: ItemPath;
  /** The key, within the item, that moves it, and the one that turns it. */
  moves: string[] | null;
  turns: string[] | null;
  position: Vector;
  /** Of an emitter, a sun or a cue. */
  direction?: Vector;
  /** Of a gas. */
  box?: Vector;
}

export interface FrameInfo {
  /** The one drawn: a request past the end gets the last. */
  frame: number;
  width: number;
  height: number;
  view: View;
  handles: Handle[];
  particles: number;
  /** What simulating and drawing took. */
  milliseconds: number;
  facts?: Facts;
}

export interface Music {
  /** On the clip's clock, in seconds. */
  beats: number[];
  bpm: number;
  /** The loudest sample, from 0 to 1, in each 1 / `rate` seconds of the clip. */
  peaks: number[];
  rate: number;
}

export interface ExportRequest {
  /** A saved file. */
  path: string;
  sets: string[];
  output: string;
  /** Long options of `render` without their dashes, from those that `exportOptions` lists. A switch has `true`. */
  options: Record<string, string | true>;
}

export interface ExportOption {
  name: string;
  help: string;
  /** What help calls its value; `null` for a switch. */
  value: string | null;
  offers: string[];
}

export interface ExportState {
  state: "idle" | "running" | "done" | "failed" | "cancelled";
  /** Quoted for a shell, to run in the scene's folder. */
  command: string;
  done: number;
  frames: number;
  message: string;
}

/** Any answer but 200: 409 for a stale request or a changed file, 422 for a scene's error, 500 for a crash. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.message);
  }
}

const token = new URLSearchParams(location.search).get("token") ?? "";

export const address = (route: string, query: Record<string, string> = {}) =>
  `/api/${route}?${new URLSearchParams({...query, token}).toString()}`;

async function post(route: string, body: object, signal?: AbortSignal): Promise<Response> {
  const headers = {"Content-Type": "application/json"};
  const response = await fetch(address(route), {method: "POST", headers, body: JSON.stringify(body), signal});
  if (response.ok) return response;
  throw new ApiError(response.status, (await response.json()) as Problem);
}

const call = async <Answer>(route: string, body: object = {}) => (await (await post(route, body)).json()) as Answer;

export const api = {
  session: () => call<Session>("session"),
  keys: () => call<KeyTables>("keys"),
  library: () => call<Library>("library"),
  /** A JPEG of 160x90 frames, one below the other. It is a GET, for an `img`. */
  thumbnail: (of: {builtin: string} | {path: string}) => address("thumbnail", of),
  /** A missing file opens as an empty scene. */
  open: (what: {path: string} | {builtin: string}) => call<OpenedFile>("open", what),
  stamp: (path: string) => call<{stamp: string | null}>("stamp", {path}),
  /** Fails with 409 unless the file still has this stamp. It keeps the file's encoding, and drops its draft. */
  save: (path: string, text: string, stamp: string | null) => call<{stamp: string}>("save", {path, text, stamp}),
  /** Those of this folder, latest first. */
  drafts: () => call<Draft[]>("drafts"),
  keepDraft: (draft: Draft) => call<object>("keep-draft", draft),
  dropDraft: (path: string) => call<object>("drop-draft", {path}),

  /** The answer is a 32-bit little-endian length, so many bytes of JSON, and then a PNG or a JPEG. */
  async frame(request: FrameRequest, signal?: AbortSignal): Promise<{info: FrameInfo; picture: Blob}> {
    const bytes = await (await post("frame", request, signal)).arrayBuffer();
    const length = new DataView(bytes).getUint32(0, true);
    const info = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length))) as FrameInfo;
    return {info, picture: new Blob([new Uint8Array(bytes, 4 + length)])};
  },
  music: (scene: SceneRequest) => call<Music>("music", scene),
  /** The soundtrack of up to ten seconds from a frame on: 48 kHz stereo, as interleaved 32-bit floats. */
  async sound(scene: SceneRequest, frame: number, frames: number): Promise<Float32Array> {
    return new Float32Array(await (await post("sound", {...scene, frame, frames})).arrayBuffer());
  },

  exportOptions: () => call<{extensions: string[]; options: ExportOption[]}>("export-options"),
  /** The command that `startExport` would run, and whether its output is there already. */
  exportCommand: (request: ExportRequest) => call<{command: string; exists: boolean}>("export-command", request),
  startExport: (request: ExportRequest) => call<ExportState>("start-export", request),
  exportState: () => call<ExportState>("export-state"),
  cancelExport: () => call<ExportState>("cancel-export"),
};
