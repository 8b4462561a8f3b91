// The map on paper, with spaces that take real dice. A screen never shows it.
import { html, range } from "../../ui.js";

export const MARKS = { ordinary: "O", safe: "S", gap: "." };
export const columnName = (index) => String.fromCharCode("A".charCodeAt(0) + index);

/** A game's map as its drawing: a list of marks for each level, top first. */
export const rowsOf = (map) =>
  map.map(({ spaces }) =>
    range(spaces.at(-1).column).map((index) => {
      const space = spaces.find(({ column }) => column === index + 1);
      return space ? MARKS[space.safe ? "safe" : "ordinary"] : MARKS.gap;
    }),
  );

export function PrintedMap({ rows, rules }) {
  const columns = Math.max(
    ...rows.map((row) => row.findLastIndex((mark) => mark !== MARKS.gap) + 1),
  );
  const escape = `${rules.escape_dice}D6${rules.escape_bonus ? `+${rules.escape_bonus}` : ""}`;
  const cell = (mark, level, index) => {
    if (mark === MARKS.ordinary) return html`<div class="space">${level}${columnName(index)}</div>`;
    if (mark !== MARKS.safe) return html`<div />`;
    return html`<div class="space safe">${level === rows.length ? "Penthouse" : "Safe Room"}</div>`;
  };
  return html`
    <div class="hr-paper">
      <h2>High-Rise <small>by Brian Train (BTR Games, 2024). Map drawn by Storeyteller.</small></h2>
      <div class="plan" style=${{ "--columns": columns + 1 }}>
        ${rows.map((row, nth) => {
          const level = rows.length - nth;
          return html`<div class="rating">Level ${level} Passive</div>
            ${range(columns).map((index) => cell(row[index], level, index))}`;
        })}
      </div>
      <p class="track">
        Special Actions ${range(rules.specials).map((nth) => html`<span>${nth + 1}</span>`)}
      </p>
      <p>
        <b>Runner:</b> lower this level or the next by 2; run along this level; climb to an adjacent
        space by rolling over its level; or spend Special Actions, each to weaken any level by a
        die, push a Patrol or enter a Safe Room. <b>Gatekeeper:</b> move a Patrol at 1 rating a
        step, or turn one over; then you may announce a Capture. <b>Capture (our ruling):</b> the
        Runner must beat the adjacent Patrols plus the level’s Passive rating with ${escape}, and
        those Patrols then leave the game.
      </p>
    </div>
  `;
}
