import { classes, html } from "../../ui.js";

export const unresolved = (view) => view.setbacks.filter((setback) => !setback.resolved);

export const SetbackText = ({ setback, blank = "A Setback" }) =>
  html`<span class=${classes(!setback.text && "blank")}>${setback.text || blank}</span>`;

export const Cards = ({ view }) => html`
  <div class="cards">
    ${unresolved(view).map((setback) => html`<p class="card"><${SetbackText} setback=${setback} /></p>`)}
  </div>
`;
