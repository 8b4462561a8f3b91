// What is happening at the tower, in the same words on every screen.
import { html, range } from "../../ui.js";
import { Named } from "./names.js";

export function Guide({ state: { game, referee } }) {
  const { guide, advice, asked, pulled, settling, purpose, active } = game.view;
  const detail = referee.remote_seats.includes(active) ? game.view.remote_detail : guide.detail;
  return html`
    <div class="now" role="status" tabindex="0">
      <small>${game.chapter}</small>
      <h2><${Named} view=${game.view} text=${guide.title} />${settling && referee.countdown !== null && html` <span aria-hidden="true">${referee.countdown}</span>`}</h2>
      ${purpose && html`<p class="purpose">${purpose}</p>`}
      <p>${referee.likely_pulls?.length ? `A block seems to be out of storey ${referee.likely_pulls[0].storey + 1}. It counts when it is on top.` : detail}</p>
      ${asked > 0 && html`<p class="pulls" role="img" aria-label="${pulled} of ${asked} pulled">${range(asked).map((nth) => html`<i data-state=${nth < pulled ? "made" : "owed"} />`)}</p>`}
      ${advice && html`<p class="advice">${advice}</p>`}
    </div>
  `;
}

export const Rounds = ({ view, most }) => html`
  <ol class="rounds" aria-label="The last falls">
    ${view.rounds
      .map((round, nth) => ({ ...round, nth }))
      .filter(({ cause }) => cause)
      .slice(-most)
      .reverse()
      .map(({ nth, outcome, height }) => html`<li><b>${nth + 1}</b><span>${outcome}</span><small>${height}</small></li>`)}
  </ol>
`;
