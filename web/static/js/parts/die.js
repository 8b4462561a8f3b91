import { classes, html, rgb } from "../ui.js";

const CORNERS = [
  [27, 27],
  [73, 73],
  [73, 27],
  [27, 73],
  [27, 50],
  [73, 50],
];

function pips(value) {
  return [...CORNERS.slice(0, value - (value % 2)), ...(value % 2 ? [[50, 50]] : [])];
}

export function Die({ value, colour, doubtful }) {
  const dark = colour && 0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2] < 140;
  return html`
    <svg
      class=${classes("die", dark && "dark", doubtful && "doubtful")}
      viewBox="0 0 100 100"
      role="img"
      aria-label="${value}${doubtful ? ", unsure" : ""}"
    >
      <rect x="3" y="3" width="94" height="94" rx="18" style=${colour && { fill: rgb(colour) }} />
      ${pips(value).map(([x, y]) => html`<circle cx=${x} cy=${y} r="9.5" />`)}
    </svg>
  `;
}

export const Dice = ({ values }) =>
  html`<span class="dice">${values.map((value) => html`<${Die} value=${value} />`)}</span>`;
