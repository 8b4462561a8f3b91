// What the players' choices mean, for a table that has not read the rules.
import { classes, html } from "../../ui.js";
import { percent } from "./stakes.js";
import { ICONS } from "./track.js";

const PITCHES = {
  vertical: "Climb. Spend Strain to add blocks.",
  horizontal: "Fight. Spend Pain to win blocks.",
  stationary: "Talk. Recover, at no risk.",
};

export const NOTES = {
  bank: "One more die in the finale",
  regain: "Roll a die and share it out",
  reinforce: "Same size, sturdier shape",
  resolve: "Lowers the Target Number",
  "last-stand": "This die is the last, win or lose",
  sacrifice: "They die; roll, rebuild and fight on",
};

export function restNote(view, { command }) {
  const chance = view.chance_after[command.type];
  const helps = chance >= view.chance + 0.01;
  return helps ? `Finale odds rise to ${percent(chance)}` : NOTES[command.type];
}

export const Kind = ({ move: { command, label, warning } }) => html`
  <i aria-hidden="true">${ICONS[command.kind]}</i>
  <span>${label}</span>
  <small class=${classes(warning && "warning")}>${warning || PITCHES[command.kind]}</small>
`;
