import { RemoteRoll } from "../../parts/remote.js";
import { html } from "../../ui.js";
import { OwnMoves } from "./own-moves.js";
import { Character } from "./party.js";
import { Plan } from "./plan.js";
import { Cards } from "./setbacks.js";
import { Stock } from "./skyscraper.js";
import { Guide, Stakes } from "./stakes.js";

// The question that follows a fall is the GM's to answer.
const FALLEN = { step: "It fell!", detail: "The GM is counting the blocks that were safely moved." };

export function Player({ state, seat }) {
  const { game } = state;
  const { view } = game;
  const character = view.characters[seat];
  if (!character) return html`<main class="waiting"><p>That PC is no longer in the game</p></main>`;
  return html`
    <main class="stack own">
      <div class="character">
        <${Character} character=${{ ...character, unowned: view.unowned_boxes[seat] }} />
        <span class="quiet">${character.concept}</span>
      </div>
      <${RemoteRoll} state=${state} seat=${seat} />
      <${OwnMoves} game=${game} seat=${seat} />
      <${Guide} view=${view.phase === "tallying" ? { ...view, guide: FALLEN } : view} referee=${state.referee} />
      ${view.rebuild ? html`<${Plan} layers=${view.blueprint} />` : html`<${Stakes} state=${state} />`}
      <${Stock} view=${view} />
      <${Cards} view=${view} />
    </main>
  `;
}
