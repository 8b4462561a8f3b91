// The cards that every game's moments are made of.
import { Die } from "../parts/die.js";
import { html, range } from "../ui.js";
import { scatter } from "./scatter.js";

const MOST_DICE_NAMED = 6;
const TUMBLING_BLOCKS = 16;
const CONFETTI = 44;

/** A heading that is as large as its length allows. */
export const Headline = ({ text }) =>
  html`<h2 class="show-headline" style=${{ "--letters": text.length }}>${text}</h2>`;

export const Card = ({ kind, art, kicker, title, line, children }) => html`
  <div class="show-card" data-kind=${kind}>
    ${art}
    <div class="show-card-words">
      ${kicker && html`<p class="show-kicker">${kicker}</p>`}
      ${title && html`<${Headline} text=${title} />`}
      ${line && html`<p class="show-line">${line}</p>`}
      ${children}
    </div>
  </div>
`;

/** Each die has a `value`, and may have an `owner` and whatever else `Die` takes. */
export const NamedDice = ({ dice }) => html`
  <div class="show-dice" style=${{ "--count": dice.length }}>
    ${dice.map(
      ({ owner, ...die }, nth) => html`
        <figure style=${{ "--nth": Math.min(nth, MOST_DICE_NAMED), "--lean": `${(scatter(nth, die.value) - 0.5) * 14}deg` }}>
          <${Die} ...${die} />
          ${owner && dice.length <= MOST_DICE_NAMED && html`<figcaption>${owner}</figcaption>`}
        </figure>
      `,
    )}
  </div>
`;

export const diceMoment = (key, dice, { kicker, line }) => ({
  key: `dice:${key}`,
  seconds: 3,
  card: html`<${Card} kind="dice" kicker=${kicker}>
    <${NamedDice} dice=${dice} />${line && html`<p class="show-line">${line}</p>`}
  <//>`,
});

const Pieces = ({ kind, count }) => html`
  <div class=${kind} aria-hidden="true">
    ${range(count).map(
      (nth) => html`<i style=${{ "--x": (nth + scatter(nth, 1)) / count, "--y": scatter(nth, 2), "--turn": scatter(nth, 3) - 0.5 }} />`,
    )}
  </div>
`;

export const Confetti = () => html`<${Pieces} kind="show-confetti" count=${CONFETTI} />`;

/** It lasts until the replay has come, if a camera saw the fall. */
export const fallMoment = (key, title, line) => ({
  key: `fall:${key}`,
  seconds: 3.2,
  leadsToReplay: true,
  card: html`<${Card} kind="fall" title=${title} line=${line} art=${html`<${Pieces} kind="show-debris" count=${TUMBLING_BLOCKS} />`} />`,
});

/** One block for each move that is due, filled as they are made. */
export const Tally = ({ made, of, likely = 0 }) => html`
  <p class="show-tally" role="img" aria-label="${made} of ${of} moved${likely ? `, and ${likely} likely` : ""}">
    ${range(of).map((nth) => html`<i data-state=${nth < made ? "made" : nth < made + likely ? "likely" : "owed"} />`)}
  </p>
`;
