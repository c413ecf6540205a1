// A row of a cue sheet: each of its cells, under its column's heading.

import {batch} from "@preact/signals";
import {asNumber} from "../../model/value";
import {asTyped} from "../../model/value_forms";
import {cueFields, setCueField} from "../../state/cues";
import {Expression} from "./editors/expression";
import {Slider} from "./editors/slider";
import {Fault} from "./row";
import {noteEdit} from "./store";

export function SheetRow({index}: {index: number}) {
  return (
    <>
      {cueFields(index).map(([name, value], column) => {
        const path = ["cues", index, name];
        const Editor = asNumber(value) === undefined ? Expression : Slider;
        return (
          <div key={column} class="key">
            <span class="name clipped" title={name}>
              {name}
            </span>
            <div class="editor">
              <Editor
                label={name}
                spec={{name, help: "", type: Editor === Slider ? "real" : "text"}}
                value={value}
                onChange={(to, gesture) =>
                  batch(() => {
                    if (setCueField([index], name, asTyped(to), gesture)) noteEdit(path);
                  })
                }
              />
            </div>
            <Fault path={path} />
          </div>
        );
      })}
    </>
  );
}
