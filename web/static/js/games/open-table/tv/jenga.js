// Jenga on the TV: the tower in a spotlight, whose turn it is, the wins and the records.
import { BlockTower } from "../../../show/block-tower.js";
import { Card, Confetti, Headline, fallMoment } from "../../../show/cards.js";
import { LastRoll } from "../../../show/last-roll.js";
import { Show, Subtitle } from "../../../show/show.js";
import { counted, html } from "../../../ui.js";
import { nameOf, present, standing } from "../players.js";
import { useRecords } from "../records.js";
import { useBrokenRecords } from "./broken-records.js";
import { throwMoment } from "./throws.js";

function happening(view, referee) {
  const name = nameOf(view, view.active) ?? "Someone";
  if (view.phase === "ended") return { title: view.verdict, line: `${counted(view.rounds.length, "round")} played` };
  if (view.phase === "building") {
    return view.fall ? { title: view.fall.outcome, line: view.fall.culprit } : { title: "The tower rises", line: `${view.rules.blocks} blocks, three to a storey` };
  }
  if (view.settling) {
    const next = present(view).find(({ seat }) => seat > view.active) ?? present(view)[0];
    return { title: "Will it stand?", line: `${name} has placed the block.${next ? ` ${next.name} is next.` : ""}` };
  }
  return { title: `${name}’s turn`, line: view.in_hand ? "The block is out" : referee.likely_pulls.length ? "A block seems to be out" : "" };
}

function momentsOf(view, broken) {
  const { fall, rounds } = view;
  const cheer = (key, sound, card) => ({ key, seconds: 5, sound, card: html`<${Card} kind="cheer" ...${card} />` });
  const art = html`<${Confetti} />`;
  const records = broken.map((words) => html`<p class="show-line">${words}</p>`);
  const fallen = view.phase === "building" && fall;
  return [
    throwMoment(view),
    fallen && fallMoment(rounds.length, "Timber!", fall.culprit),
    fallen && fall.winner !== null && cheer(`round:${rounds.length}`, "success", { art, kicker: `Round ${rounds.length}`, title: fall.outcome, line: `${fall.height}, after ${counted(fall.moves, "move")}` }),
    broken.length > 0 && cheer(`record:${rounds.length}`, "fanfare", { kind: "record", art, kicker: `With ${view.rules.blocks} blocks`, title: "New record", children: records }),
    view.phase === "ended" && cheer("ending", "fanfare", { art, kicker: "The evening is over", title: view.verdict }),
  ].filter(Boolean);
}

const Players = ({ view }) => html`
  <ul class="jenga-players" aria-label="The players" data-state=${present(view).length > 4 ? "many" : "few"}>
    ${present(view).map(
      (player) => html`<li key=${player.seat} data-state=${standing(view, player)}><b>${player.name}</b><span>${counted(player.wins, "win")}</span></li>`,
    )}
  </ul>
`;

export function Jenga({ state }) {
  const { view, chapter } = state.game;
  const { best } = useRecords(state.game);
  const broken = useBrokenRecords(view, best);
  const { title, line } = happening(view, state.referee);
  const over = view.phase !== "playing" && view.fall;
  const ahead = best?.tallest.storeys > view.height.storeys || !view.moves;
  const tower = { layers: view.layers, fallen: Boolean(over), mark: best && ahead && { storeys: best.tallest.storeys, label: "Record" } };
  const next = view.settling ? "The next move" : title;
  const figures = [
    [over ? "It reached" : "Height", over ? view.fall.height : view.height.text],
    ["Moves", view.moves],
  ];
  return html`
    <${Show}
      state=${state}
      look="jenga"
      moments=${momentsOf(view, broken)}
      pull=${{ kicker: `${chapter} · ${view.height.text}`, title: next, line, tower }}
    >
      <div class="table-stage">
        <${BlockTower} state=${state} ...${tower} />
        <${LastRoll} dice=${state.last_roll} />
        <div class="table-words">
          <h1 class="show-kicker">${state.story.title || "Jenga"}${view.rounds.length > 0 && ` · ${chapter}`}</h1>
          <div class="table-now" role="status"><${Headline} text=${title} />${line && html`<p class="show-line">${line}</p>`}</div>
          <dl class="show-figures">${figures.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
          ${
            best &&
            html`<p class="jenga-record" data-state=${broken.length ? "new" : "old"}>
              <b>${broken.length ? "New record" : "Record"}</b> ${best.tallest.text} · ${counted(best.most_moves.moves, "move")}
            </p>`
          }
          <${Players} view=${view} />
          <${Subtitle} state=${state} />
        </div>
      </div>
    <//>
  `;
}
