// What is happening and what rides on it: the parts that every screen shows.
import { Die } from "../../parts/die.js";
import { capital, classes, counted, html, range } from "../../ui.js";

const FINALE = ["showdown", "shifting", "deciding", "striking", "ended"];
const MOST_BLOCKS_DRAWN = 24;

export const inFinale = (view) => FINALE.includes(view.phase);
export const percent = (chance) => {
  const rounded = Math.round(chance * 100);
  if (rounded === 0 && chance > 0) return "under 1%";
  return rounded === 100 && chance < 1 ? "over 99%" : `${rounded}%`;
};
export const briefPercent = (chance) =>
  percent(chance).replace("under ", "<").replace("over ", ">");

export const inRuins = (view) => view.tower_down && !["opening", "stronger"].includes(view.rebuild);

/** What colours the stage and the sky. */
export function mood(view) {
  const scene = view.scenes.at(-1);
  if (view.ending) return view.ending;
  if (inRuins(view)) return "ruins";
  if (inFinale(view)) return "finale";
  return scene && !scene.outcome ? scene.kind : "calm";
}

const keepNumbersWithNouns = (words) => words.replace(/(\d) (?=[a-z])/g, "$1\u00a0");

function kicker(view) {
  const scene = view.scenes.at(-1);
  if (view.phase === "ended") return "The end";
  if (view.actions.length) return "The finale";
  if (!scene) return view.plot.scheme;
  if (!scene.outcome) return `Scene ${scene.number} · ${capital(scene.kind)}`;
  const verdict = { success: "Success: ", setback: "Setback: " }[scene.outcome] ?? "";
  const next = inFinale(view) ? ". Now the finale!" : "";
  return `Scene ${scene.number} · ${verdict}${scene.result}${next}`;
}

/** The guide counts the pulls that the camera is not sure of too, so that nobody pulls too many. */
function guideOf(view, referee) {
  const likely = view.phase === "moving" && referee.likely_pulls.length;
  if (!likely) return view.guide;
  const { count, moved } = view.work;
  const toGo = count - moved - likely;
  const doubt = `${counted(likely, "block")} ${likely > 1 ? "seem" : "seems"} to be out.`;
  return toGo > 0
    ? { step: `Pull ${counted(count, "block")}: ${toGo} to go`, detail: `${doubt} One that is only pushed in does not count.` }
    : { step: "Hands off: let it stand", detail: `${doubt} If one is only pushed in, pull on.` };
}

export function Guide({ view, referee }) {
  const { step, detail } = guideOf(view, referee);
  const scene = view.scenes.at(-1);
  const story = !scene?.outcome && !view.tower_down && scene?.story;
  return html`
    <div class="guide" aria-live="polite">
      <p class="kicker" data-state=${view.actions.length ? null : scene?.outcome}>${kicker(view)}</p>
      <h2 data-state=${view.ending}>${keepNumbersWithNouns(step)}</h2>
      <p>${detail}</p>
      ${view.scheme_step && !view.tower_down && !view.actions.length && html`<p class="story scheme"><b>Meanwhile.</b> ${view.scheme_step}</p>`}
      ${story && html`<p class="story"><b>${story.title}.</b> ${story.cue}</p>`}
    </div>
  `;
}

export function Total({ view }) {
  const rolls = view.actions.filter((action) => action.roll);
  return html`
    <div class="total">
      <p>
        <b>${view.total}</b> of ${view.target}
        ${!view.ending && !view.tower_down && html`<small>${percent(view.chance)} on the dice, if it stands</small>`}
      </p>
      <progress
        max=${view.target}
        value=${view.total}
        aria-label="The total against the Target Number"
      />
      <span class="dice">${rolls.map((action) => html`<${Die} value=${action.roll} />`)}</span>
    </div>
  `;
}

/** The victory pool as a pile of blocks, wherever there is room left for it. */
export function Hoard({ view }) {
  if (view.ending) return null;
  const { pool } = view.stock;
  const dice = pool === 1 ? "1 die" : `${pool} dice`;
  const worth = inFinale(view)
    ? `${counted(pool, "action")} left`
    : `${dice} in the finale, to reach ${view.target}`;
  return html`
    <div class="hoard">
      <div class="panel">
        <h3>Victory pool</h3>
        <p class="pile">${range(Math.min(pool, MOST_BLOCKS_DRAWN)).map(() => html`<i />`)}</p>
        <small>${pool || inFinale(view) ? worth : "Empty. Pulled blocks come here."}</small>
      </div>
    </div>
  `;
}

export function Work({ view, referee }) {
  const { count, moved } = view.work;
  const { countdown, likely_pulls: { length: likely } } = referee;
  return html`
    <div class="work">
      <div role="img" aria-label="${moved} of ${count} moved${likely ? `, and ${likely} likely` : ""}">
        ${range(count).map((block) => html`<i class=${classes(block < moved ? "moved" : block < moved + likely && "likely")} />`)}
      </div>
      ${countdown !== null && html`<b class="countdown" role="timer">${countdown}</b>`}
    </div>
  `;
}

function SceneDice({ view }) {
  const scene = view.scenes.at(-1);
  return html`
    <div class="scene-dice">
      ${scene.dice.map((die) => html`<${Die} value=${die.value} colour=${view.characters[die.pc]?.colour} />`)}
    </div>
  `;
}

/** For screens that only watch. */
export function Stakes({ state }) {
  const { view } = state.game;
  if (inFinale(view)) return html`<${Total} view=${view} />`;
  if (view.work) return html`<${Work} view=${view} referee=${state.referee} />`;
  return view.phase === "rolling" && html`<${SceneDice} view=${view} />`;
}
