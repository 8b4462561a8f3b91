// Starting a game, or going back to one.
import { attempt, newId, useFetched } from "../api.js";
import { useGameViews } from "../games.js";
import { SavedGames } from "../parts/saved-games.js";
import { html, useState } from "../ui.js";

export function Lobby({ state, opened }) {
  const catalogue = useFetched("/api/catalogue");
  const [draft, setDraft] = useState(null);
  const views = useGameViews(draft?.entry.name);
  const start = async (setup) => {
    if (await attempt("POST", "/api/games", { game: draft.entry.name, id: draft.id, setup }))
      opened();
  };
  if (views) {
    return html`
      <main class="lobby">
        <${views.Setup} help=${draft.entry.setup} start=${start} back=${() => setDraft(null)} />
      </main>
    `;
  }
  return html`
    <main class="lobby">
      ${
        catalogue &&
        html`
          <section class="stack">
            <h2>Start a game</h2>
            <div class="posters">
              ${catalogue.map(
                (entry) => html`
                  <button class="poster" onClick=${() => setDraft({ entry, id: newId() })}>
                    <b>${entry.title}</b>
                    <span>${entry.blurb}</span>
                    <small>${entry.credit}</small>
                  </button>
                `,
              )}
            </div>
          </section>
          <${SavedGames} catalogue=${catalogue} state=${state} opened=${opened} />
        `
      }
    </main>
  `;
}
