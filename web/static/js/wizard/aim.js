// Aiming one camera, and the quick check of both on a later night.
import { Switch } from "../parts/fields.js";
import { capital, html } from "../ui.js";
import { Region } from "./region.js";

const TASKS = {
  dice: "Drag the corners to the inside of the tray.",
  tower:
    "Turn the picture upright. Drag the corners loosely around the tower, with room for it to grow.",
};

export const Verdict = ({ good, children }) =>
  html`<p class="verdict ${good ? "good" : "bad"}">
    <i aria-hidden="true">${good ? "✓" : "!"}</i>${children}
  </p>`;

function Findings({ look }) {
  if (!look) return html`<p class="quiet">Looking…</p>`;
  return html`
    ${look.seen && html`<p class="seen">${look.seen}</p>`}
    ${look.advice.map((words) => html`<${Verdict}>${words}<//>`)}
    ${!look.advice.length && html`<${Verdict} good>The aim is good.<//>`}
  `;
}

export function Aim({ step: subject, setup, send }) {
  const aim = setup[subject];
  const look = setup.looks[subject];
  const change = (values) => send("settings", { [subject]: values });
  return html`
    <div class="aiming">
      <${Region}
        key=${subject}
        subject=${subject}
        region=${aim.region}
        marks=${look?.marks}
        onChange=${(region) => change({ region })}
      />
      <div class="stack">
        <p>${TASKS[subject]}</p>
        <div class="pair" data-repeats>
          <button onClick=${() => change({ rotation: (aim.rotation + 90) % 360 })}>Turn</button>
          <button onClick=${() => send("metering")}>Refocus</button>
        </div>
        <${Switch}
          label="Finer, slower picture"
          on=${aim.fine}
          onChange=${(fine) => change({ fine })}
        />
        <div class="stack" role="status"><${Findings} look=${look} /></div>
      </div>
    </div>
  `;
}

export function CheckAim({ setup, send, sensors, adjust }) {
  const subjects = ["dice", "tower"].filter((subject) => setup[subject].camera);
  const faults = ["tilt", "buttons"].filter((name) => sensors[name].state === "offline");
  return html`
    <p>
      ${subjects.length ? "Stand the tower up, and put a die in each corner of the tray." : "No camera is set up."}
    </p>
    <div class="checks">
      ${subjects.map(
        (subject) => html`
          <div class="panel stack" role="group" aria-label=${capital(subject)}>
            <${Region}
              subject=${subject}
              region=${setup[subject].region}
              marks=${setup.looks[subject]?.marks}
            />
            <${Findings} look=${setup.looks[subject]} />
            <button onClick=${() => adjust(subject)}>Adjust the ${subject} camera</button>
          </div>
        `,
      )}
    </div>
    <div class="row">
      ${subjects.length > 0 && html`<button onClick=${() => send("metering")}>Refocus</button>`}
      ${setup.zeroed && setup.slope && html`<${Verdict} good=${setup.slope.level}>${setup.slope.advice}<//>`}
      ${faults.map((name) => html`<${Verdict}>${sensors[name].advice}<//>`)}
    </div>
  `;
}
