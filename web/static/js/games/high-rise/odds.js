// What a move would come to, in words, before it is made.
import { html } from "../../ui.js";

/** Rounding never makes a risk look like a certainty. */
export function percent(chance) {
  const rounded = Math.round(100 * chance);
  if (rounded === 0 && chance > 0) return "<1%";
  return rounded === 100 && chance < 1 ? ">99%" : `${rounded}%`;
}

const WORTH_A_WARNING = 0.2;
export const isRisky = ({ threat }) => threat?.chance >= WORTH_A_WARNING;

const SPECIAL = "Costs one Special Action.";

function effect({ command, preview }) {
  switch (command.type) {
    case "climb":
      return `${percent(preview.chance)} to get there.`;
    case "lower":
      return `Its rating becomes ${preview.rating}. No roll.`;
    case "weaken":
      return `Its rating drops by a die. ${SPECIAL}`;
    case "hide":
    case "push":
      return SPECIAL;
    case "march":
      return `Arrives rated ${preview.rating}.`;
    case "reset":
      return `Its die turns over to ${preview.rating}.`;
    default:
      return "";
  }
}

function danger({ capture, threat, threat_if_failed: below }) {
  if (below?.chance) {
    const there = percent(threat?.chance ?? 0);
    return `Risk of Capture: up to ${there} there, or ${percent(below.chance)} if it fails.`;
  }
  if (capture)
    return `A Capture would be strength ${capture.strength}, with ${percent(capture.chance)} to succeed.`;
  if (threat) return `Risk of Capture straight after: up to ${percent(threat.chance)}.`;
  return threat === null ? "Out of the Patrols’ reach." : "";
}

export const outlook = (move) => `${effect(move)} ${danger(move.preview)}`.trim();

function Chance({ chance, children }) {
  return html`
    <div class="hr-chance">
      <b>${percent(chance)}</b>
      <span>${children}</span>
      <i style=${{ width: `${100 * chance}%` }} />
    </div>
  `;
}

/** The odds of the roll that is coming, or that the Gatekeeper may call for. */
export function Stakes({ view }) {
  const { capture, climb_chance: climb } = view;
  if (climb !== null) return html`<${Chance} chance=${climb}>to make the climb<//>`;
  if (!capture) return null;
  const parts = view.patrols
    .filter((patrol) => capture.patrols.includes(patrol.name))
    .map((patrol) => `${patrol.rating} (${patrol.name})`);
  const sum = [...parts, `${view.ratings[view.level - 1]} (Passive)`].join(" + ");
  return html`<${Chance} chance=${capture.chance}
    >to capture, at strength ${capture.strength}<small>${sum}</small><//
  >`;
}
