// The keys that match a search, ready to edit.

import {searchKeys, type Match} from "../../model/key_search";
import {samePath, type Path} from "../../model/value";
import {keys} from "../../state/document";
import {Params} from "./params";
import {shown} from "./store";
import {addItem, chooseKind} from "./structure";
import {ITEM_SECTIONS, labelOf, Member} from "./tree";

const MOST_MATCHES = 30;

function KindOffer({match: {path, key, kind}, onTaken}: {match: Match; onTaken: () => void}) {
  if (!kind) return null;
  const take = () => {
    (key.type === "kinds" ? addItem : chooseKind)(path, key, kind);
    onTaken();
  };
  const verb = key.type === "kinds" ? "Add" : "Use";
  return (
    <div class="key default">
      <span class="name clipped">{kind.name}</span>
      <div class="editor">
        <button aria-label={`${verb} ${kind.name} in ${labelOf(path)}`} onClick={take}>
          {verb}
        </button>
      </div>
      <p class="help">{kind.help}</p>
    </div>
  );
}

/** Within an item, and then within the scene's own keys. */
export function Matches({item, query, onTaken}: {item: Path | undefined; query: string; onTaken: () => void}) {
  const search = (root: Path) => searchKeys(keys.value, shown.value, root, query);
  const isListedElsewhere = ({path: [first]}: Match) => [...ITEM_SECTIONS, "params", "locals"].includes(String(first));
  const matches = [...(item ? search(item) : []), ...search([]).filter((match) => !isListedElsewhere(match))];
  const placeOf = (match: Match | undefined) => match && (match.kind ? match.path : match.path.slice(0, -1));
  return (
    <div class="matches" role="group" aria-label="Keys found">
      <Params section="params" query={query} />
      {matches.slice(0, MOST_MATCHES).map((match, i) => {
        const place = placeOf(match) ?? [];
        const trail = place
          .slice(Number(place[0] === item?.[0]))
          .map((step) => (typeof step === "number" ? step + 1 : step));
        return (
          <div key={JSON.stringify([match.path, match.kind?.name])}>
            {!samePath(place, placeOf(matches[i - 1])) && <h3 class="clipped">{trail.join(" › ") || "scene"}</h3>}
            {match.kind ? (
              <KindOffer match={match} onTaken={onTaken} />
            ) : (
              <Member path={match.path} row={match.key} explained />
            )}
          </div>
        );
      })}
      {matches.length > MOST_MATCHES && <p class="note">And {matches.length - MOST_MATCHES} more.</p>}
      {!matches.length && <p class="note">No other key matches.</p>}
    </div>
  );
}
