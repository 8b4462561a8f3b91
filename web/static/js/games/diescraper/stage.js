// The GM's controls for each phase. They only ever offer moves that the server listed.
import { act, movesOf, play } from "../../live.js";
import { Dialog, Opener } from "../../parts/dialog.js";
import { Die } from "../../parts/die.js";
import { DicePad } from "../../parts/rolls.js";
import { classes, html } from "../../ui.js";
import { ExtentPicker } from "./extent.js";
import { castOf } from "./party.js";
import { Plan } from "./skyscraper.js";
import { Total, Work, inFinale, percent } from "./stakes.js";
import { ICONS } from "./track.js";

const PITCHES = {
  vertical: "Climb. Spend Strain, add blocks.",
  horizontal: "Fight. Spend Pain, pull blocks.",
  stationary: "Talk. Recover, at no risk.",
};

const NOTES = {
  bank: "One more die in the finale",
  regain: "Roll a die and share it out",
  reinforce: "Same size, sturdier shape",
  resolve: "Lowers the Target Number",
  "last-stand": "This die is the last, win or lose",
  sacrifice: "They die; roll, rebuild and fight on",
};

const MoveButton = ({ move, look, note = NOTES[move.command.type] }) => html`
  <button class=${classes("move", look)} onClick=${() => play(move.command)}>
    <span>${move.label}</span>
    ${move.warning ? html`<small class="warning">${move.warning}</small>` : note && html`<small>${note}</small>`}
  </button>
`;

const buttons = (game, types, look) =>
  movesOf(game, ...types).map((move) => html`<${MoveButton} move=${move} look=${look} />`);

function PromptButtons({ game }) {
  const prompts = movesOf(game, "prompt");
  const rollHere = () => play(prompts[Math.floor(Math.random() * prompts.length)].command);
  if (game.view.scenes.at(-1).prompt) return null;
  return html`
    <button onClick=${rollHere}>Prompt</button>
    ${movesOf(game, "ask-prompt").map((move) => html`<button onClick=${() => play(move.command)}>Prompt by die</button>`)}
  `;
}

function Building({ state: { game, tower_seen: seen } }) {
  return html`
    <${Plan} layers=${game.view.blueprint} />
    <div class="row">
      ${buttons(game, ["rebuilt"], "primary big wide")} ${buttons(game, ["reinforce"])}
    </div>
    ${seen?.storeys && html`<p class="quiet">The camera sees ${seen.blocks && `${seen.blocks} blocks and `}${seen.storeys} storeys.</p>`}
  `;
}

function DiceColours({ game, referee }) {
  const learn = (pc) => act("learn-colour", { seat: referee.learning === pc ? null : pc });
  const cast = castOf(game.view);
  if (cast.length < 2 || cast.every(({ character }) => character.colour)) return null;
  return html`
    <p class="quiet">
      Each with dice of their own colour? Tap a PC and roll one, and boxes tick themselves.
    </p>
    <div class="row">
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
  const learnable = !game.view.scenes.length && ["ready", "waiting"].includes(sensors.dice?.state);
  return html`
    <div class="main kinds">
      ${movesOf(game, "start-scene").map(
        ({ command, label, warning }) => html`
          <button class="move ${command.kind}" onClick=${() => play(command)}>
            <i aria-hidden="true">${ICONS[command.kind]}</i>
            <span>${label}</span>
            <small class=${classes(warning && "warning")}
              >${warning || PITCHES[command.kind]}</small
            >
          </button>
        `,
      )}
    </div>
    ${learnable && html`<${DiceColours} game=${game} referee=${referee} />`}
    <div class="row minor">${buttons(game, ["fall"])}</div>
  `;
}

function Rolling({ state: { game, referee } }) {
  const { dice } = game.view.scenes.at(-1);
  const choice = (move) => {
    const alike = dice.filter((die) => die.value === move.command.value);
    return html`
      <button class="move choice" key=${move.command.value} onClick=${() => play(move.command)}>
        <${Die} value=${move.command.value} colour=${game.view.characters[alike[0].pc]?.colour} />
        <span>${move.label}</span>
        <small class=${classes(move.warning && "warning")}>
          ${move.warning || (alike.length > 1 && `rolled ×${alike.length}`)}
        </small>
      </button>
    `;
  };
  return html`
    <div class="main choose">
      ${movesOf(game, "choose").map(choice)}
      ${!dice.length && html`<p class="empty">${referee.call ? "Dice appear here as they are rolled" : "No points are left to spend"}</p>`}
    </div>
    <${DicePad} referee=${referee} />
    <div class="row minor">
      <${PromptButtons} game=${game} />${buttons(game, ["no-dice", "fall"])}
    </div>
  `;
}

function Moving({ state: { game, referee } }) {
  const conceding = (close) => html`
    <${Dialog} title="Concede: how far did they get?" close=${close}>
      <${ExtentPicker} game=${game} type="concede" verb="Concede" />
    <//>
  `;
  const done = html`<${MoveButton}
    move=${{ label: "Done: it stands", command: referee.done }}
    look="primary big"
  />`;
  const stands = movesOf(game, "stands");
  const heights =
    stands.length > 0 &&
    html`
      <div class="heights">
        <p>All on and standing? Tap how many storeys it has.</p>
        ${stands.map(
          ({ command, label }) =>
            html`<button class="big" aria-label=${label} onClick=${() => play(command)}>
              ${command.storeys}
            </button>`,
        )}
      </div>
    `;
  return html`
    <${Work} view=${game.view} countdown=${referee.countdown} />
    <div class="main">${referee.done ? done : heights}</div>
    <div class="row minor">
      ${buttons(game, ["fall"], "danger")}<${Opener} dialog=${conceding}>Concede<//>
    </div>
  `;
}

const Tallying = ({ state: { game } }) => html`
  <${ExtentPicker} game=${game} type="tally" verb="Confirm" />
  <div class="row minor">${buttons(game, ["accident"])}</div>
`;

function Resting({ state: { game, referee } }) {
  const note = ({ command }) => {
    const chance = game.view.chance_after[command.type];
    const changes = chance !== undefined && chance !== game.view.chance;
    return changes ? `Finale odds become ${percent(chance)}` : undefined;
  };
  return html`
    <div class="main rests">
      ${movesOf(game, "bank", "regain", "reinforce", "resolve").map(
        (move) => html`<${MoveButton} move=${move} note=${note(move)} />`,
      )}
    </div>
    <${DicePad} referee=${referee} />
    <div class="row minor"><${PromptButtons} game=${game} />${buttons(game, ["fall"])}</div>
  `;
}

const CHOICES = ["give", "act", "conclude", "shift", "last-stand", "sacrifice"];

function Choosing({ state: { game, referee } }) {
  const deciding = game.view.phase === "deciding";
  return html`
    <div class="main">${buttons(game, CHOICES, "big")}</div>
    <${DicePad} referee=${referee} />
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

export function Stage({ state, showLobby }) {
  const { view } = state.game;
  const Controls = view.rebuild ? Building : (PHASES[view.phase] ?? Choosing);
  return html`
    ${inFinale(view) && html`<${Total} view=${view} />`}
    <${Controls} state=${state} showLobby=${showLobby} />
  `;
}
