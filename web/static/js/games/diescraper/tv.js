import { Die } from "../../parts/die.js";
import { html } from "../../ui.js";
import { Character, castOf } from "./party.js";
import { Cards } from "./setbacks.js";
import { Skyline, Stock } from "./skyscraper.js";
import { Guide, Stakes } from "./stakes.js";

export function Tv({ state }) {
  const { view } = state.game;
  return html`
    <main class="diescraper">
      <section class="site" aria-label="The tower">
        <${Skyline} state=${state} /><${Stock} view=${view} />
      </section>
      <section class="stage" aria-label="The story so far">
        <${Guide} view=${view} />
        <div class="main"><${Stakes} state=${state} /></div>
        ${
          state.last_roll.length > 0 &&
          html`<p class="last-roll">
            Last roll
            ${state.last_roll.map((die) => html`<${Die} value=${die.value} colour=${die.colour} doubtful=${!die.sure} />`)}
          </p>`
        }
      </section>
      <section class="cast" aria-label="The PCs and their Setbacks">
        <div class="party">
          ${castOf(view).map(({ character }) => html`<div class="character"><${Character} character=${character} /></div>`)}
        </div>
        <${Cards} view=${view} />
      </section>
    </main>
  `;
}
