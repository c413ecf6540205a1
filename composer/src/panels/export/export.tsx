// Renders the scene to a file, by the command line that it shows.

import "./export.css";
import {signal} from "@preact/signals";
import {useEffect, useState} from "preact/hooks";
import {api, type ExportOption, type ExportRequest} from "../../api";
import {stemOf} from "../../model/names";
import {fromNumber} from "../../model/value";
import {closeDialog} from "../../state/dialogs";
import {facts, file, isModified, sets} from "../../state/document";
import {exportState, runExport} from "../../state/export";
import {seconds} from "../../state/playback";
import {attempt, messageOf, report} from "../../state/status";
import {Dialog} from "../../widgets/dialog";
import {IconButton} from "../../widgets/icon";
import {filesWritten, formatName, formatOf, formatsFor, framingOptions, inFormat} from "./formats";

const USUAL = ["size", "fps", "quality", "background"];

/** They last until another scene is opened. */
const choices = signal<Omit<ExportRequest, "sets"> | null>(null);

function ownValue(name: string): string | undefined {
  if (!facts.value) return undefined;
  const {width, height, fps, frames} = facts.value;
  return {size: `${width}x${height}`, fps: fromNumber(fps), duration: fromNumber(frames / fps)}[name];
}

interface OptionProps {
  option: ExportOption;
  value: string | true | undefined;
  onChange: (value: string | true | undefined) => void;
}

function OptionRow({option: {name, help, value: takes, offers}, value, onChange}: OptionProps) {
  return (
    <label title={help}>
      <span>{name}</span>
      {takes === null ? (
        <input
          type="checkbox"
          aria-label={name}
          checked={!!value}
          onChange={() => onChange(value ? undefined : true)}
        />
      ) : (
        <input
          aria-label={name}
          list={`offers-${name}`}
          spellcheck={false}
          placeholder={ownValue(name)}
          value={value === true ? "" : (value ?? "")}
          onInput={(event) => onChange(event.currentTarget.value || undefined)}
        />
      )}
      <span class="dim clipped">{help}</span>
      <datalist id={`offers-${name}`}>
        {offers.map((offer) => (
          <option key={offer} value={offer} />
        ))}
      </datalist>
    </label>
  );
}

function Progress() {
  if (!exportState.value) return null;
  const {state, done, frames, message} = exportState.value;
  if (state === "failed") return <span class="bad">{message}</span>;
  if (state !== "running") return <span>{state === "done" ? `Done. ${message}` : "Cancelled."}</span>;
  return (
    <>
      <progress class="grow" aria-label="Progress" value={done} max={frames || 1} />
      <span class="dim">{frames ? `${done} of ${frames} frames` : "Starting"}</span>
    </>
  );
}

/** The command line for a request, or why there is none. */
function useCommand(request: ExportRequest) {
  const [answer, setAnswer] = useState({text: "", bad: false});
  useEffect(() => {
    let wanted = true;
    api.exportCommand(request).then(
      ({command}) => wanted && setAnswer({text: command, bad: false}),
      (error: unknown) => wanted && setAnswer({text: messageOf(error), bad: true}),
    );
    return () => (wanted = false);
  }, [JSON.stringify(request)]);
  return answer;
}

export function ExportDialog() {
  const path = file.value?.path ?? "";
  const usual = {path, output: `output/${stemOf(path)}${facts.value?.transparent ? ".mov" : ".mp4"}`, options: {}};
  const request: ExportRequest = {...(choices.value?.path === path ? choices.value : usual), sets: sets.value};
  const command = useCommand(request);
  const [offered, setOffered] = useState<{extensions: string[]; options: ExportOption[]} | null>(null);
  const [inTheWay, setInTheWay] = useState("");
  const [failure, setFailure] = useState("");
  const [copied, setCopied] = useState("");
  useEffect(() => {
    api.exportOptions().then(setOffered, (error: unknown) => {
      report(error);
      closeDialog();
    });
  }, []);
  if (!offered) return null;

  const running = exportState.value?.state === "running";
  const format = formatOf(request.output);
  const shownFirst = [...framingOptions(format), ...USUAL];

  function choose(changes: Partial<ExportRequest>) {
    choices.value = {...request, ...changes};
    if (!running) exportState.value = null;
    setInTheWay("");
    setFailure("");
  }

  function optionRow(option: ExportOption) {
    const {[option.name]: value, ...others} = request.options;
    const onChange: OptionProps["onChange"] = (to) =>
      choose({options: to ? {...request.options, [option.name]: to} : others});
    return <OptionRow key={option.name} option={option} value={value} onChange={onChange} />;
  }

  async function submit() {
    const there: string[] = [];
    for (const output of inTheWay ? [] : filesWritten(request))
      if ((await api.exportCommand({...request, output})).exists) there.push(output);
    setInTheWay(there.join(" and "));
    if (!there.length) await runExport(request);
  }

  function onSubmit(event: Event) {
    event.preventDefault();
    setFailure("");
    if (!running) submit().catch((error: unknown) => setFailure(messageOf(error)));
  }

  const copy = () => attempt(navigator.clipboard.writeText(command.text).then(() => setCopied(command.text)));
  const action = inTheWay ? "Replace" : isModified.value || file.value?.stamp === null ? "Save and export" : "Export";
  return (
    <Dialog title="Export" onClose={closeDialog}>
      <form id="export" class="export scrolls" onSubmit={onSubmit}>
        <label>
          <span>format</span>
          <select
            aria-label="Format"
            autofocus
            value={format}
            onChange={(event) => choose(inFormat(request, event.currentTarget.value, seconds.value))}
          >
            {[...new Set([...formatsFor(offered.extensions), format])].map((each) => (
              <option key={each} value={each}>
                {formatName(each)}
              </option>
            ))}
          </select>
        </label>
        <label>
          <span>output</span>
          <input
            class="wide"
            aria-label="Output"
            required
            spellcheck={false}
            value={request.output}
            onInput={(event) => choose({output: event.currentTarget.value})}
          />
        </label>
        {shownFirst.flatMap((name) => offered.options.filter((option) => option.name === name)).map(optionRow)}
        <details>
          <summary>More options</summary>
          {offered.options.filter(({name}) => !shownFirst.includes(name)).map(optionRow)}
        </details>
      </form>
      <div class="export-command">
        <code class={command.bad ? "grow bad" : "grow"} aria-label="Command line">
          {command.text}
        </code>
        {copied === command.text && copied && <span class="dim">Copied</span>}
        <IconButton icon="copy" label="Copy the command line" disabled={command.bad} onClick={copy} />
      </div>
      <footer>
        <div class="export-progress grow" role="status">
          {failure || inTheWay ? <span class="bad">{failure || `This would replace ${inTheWay}.`}</span> : <Progress />}
        </div>
        {running && <button onClick={() => attempt(api.cancelExport())}>Cancel</button>}
        <button class="primary" form="export" disabled={running || command.bad}>
          {action}
        </button>
      </footer>
    </Dialog>
  );
}
