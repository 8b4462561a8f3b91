// The GM's word: changing any number, PC or Setback directly.
import { act, edit } from "../../live.js";
import { Dialog, Opener } from "../../parts/dialog.js";
import { Stepper, TextField, submitting } from "../../parts/fields.js";
import { capital, html, useState } from "../../ui.js";
import { TRACKS } from "./party.js";
import { SetbackText } from "./setbacks.js";

/** Only what the GM has touched is held, so that play going on meanwhile is not overwritten. */
function useDraft(current) {
  const [changes, setChanges] = useState({});
  const draft = { ...current, ...changes };
  const stepper = (key, label, limits) => html`
    <${Stepper}
      label=${label}
      value=${draft[key]}
      ...${limits}
      onChange=${(value) => setChanges({ ...changes, [key]: value })}
    />
  `;
  const changed = (...keys) => keys.some((key) => draft[key] !== current[key]);
  return { draft, stepper, changed };
}

async function editAll(commands, close) {
  for (const command of commands.filter(Boolean)) {
    if (!(await edit(command))) return;
  }
  close();
}

export function EditNumbers({ view, close }) {
  const { draft, stepper, changed } = useDraft({
    ...view.stock,
    set: view.set_size,
    target: view.target,
    total: view.total,
  });
  const save = () => {
    // Whatever frees blocks goes first, so that the rest have them to use.
    const stock = [
      [view.set_size - draft.set, changed("set") && { type: "set-set-size", blocks: draft.set }],
      [draft.pool - view.stock.pool, changed("pool") && { type: "set-pool", blocks: draft.pool }],
      [
        draft.blocks - view.stock.blocks,
        changed("blocks", "storeys") && {
          type: "set-tower",
          blocks: draft.blocks,
          storeys: draft.storeys,
        },
      ],
    ].sort(([one], [other]) => one - other);
    const finale = [
      changed("target") && { type: "set-target", target: draft.target },
      changed("total") && { type: "set-total", total: draft.total },
    ];
    editAll([...stock.map(([, command]) => command), ...finale], close);
  };
  const bringBack = (setback) =>
    edit({ type: "set-resolved", setback: setback.id, resolved: false });
  return html`
    <${Dialog} title="The GM’s word" close=${close}>
      <form class="stack" onSubmit=${submitting(save)}>
        ${stepper("blocks", "Blocks in the tower", { least: 1 })}
        ${stepper("storeys", "Storeys", { least: 1 })} ${stepper("pool", "Victory pool")}
        ${stepper("set", "Blocks in the set", { least: 1 })}
        ${stepper("target", "Target Number", { least: 1 })}
        ${view.actions.length > 0 && stepper("total", "The finale’s total")}
        <button class="primary">Save</button>
      </form>
      <div class="row">
        <button onClick=${() => editAll([{ type: "add-setback" }], close)}>Add a Setback</button>
        <${Opener} dialog=${(done) => html`<${NewCharacter} close=${done} />`}>Add a PC<//>
        ${view.setbacks
          .filter((setback) => setback.resolved)
          .map(
            (setback) =>
              html`<button onClick=${() => bringBack(setback)}>
                Bring back: <${SetbackText} setback=${setback} />
              </button>`,
          )}
      </div>
    <//>
  `;
}

function NewCharacter({ close }) {
  const [name, setName] = useState("");
  const { draft, stepper } = useDraft({ strain: 3, pain: 3 });
  return html`
    <${Dialog} title="Add a PC" close=${close}>
      <form
        class="stack"
        onSubmit=${submitting(() => editAll([{ type: "add-character", name, ...draft }], close))}
      >
        <${TextField} label="Name" value=${name} onChange=${setName} longest=${60} required />
        ${TRACKS.map((track) => stepper(track, capital(track)))}
        <button class="primary">Add</button>
      </form>
    <//>
  `;
}

export function EditCharacter({ state: { game, referee }, pc, close }) {
  const character = game.view.characters[pc];
  const { draft, stepper, changed } = useDraft(
    Object.fromEntries(
      TRACKS.flatMap((track) => [
        [track, character[track].total],
        [`${track}Spent`, character[track].spent],
      ]),
    ),
  );
  const setBoxes = (track) =>
    changed(track, `${track}Spent`) && {
      type: "set-boxes",
      pc,
      track,
      total: draft[track],
      spent: draft[`${track}Spent`],
    };
  const learning = referee.learning === pc;
  return html`
    <${Dialog} title=${character.name} close=${close}>
      <p class="quiet">${character.concept}</p>
      <form class="stack" onSubmit=${submitting(() => editAll(TRACKS.map(setBoxes), close))}>
        ${TRACKS.map((track) => [
          stepper(`${track}Spent`, `${capital(track)} ticked`, { most: draft[track] }),
          stepper(track, `${capital(track)} boxes`),
        ])}
        <button class="primary">Save</button>
      </form>
      ${
        character.status === "alive" &&
        html`<div class="row">
          <button
            aria-pressed=${learning}
            onClick=${() => act("learn-colour", { seat: learning ? null : pc })}
          >
            ${learning ? "Roll one of their dice now…" : "Learn their dice colour"}
          </button>
          ${character.colour && html`<button onClick=${() => edit({ type: "set-dice-colour", pc, colour: null })}>Forget it</button>`}
          <button class="danger" onClick=${() => editAll([{ type: "retire", pc }], close)}>
            Retire
          </button>
        </div>`
      }
    <//>
  `;
}

export function EditSetback({ setback, close }) {
  const [text, setText] = useState(setback.text);
  const name = (words) =>
    editAll([{ type: "name-setback", setback: setback.id, text: words }], close);
  const strike = () =>
    editAll([{ type: "set-resolved", setback: setback.id, resolved: true }], close);
  return html`
    <${Dialog} title="What went wrong?" close=${close}>
      <div class="choices">
        ${setback.ideas.map((idea) => html`<button onClick=${() => name(idea)}>${idea}</button>`)}
      </div>
      <form class="stack" onSubmit=${submitting(() => name(text))}>
        <${TextField} label="Or in your own words" value=${text} onChange=${setText} />
        <div class="row">
          <button class="primary">Write it down</button>
          <button type="button" onClick=${strike}>Strike it out</button>
        </div>
      </form>
    <//>
  `;
}
