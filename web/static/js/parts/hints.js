// Hints spoil Jenga for some tables, so each screen starts with them off.
import { request } from "../api.js";
import { html, store, usePolling, useState } from "../ui.js";
import { Switch } from "./fields.js";

const FULL_SCALE_G = 0.25;

export const hints = store(localStorage.getItem("hints") === "on");

export function HintsSwitch() {
  const change = (on) => {
    localStorage.setItem("hints", on ? "on" : "off");
    hints.set(on);
  };
  return html`<${Switch} label="Stability hints" on=${hints.use()} onChange=${change} />`;
}

export function Wobble() {
  const [trace, setTrace] = useState([]);
  usePolling(async () => setTrace(await request("GET", "/api/wobble")), 300);
  if (trace.length < 2) return null;
  const height = (g) => 28 - 26 * Math.sqrt(Math.min(1, g / FULL_SCALE_G));
  const points = trace.map((g, index) => `${(index * 200) / (trace.length - 1)},${height(g)}`);
  return html`
    <svg
      class="wobble"
      viewBox="0 0 200 30"
      preserveAspectRatio="none"
      role="img"
      aria-label="The plate’s wobble"
    >
      <polyline points=${points.join(" ")} />
    </svg>
  `;
}
