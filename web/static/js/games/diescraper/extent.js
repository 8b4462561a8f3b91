import { movesOf, play } from "../../live.js";
import { html, useState } from "../../ui.js";

const distinct = (values) => [...new Set(values)];

function Numbers({ label, values, chosen, choose }) {
  return html`
    <div class="row numbers" role="group" aria-label=${label}>
      <span>${label}</span>
      ${values.map(
        (value) =>
          html`<button aria-pressed=${value === chosen} onClick=${() => choose(value)}>
            ${value}
          </button>`,
      )}
    </div>
  `;
}

export const likelyMoved = ({ view: { work } }, referee) => Math.min(work.moved + referee.likely_pulls.length, work.count);

/** How many blocks moved and how tall it stood, starting from what the rig last saw. */
export function ExtentPicker({ game, referee, type, prefix = "" }) {
  const { stock } = game.view;
  const [moved, setMoved] = useState(likelyMoved(game, referee));
  const [storeys, setStoreys] = useState(stock.storeys);
  const moves = movesOf(game, type);
  const fitting = moves.filter(({ command }) => command.moved === moved);
  const gap = ({ command }) => Math.abs(command.storeys - storeys);
  const [chosen] = [...fitting].sort((one, other) => gap(one) - gap(other));
  return html`
    <div class="extent">
      <${Numbers}
        label="Blocks"
        values=${distinct(moves.map((m) => m.command.moved))}
        chosen=${moved}
        choose=${setMoved}
      />
      ${
        distinct(moves.map((m) => m.command.storeys)).length > 1 &&
        chosen &&
        html`<${Numbers}
          label="Storeys"
          values=${fitting.map((m) => m.command.storeys)}
          chosen=${chosen.command.storeys}
          choose=${setStoreys}
        />`
      }
      ${chosen && html`<button class="primary big" onClick=${() => play(chosen.command)}>${prefix}${chosen.label}</button>`}
    </div>
  `;
}
