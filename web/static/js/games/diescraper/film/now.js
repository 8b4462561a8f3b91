// What is happening in the film now, told to the players.
import { movesOf } from "../../../live.js";
import { BlockTower } from "../../../show/block-tower.js";
import { Headline, NamedDice, Tally } from "../../../show/cards.js";
import { capital, counted, html } from "../../../ui.js";
import { briefPercent, inFinale, inRuins } from "../stakes.js";
import { SceneArt } from "./art.js";
import { Total } from "./finale.js";
import { KINDS, ownedDie, plotOf, sceneTitle } from "./words.js";

const RESTS = {
  resolve: "Overcome a Setback",
  reinforce: "Rebuild stronger",
  regain: "Regain Strain or Pain",
  bank: "Bank a block",
};

const sceneName = (scene) => `Scene ${scene.number} · ${capital(scene.kind)}`;
const actorOf = (view) => view.characters[view.actions.at(-1).pc].name;
const towerOf = (view) => ({
  layers: view.blueprint,
  mark: view.goal_storeys && { storeys: view.goal_storeys, label: `${view.goal_storeys} storeys` },
  fallen: inRuins(view),
});

const Kinds = ({ game }) => html`
  <ul class="film-choices">
    ${movesOf(game, "start-scene").map(
      ({ command: { kind }, warning }) => html`
        <li data-kind=${kind} data-state=${warning ? "doomed" : undefined}>
          <${SceneArt} kind=${kind} /><b>${capital(kind)}</b><span>${warning ? "Ill-advised now" : KINDS[kind].pitch}</span>
        </li>
      `,
    )}
  </ul>
`;

const Rests = ({ game }) => html`
  <ul class="film-choices">
    ${Object.entries(RESTS)
      .filter(([type]) => movesOf(game, type).length)
      .map(([type, words]) => html`<li data-kind="stationary"><b>${words}</b><span>Odds ${briefPercent(game.view.chance_after[type])}</span></li>`)}
  </ul>
`;

function task({ game, referee }) {
  const { scenes, work, goal_storeys: goal } = game.view;
  const climbing = scenes.at(-1).kind === "vertical";
  return {
    title: `${climbing ? "Add" : "Pull"} ${counted(work.count, "block")}`,
    line: climbing ? goal && `Reach ${goal} storeys` : "Every block joins the victory pool",
    tally: { made: work.moved, of: work.count, likely: referee.likely_pulls.length },
  };
}

function building(state) {
  const { view } = state.game;
  const { villain, scheme } = plotOf(view);
  const size = `${counted(view.stock.blocks, "block")}, ${counted(view.stock.storeys, "storey")}`;
  const tower = html`<${BlockTower} state=${state} layers=${view.blueprint} />`;
  if (view.rebuild === "opening") {
    return { kicker: "The Mastermind", title: villain, line: scheme, tower, body: html`<p class="film-size">The tower rises: ${size}</p>` };
  }
  const kicker = { fall: "The tower has fallen", accident: "Only an accident", stronger: "Stronger this time" }[view.rebuild];
  return { kicker, title: "It rises again", tower, body: html`<p class="film-size">${size}</p>` };
}

function finale(view) {
  const { villain } = plotOf(view);
  const need = `${view.target - view.total} to go`;
  const body = html`<${Total} view=${view} />`;
  if (view.phase === "showdown") {
    return { kicker: `The finale · ${counted(view.stock.pool, "action")} left`, title: `Face ${villain}`, body };
  }
  if (view.phase === "deciding") {
    return { kicker: `The tower has fallen · ${need}`, title: `${actorOf(view)} must choose`, body };
  }
  const doing = view.phase === "shifting" ? "moves a block" : "rolls";
  return { kicker: `The finale · ${need}`, title: `${actorOf(view)} ${doing}`, body };
}

function happening(state) {
  const { game } = state;
  const { view } = game;
  const scene = view.scenes.at(-1);
  if (view.rebuild) return building(state);
  if (inFinale(view)) return finale(view);
  if (view.phase === "between") {
    const left = view.rules.scenes - view.scenes.length;
    const kicker = `${counted(left, "scene")} to the roof`;
    return { kicker, title: `Choose scene ${view.scenes.length + 1}`, body: html`<${Kinds} game=${game} />` };
  }
  const kicker = sceneName(scene);
  const tower = html`<${BlockTower} state=${state} ...${towerOf(view)} />`;
  if (view.phase === "tallying") return { kicker, title: "The tower falls", tower };
  if (view.phase === "moving") {
    const { title, line, tally } = task(state);
    return { kicker, title, line, tower, body: html`<${Tally} ...${tally} />` };
  }
  const told = { kicker, title: sceneTitle(scene), line: view.scheme_step };
  if (view.phase === "resting") return { ...told, body: html`<${Rests} game=${game} />` };
  const dice = scene.dice.map(({ value, pc }) => ownedDie(view, value, pc));
  if (dice.length) return { ...told, body: html`<${NamedDice} dice=${dice} />` };
  const pitch = view.phase === "rolling" ? `Each die costs 1 ${KINDS[scene.kind].track}` : scene.result || "Getting their breath back";
  return { ...told, body: html`<div class="film-waiting"><${SceneArt} kind=${scene.kind} /><p class="film-size">${pitch}</p></div>` };
}

export function Now({ state }) {
  const { kicker, title, line, body, tower } = happening(state);
  return html`
    <div class="film-now" data-state=${tower ? "tower" : "wide"} aria-live="polite">
      <div class="film-words">
        <p class="show-kicker">${kicker}</p>
        <${Headline} text=${title} />
        ${line && html`<p class="show-line">${line}</p>`}
        <div class="film-body">${body}</div>
      </div>
      ${tower}
    </div>
  `;
}

/** What the TV says while hands are at the tower. */
export function pullOf(state) {
  const { view } = state.game;
  const tower = towerOf(view);
  if (view.phase === "moving") return { kicker: sceneName(view.scenes.at(-1)), ...task(state), tower };
  if (view.phase === "shifting") {
    return { kicker: "The finale", title: actorOf(view), line: `One block, with ${view.target - view.total} to go`, tower };
  }
  return { kicker: inFinale(view) ? "The finale" : plotOf(view).building, title: "Steady", tower };
}
