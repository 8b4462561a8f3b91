// The GM's controls for each phase. They only ever offer moves that the server listed.
import { act, actOnShown, movesOf, play } from "../../live.js";
import { Briefing } from "../../parts/briefing.js";
import { Dialog, Opener } from "../../parts/dialog.js";
import { Offers } from "../../parts/offers.js";
import { DicePad } from "../../parts/rolls.js";
import { useSettling } from "../../parts/steady.js";
import { classes, html } from "../../ui.js";
import { Choose } from "./choose.js";
import { ExtentPicker, likelyMoved } from "./extent.js";
import { Ideas, NamingGuide, toName } from "./naming.js";
import { Consequence, Kind } from "./options.js";
import { castOf } from "./party.js";
import { Plan } from "./plan.js";
import { Guide, Total, Work, inFinale } from "./stakes.js";

const GM_PARTS = {
  vertical:
    "The players tell how they climb. You pile on the pressure, and the risk of being seen.",
  horizontal: "The players tell their heroics. You hit back, as hard as the story needs.",
};

const MoveButton = ({ move, look, view, note }) => html`
  <button class=${classes("move", look)} data-move=${move.command.type} onClick=${() => play(move.command)}>
    <span>${move.label}</span>
    <${Consequence} view=${view} move=${move} note=${note} />
  </button>
`;

const buttons = (game, types, look) =>
  movesOf(game, ...types).map(
    (move) => html`<${MoveButton} move=${move} look=${look} view=${game.view} />`,
  );

function PromptButtons({ game }) {
  const prompts = movesOf(game, "prompt");
  const rollHere = () => {
    const { command } = prompts[Math.floor(Math.random() * prompts.length)];
    actOnShown("command", { command, on_screen: true });
  };
  if (game.view.scenes.at(-1).prompt) return null;
  return html`
    <button class="move" data-move="prompt" onClick=${rollHere}><span>Prompt</span><small>an idea</small></button>
    ${movesOf(game, "ask-prompt").map(
      (move) =>
        html`<${MoveButton} move=${{ ...move, label: "Prompt by die" }} note="a free roll" />`,
    )}
  `;
}

function Building({ state: { game }, write }) {
  const setback = toName(game.view);
  return html`
    ${setback && html`<${Ideas} setback=${setback} write=${write} />`}
    <div class="row">
      ${buttons(game, ["rebuilt"], setback ? "wide" : "primary big wide")}
      ${movesOf(game, "reinforce", "accident").map((move) => html`<${MoveButton} move=${move} />`)}
    </div>
  `;
}

function DiceColours({ game, referee }) {
  const learn = (pc) => act("learn-colour", { seat: referee.learning === pc ? null : pc });
  const cast = castOf(game.view);
  if (cast.length < 2) return null;
  return html`
    <div class="row colours">
      <p class="quiet">
        Does each player have dice of their own colour? Teach the rig, and boxes tick themselves.
      </p>
      ${cast.map(
        ({ pc, character }) => html`
          <button aria-pressed=${referee.learning === pc} onClick=${() => learn(pc)}>
            ${referee.learning === pc ? "Roll a die now…" : `${character.colour ? "✓" : "Learn"} ${character.name}`}
          </button>
        `,
      )}
    </div>
  `;
}

function Between({ state: { game, referee, sensors } }) {
  const { rules, target } = game.view;
  const learnable = !game.view.scenes.length && (sensors.dice?.state ?? "absent") !== "absent";
  return html`
    <div class="main kinds">
      ${movesOf(game, "start-scene").map(
        (move) => html`
          <button class="move" data-state=${move.command.kind} onClick=${() => play(move.command)}>
            <${Kind} move=${move} />
          </button>
        `,
      )}
    </div>
    ${learnable && html`<${DiceColours} game=${game} referee=${referee} />`}
    <div class="row minor">
      ${buttons(game, ["fall"])}
      <p class="aim">
        After scene ${rules.scenes} comes the finale: a die for each victory block, to reach${" "}
        ${target}. Each Setback adds ${rules.setback_penalty}.
      </p>
    </div>
  `;
}

const Rolling = ({ state: { game } }) => html`
  <${Choose} game=${game} />
  <div class="minor scene-minor">
    <${PromptButtons} game=${game} />${buttons(game, ["no-dice", "fall"])}
  </div>
`;

function Moving({ state: { game, referee } }) {
  const conceding = (close) => html`
    <${Dialog} title="Concede: how far did they get?" close=${close}>
      <${ExtentPicker} game=${game} referee=${referee} type="concede" />
    <//>
  `;
  // The camera's reading only marks a height, so that it never swaps one button for another.
  const stands = movesOf(game, "stands");
  const done = html`<${MoveButton} move=${{ ...stands[0], label: "Done: it stands" }} look="primary big" />`;
  const heights =
    stands.length > 0 &&
    html`
      <div class="heights">
        <p>All on and standing? Tap how many storeys it has.</p>
        ${stands.map(
          ({ command, label }) =>
            html`<button class=${classes("big", referee.done?.storeys === command.storeys && "primary")} aria-label=${label} onClick=${() => play(command)}>
              ${command.storeys}
            </button>`,
        )}
      </div>
    `;
  return html`
    <div class="main">${stands.length === 1 ? done : heights}</div>
    <div class="row minor">
      ${buttons(game, ["fall"], "danger")}<${Opener} dialog=${conceding}>Concede<//>
    </div>
  `;
}

function Tallying({ state: { game, referee } }) {
  const moved = likelyMoved(game, referee);
  const accident = movesOf(game, "accident").filter(({ command }) => (command.moved ?? 0) <= moved).pop();
  return html`
    <${ExtentPicker} game=${game} referee=${referee} type="tally" prefix="Confirm: " />
    <div class="row minor">${accident && html`<${MoveButton} move=${accident} view=${game.view} />`}</div>
  `;
}

function Resting({ state: { game } }) {
  return html`
    <div class="main rests">${buttons(game, ["bank", "regain", "reinforce", "resolve"])}</div>
    <div class="minor scene-minor"><${PromptButtons} game=${game} />${buttons(game, ["fall"])}</div>
  `;
}

const CHOICES = ["give", "act", "conclude", "shift", "last-stand", "sacrifice"];

function Choosing({ state: { game } }) {
  const deciding = game.view.phase === "deciding";
  return html`
    <div class="main">${buttons(game, CHOICES, "big")}</div>
    <div class="row minor">${buttons(game, [deciding ? "accident" : "fall"])}</div>
  `;
}

const Ended = ({ state: { game }, showLobby }) => html`
  <div class="main">
    <a class="button primary big" href="/recap/${game.id}">See the recap</a>
    <button class="big" onClick=${showLobby}>Another game</button>
  </div>
`;

const PHASES = {
  between: Between,
  rolling: Rolling,
  moving: Moving,
  tallying: Tallying,
  resting: Resting,
  ended: Ended,
};

/** What the GM reads above the controls. */
function Words({ state: { game, referee, paused, tower_seen: seen } }) {
  const { view } = game;
  const scene = view.scenes.at(-1);
  const guide = toName(view) ? html`<${NamingGuide} view=${view} />` : html`<${Guide} view=${view} referee=${referee} />`;
  const total = inFinale(view) && html`<${Total} view=${view} />`;
  if (view.rebuild) {
    return html`
      ${guide}${total}<${Plan} layers=${view.blueprint} />
      ${!paused && seen?.storeys && html`<p class="quiet">The camera sees ${seen.blocks && `${seen.blocks} blocks and `}${seen.storeys} storeys.</p>`}
    `;
  }
  const opening = view.phase === "rolling" && !scene.dice.length && !scene.prompt;
  return html`
    ${guide}${total}
    ${view.phase === "moving" && html`<${Work} view=${view} referee=${referee} />`}
    ${opening && html`<p class="quiet">${referee.call ? GM_PARTS[scene.kind] : "No points are left to spend"}</p>`}
  `;
}

export function Stage({ state, showLobby, write }) {
  const { game, referee } = state;
  const { view } = game;
  const Controls = view.rebuild ? Building : (PHASES[view.phase] ?? Choosing);
  // Once the prompt has been rolled, the same dice pad spends a point, so that is a new step too.
  const step = [view.scenes.length, view.scenes.at(-1)?.prompt_wanted, view.phase, view.rebuild, view.setback_to_name];
  const settling = useSettling(step.join());
  // In these phases a roll can end the call for dice, so the pad's room is kept without it.
  const keepsPad = [Rolling, Resting].includes(Controls);
  return html`
    <section class="stage" aria-label="The next step" ...${settling}>
      <${Briefing} referee=${referee} foot=${html`<${Offers} referee=${referee} />`}><${Words} state=${state} /><//>
      <div class="stage-controls">
        <${Controls} state=${state} showLobby=${showLobby} write=${write} />
        ${keepsPad ? html`<div class="pad-room"><${DicePad} referee=${referee} /></div>` : html`<${DicePad} referee=${referee} />`}
      </div>
    </section>
  `;
}
