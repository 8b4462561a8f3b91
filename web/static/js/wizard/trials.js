// Levelling the plate, and the test roll and test topple.
import { Die } from "../parts/die.js";
import { html } from "../ui.js";
import { Verdict } from "./aim.js";

export function Level({ setup, send, sensors }) {
  if (sensors.tilt.state !== "ready") {
    return html`<${Verdict}>${sensors.tilt.advice || "Looking for the tilt sensor."}<//>`;
  }
  const { slope, zeroed, half_measured: halfway } = setup;
  const reading = slope
    ? html`<p class="seen">${slope.degrees.toFixed(1)}°</p>
        <${Verdict} good=${slope.level}>${slope.advice}<//>`
    : html`<p class="quiet">Waiting for the plate to be still…</p>`;
  return html`
    <div class="checks">
      <div class="panel stack">
        <h3>Find true level</h3>
        <p>
          ${
            halfway
              ? "Turn the plate half round on the same spot, and let go. Turn it back afterwards."
              : "The sensor’s own error shows when the plate is measured both ways round. Take the tower off, and lay the plate where you will play. Once is enough."
          }
        </p>
        <button
          class=${(halfway || !zeroed) && "primary"}
          onClick=${() => send("level", { turned: halfway })}
        >
          ${halfway ? "It is turned" : zeroed ? "Measure again" : "Measure"}
        </button>
      </div>
      <div class="panel stack" role="status">
        <h3>Slope</h3>
        ${zeroed && !halfway ? reading : html`<p class="quiet">Not measured yet.</p>`}
      </div>
    </div>
  `;
}

function TestRoll({ roll }) {
  if (!roll) return html`<p class="quiet">Waiting for a roll…</p>`;
  const sure = roll.every((die) => die.sure);
  return html`
    <span class="dice"
      >${roll.map((die) => html`<${Die} value=${die.value} doubtful=${!die.sure} />`)}</span
    >
    <${Verdict} good=${sure}>
      ${sure ? "The rig read this roll." : "The rig would have asked about this roll. Try more light."}
    <//>
  `;
}

function TestTopple({ fall }) {
  if (!fall) return html`<p class="quiet">Waiting for a fall…</p>`;
  return html`
    <${Verdict} good>
      ${fall.sure ? "The rig saw the tower fall." : "The rig noticed a fall, and in a game would ask you to confirm it."}
    <//>
  `;
}

export function Trial({ setup, sensors, playing }) {
  const feelsFalls =
    setup.tower.camera || [sensors.tilt, sensors.buttons].some((s) => s.state === "ready");
  return html`
    <div class="checks">
      <div class="panel stack" role="status">
        <h3>Test roll</h3>
        ${
          setup.dice.camera
            ? html`<p>Throw a few dice into the tray.</p>
                <${TestRoll} roll=${setup.trial.roll} />`
            : html`<p>With no dice camera, rolls are tapped in.</p>`
        }
      </div>
      <div class="panel stack" role="status">
        <h3>Test topple</h3>
        ${
          feelsFalls
            ? html`
                <p>Build the tower, take your hands away for a moment, then knock it over.</p>
                ${playing && html`<p class="quiet">A game is open: rebuild the tower as it was before you finish.</p>`}
                <${TestTopple} fall=${setup.trial.fall} />
              `
            : html`<p>With nothing watching the tower, falls are tapped in.</p>`
        }
      </div>
    </div>
  `;
}
