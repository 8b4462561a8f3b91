// What the players' choices mean, for a table that has not read the rules.
import { classes, html } from "../../ui.js";
import { briefPercent } from "./stakes.js";
import { ICONS } from "./track.js";

const PITCHES = {
  vertical: "Climb. Spend Strain to add blocks.",
  horizontal: "Fight. Spend Pain to win blocks.",
  stationary: "Talk. Recover, at no risk.",
};

const NOTES = {
  bank: "One more die in the finale",
  regain: "Roll a die and share it out",
  reinforce: "Same size, sturdier shape",
  resolve: "Lowers the Target Number",
  "last-stand": "This die is the last, win or lose",
  sacrifice: "They die; roll, rebuild and fight on",
};

/** What a move means, and what it would do to the finale's odds. */
export function Consequence({ view, move: { command, warning }, note = NOTES[command.type] }) {
  const chance = view?.chance_after[command.type];
  const odds = () => {
    const [now, then] = [view.chance, chance].map(briefPercent);
    return now === then ? `Odds stay ${now}` : `Odds ${now} → ${then}`;
  };
  return html`
    ${(warning || note) && html`<small class=${warning ? "warning" : "note"}>${warning || note}</small>`}
    ${chance !== undefined && html`<small class="odds">${odds()}</small>`}
  `;
}

export const Kind = ({ move: { command, label, warning } }) => html`
  <i aria-hidden="true">${ICONS[command.kind]}</i>
  <span>${label}</span>
  <small class=${classes(warning && "warning")}>${warning || PITCHES[command.kind]}</small>
`;
