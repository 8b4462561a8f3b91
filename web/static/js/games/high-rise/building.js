// The map, with its pieces and whatever may be tapped.
import { Die } from "../../parts/die.js";
import { classes, html } from "../../ui.js";
import { levelPlace, patrolPlace, spacePlace } from "./choosing.js";
import { isRisky, percent } from "./odds.js";

export const RunnerIcon = () => html`
  <svg class="hr-runner" viewBox="0 0 40 40" aria-hidden="true">
    <circle cx="20" cy="20" r="19" />
    <circle class="head" cx="24" cy="9.5" r="3" />
    <path d="M11 18l4-4 6 1 3 5 5 1M21 15l-3 8 6 4-1 6M18 23l-3 5-6 1" />
  </svg>
`;

function Mark({ move }) {
  const { command, preview } = move;
  if (command.type === "climb") return html`<b>${percent(preview.chance)}</b>`;
  if (command.type === "march") return html`<b>${preview.rating}</b>`;
  return html`<i class="hr-dot" />`;
}

// A move that would change nothing, or lose the game, can be tapped but is not pointed out.
const isOpen = (move) => move && !move.warning;

function Place({ place, name, choosing, kind, style, children }) {
  if (!choosing.canTap(place)) {
    return html`<div class=${kind} style=${style} role="img" aria-label=${name}>${children}</div>`;
  }
  return html`
    <button
      class=${classes(kind, isOpen(choosing.markAt(place)) && "open")}
      style=${style}
      data-place=${place}
      aria-label=${name}
      aria-pressed=${choosing.path.includes(place)}
      onClick=${() => choosing.tap(place)}
    >
      ${children}
    </button>
  `;
}

function Space({ space, level, view, choosing }) {
  const patrol = view.patrols.find((found) => found.space === space.id);
  const place = patrol ? patrolPlace(patrol.name) : spacePlace(space.id);
  const move = !patrol && choosing.markAt(place);
  const striking = move?.preview?.capture?.patrols.includes(move.command.patrol);
  const risky = move && move.command.type !== "push" && isRisky(move.preview);
  const top = level === view.map.length;
  const room = space.safe && (top ? "Penthouse" : "Safe Room");
  const name = [
    space.name,
    room,
    space.id === view.runner && "the Runner",
    patrol && `Patrol ${patrol.name}, rated ${patrol.rating}`,
    move?.preview?.chance !== undefined && `${percent(move.preview.chance)} to climb`,
    move?.preview?.rating && `arrives rated ${move.preview.rating}`,
    striking && "beside the Runner",
    risky && "risks a Capture",
  ];
  const kind = classes(
    "hr-space",
    space.safe && (top ? "penthouse" : "safe"),
    view.phase === "climbing" && view.aim === space.id && "aimed",
    (striking || risky) && "striking",
    (patrol || space.id === view.runner) && "taken",
  );
  return html`
    <${Place}
      place=${place}
      name=${name.filter(Boolean).join(", ")}
      choosing=${choosing}
      kind=${kind}
      style=${{ gridRow: view.map.length + 1 - level, gridColumn: space.column }}
    >
      ${room ? html`<span>${top ? "Pent\u00adhouse" : "Safe"}</span>` : html`<small>${space.name}</small>`}
      ${move && !room && html`<${Mark} move=${move} />`}
    <//>
  `;
}

function Pieces({ view }) {
  const at = (id) => {
    const row = view.map.findIndex((floor) => floor.spaces.some((space) => space.id === id));
    const { column } = view.map[row].spaces.find((space) => space.id === id);
    return { translate: `${100 * (column - 1)}% ${100 * row}%` };
  };
  return html`
    ${view.patrols.map(
      ({ name, space, rating }) => html`
        <div key=${name} class="hr-piece patrol" style=${at(space)} aria-hidden="true">
          <${Die} key=${rating} value=${rating} /><b>${name}</b>
        </div>
      `,
    )}
    ${
      view.level > 0 &&
      html`<div
        key="runner"
        class=${classes("hr-piece", view.cause === "captured" && "caught")}
        style=${at(view.runner)}
      >
        <${RunnerIcon} />
      </div>`
    }
  `;
}

function Rating({ level, view, choosing }) {
  const rating = view.ratings[level - 1];
  const weakening = view.phase === "weakening" && view.aim === level;
  return html`
    <${Place}
      place=${levelPlace(level)}
      name="Level ${level}, ${rating ? `Passive rating ${rating}` : "not rated yet"}"
      choosing=${choosing}
      kind=${classes("hr-rating", level < view.level && "passed", weakening && "aimed")}
    >
      <b>${level}</b>${rating ? html`<${Die} key=${rating} value=${rating} />` : html`<i />`}
    <//>
  `;
}

export function Building({ view, choosing }) {
  const columns = Math.max(
    ...view.map.flatMap((floor) => floor.spaces.map((space) => space.column)),
  );
  return html`
    <section class="hr-building" aria-label="The building" style=${{ "--columns": columns }}>
      <div class="hr-ratings">
        ${view.map.map(({ level }) => html`<${Rating} level=${level} view=${view} choosing=${choosing} />`)}
      </div>
      <div class="hr-floors">
        ${view.map.flatMap(({ level, spaces }) =>
          spaces.map(
            (space) =>
              html`<${Space}
                key=${space.id}
                space=${space}
                level=${level}
                view=${view}
                choosing=${choosing}
              />`,
          ),
        )}
        <${Pieces} view=${view} />
      </div>
    </section>
  `;
}
