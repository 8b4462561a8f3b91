// Your hands on the simulated table, beside what its cameras see.
import { attempt } from "../api.js";
import { html, useState } from "../ui.js";
import { Still } from "./still.js";

const COLOURS = ["white", "red", "blue", "green", "yellow", "black"];

export function SimPanel({ state }) {
  const [colour, setColour] = useState(COLOURS[0]);
  const called = state.game?.name === "open-table" ? state.game.view.calls.find((call) => call.wanted.length)?.wanted : undefined;
  const wanted = called?.length ?? (state.referee?.call ? state.referee.call.count - state.referee.gathered.length : 1);
  const jenga = state.game?.name === "open-table" && state.game.view.way === "jenga" && state.game.view.rules;
  const full = jenga && { blocks: jenga.blocks, storeys: Math.ceil(jenga.blocks / 3) };
  const { blocks = 21, storeys = 10 } = full || (state.referee?.tower ?? {});
  // At the open table, a tower is taller than its stack by the blocks that have gone to the top.
  const top = state.referee?.tower && state.game.name === "open-table" && state.game.view.height.top;
  const build = top
    ? { type: "stack", blocks, moved: full ? 0 : 3 * (storeys - 1) + top - blocks }
    : { type: "rebuild", blocks, storeys };
  const button = (label, request) =>
    html`<button onClick=${() => attempt("POST", "/api/sim", request)}>${label}</button>`;
  return html`
    <aside class="sim" aria-label="The simulated table">
      <${Still} path="/api/cameras/tower" label="The simulated tower" milliseconds=${120} />
      <${Still} path="/api/cameras/dice" label="The simulated tray" milliseconds=${120} />
      <div class="row" data-repeats>
        <b>Simulated table</b>
        ${button(wanted > 1 ? `Roll ${wanted}` : "Roll", { type: "roll", count: wanted, colour, sides: called })}
        <select
          aria-label="Dice colour"
          value=${colour}
          onChange=${(e) => setColour(e.target.value)}
        >
          ${COLOURS.map((name) => html`<option>${name}</option>`)}
        </select>
        ${button("Clear tray", { type: "clear-tray" })}
        ${button("Add a block", { type: "add", new_storey: false })}
        ${button("Add a storey", { type: "add", new_storey: true })}
        ${button("Pull", { type: "pull" })} ${button("Poke", { type: "poke" })}
        ${button("Bump", { type: "bump" })}
        ${state.game?.name === "open-table" && button("Move a block", { type: "move-block" })}
        ${button("Topple", { type: "topple" })}
        ${button(`Build ${blocks}/${storeys}`, build)}
      </div>
    </aside>
  `;
}
