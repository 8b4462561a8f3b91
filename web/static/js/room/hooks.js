// The list of hooks, and the forms for a WLED light and for any other request.
import { attempt, newId, tell } from "../api.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Stepper, Switch, TextField, submitting } from "../parts/fields.js";
import { Select } from "../parts/select.js";
import { capital, classes, html, useState } from "../ui.js";

const WLED_URL = /^http:\/\/([^/]*)\/json\/state$/;
const WLED_BODY = /^\{"ps": (\d+)\}$/;
const LAST_WLED_PRESET = 250;
const FORMATS = Object.entries({ json: "JSON", form: "A form", text: "Plain text" });
const METHODS = ["POST", "PUT", "GET"].map((method) => [method, method]);
const BLANK = { name: "", event: "collapse", url: "", method: "POST", format: "json", body: "" };

// A tablet's keyboard would otherwise capitalise addresses and curl the quotes of JSON.
export const VERBATIM = { autocapitalize: "none", autocomplete: "off", spellcheck: false };

const spoken = (event) => (event === "any" ? "Any event" : capital(event.replaceAll("-", " ")));
const usualName = (hook, wled) => `${spoken(hook.event)} ${wled ? "light" : "hook"}`;
const wledUrl = (light) => `http://${light.trim().replace(/^https?:\/\/|\/.*$/g, "")}/json/state`;
const wledBody = (preset) => `{"ps": ${preset}}`;
const isWled = (hook) =>
  hook.method === "POST" &&
  WLED_URL.test(hook.url) &&
  WLED_BODY.test(hook.body) &&
  Object.keys(hook.headers).length === 0;

/** A Test button, and a line for its result that lasts until the hook is changed. */
function useTest(shown, makeHook) {
  const [result, setResult] = useState(null);
  const tested = JSON.stringify(shown);
  const test = async () => {
    const hook = makeHook();
    if (!hook) return;
    setResult({ tested, waiting: true, text: "Sending…" });
    const answer = await attempt("POST", "/api/room/test", { hook });
    setResult(answer && { tested, ...answer });
  };
  const current = result?.tested === tested ? result : null;
  const button = html`<button type="button" disabled=${current?.waiting} onClick=${test}>Test</button>`;
  return [button, current];
}

const Outcome = ({ result }) =>
  html`<small role="status" class=${classes("outcome", result?.ok && "ok", result?.ok === false && "warning")}>
    ${result?.text}
  </small>`;

function WledFields({ draft, set }) {
  return html`
    <${TextField}
      label="The light’s address"
      placeholder="192.168.1.50"
      inputmode="url"
      value=${draft.light}
      onChange=${set("light")}
      ...${VERBATIM}
    />
    <${Stepper}
      label="The preset to show, as saved in WLED"
      least=${1}
      most=${LAST_WLED_PRESET}
      value=${draft.preset}
      onChange=${set("preset")}
    />
  `;
}

function RequestFields({ draft, set, examples }) {
  const events = draft.event === "any" ? Object.values(examples) : [examples[draft.event]];
  const fields = [...new Set(events.flatMap(Object.keys))].map((field) => `{{${field}}}`);
  const long = { longest: 2000, ...VERBATIM };
  const hasBody = draft.method !== "GET";
  return html`
    <${TextField} label="Address" placeholder="http://" inputmode="url" value=${draft.url} onChange=${set("url")} ...${long} />
    <div class="choices">
      <${Select} label="Method" options=${METHODS} value=${draft.method} onChange=${set("method")} />
      ${hasBody && html`<${Select} label="Send as" options=${FORMATS} value=${draft.format} onChange=${set("format")} />`}
    </div>
    ${
      hasBody &&
      html`<${TextField}
        label="Body"
        lines=${2}
        placeholder=${draft.format === "json" ? "Leave it empty to send the whole event" : ""}
        value=${draft.body}
        onChange=${set("body")}
        ...${long}
      />`
    }
    <small class="quiet">The address and the body may use ${fields.join(" ")}</small>
    <${TextField} label="Headers, one a line" lines=${2} placeholder="Authorization: Bearer …" value=${draft.headers} onChange=${set("headers")} ...${long} />
  `;
}

function draftOf(hook) {
  return {
    ...hook,
    name: hook.name === usualName(hook, isWled(hook)) ? "" : hook.name,
    light: WLED_URL.exec(hook.url)?.[1] ?? "",
    preset: Number(WLED_BODY.exec(hook.body)?.[1] ?? 1),
    headers: Object.entries(hook.headers)
      .map(([name, value]) => `${name}: ${value}`)
      .join("\n"),
  };
}

/** The hook that a draft describes, or null after saying what is wrong with it. */
function hookOf({ light, preset, headers, ...hook }, wled) {
  const lines = headers.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => /^(.*?):(.*)$/.exec(line)?.slice(1).map((part) => part.trim()));
  const problem =
    (pairs.includes(undefined) && "A header looks like Authorization: Bearer 1.") ||
    (wled && !light.trim() && "Give the light’s address. WLED shows it under Info.") ||
    (wled && (preset < 1 || preset > LAST_WLED_PRESET) && `A preset is from 1 to ${LAST_WLED_PRESET}.`);
  if (problem) {
    tell(problem);
    return null;
  }
  return {
    ...hook,
    ...(wled && { url: wledUrl(light), body: wledBody(preset) }),
    name: hook.name.trim() || usualName(hook, wled),
    headers: Object.fromEntries(pairs),
  };
}

function HookForm({ hook, wled, room, change, close }) {
  const [draft, setDraft] = useState(() => draftOf({ id: newId(), headers: {}, enabled: true, ...hook }));
  const set = (field) => (value) => setDraft((old) => ({ ...old, [field]: value }));
  const [testButton, result] = useTest(draft, () => hookOf(draft, wled));
  const events = [...Object.keys(room.examples), "any"].map((name) => [name, spoken(name)]);
  const save = async () => {
    const made = hookOf(draft, wled);
    if (made && (await change("POST", "/api/room/hooks", made))) close();
  };
  const remove = () => change("DELETE", `/api/room/hooks/${hook.id}`);
  return html`
    <${Dialog} title=${wled ? "A WLED light" : "A hook"} close=${close}>
      <form class="stack" onSubmit=${submitting(save)}>
        <div class="choices">
          <${Select} label="On this event" options=${events} value=${draft.event} onChange=${set("event")} />
          <${TextField} label="Name" longest=${60} placeholder="Optional" value=${draft.name} onChange=${set("name")} />
        </div>
        <${wled ? WledFields : RequestFields} draft=${draft} set=${set} examples=${room.examples} />
        ${hook.id && html`<${Switch} label="Send it in play" on=${draft.enabled} onChange=${set("enabled")} />`}
        <div class="listed">
          ${testButton}
          <span><${Outcome} result=${result} /></span>
          ${hook.id && html`<button type="button" class="danger" onClick=${remove}>Remove</button>`}
          <button class="primary">Save</button>
        </div>
      </form>
    <//>
  `;
}

function HookRow({ hook, fault, form }) {
  const [testButton, result] = useTest([hook, fault], () => hook);
  const when = hook.enabled ? spoken(hook.event) : "Switched off";
  return html`
    <div class="listed panel" role="group" aria-label=${hook.name}>
      <span>
        <b>${hook.name}</b>
        <small>${when}${isWled(hook) && `: preset ${draftOf(hook).preset}`}</small>
        <${Outcome} result=${result ?? (fault && { ok: false, text: fault })} />
      </span>
      ${testButton}
      <${Opener} dialog=${form(hook, isWled(hook))}>Edit<//>
    </div>
  `;
}

export function Hooks({ room, faultOf, change }) {
  const form = (hook, wled) => (close) =>
    html`<${HookForm} hook=${hook} wled=${wled} room=${room} change=${change} close=${close} />`;
  // A second cue is usually for the same light.
  const sameLight = { ...BLANK, url: room.hooks.filter(isWled).at(-1)?.url ?? "" };
  return html`
    <h3>Hooks</h3>
    <p class="quiet">When something happens in the game, the rig sends a request to a light or anything else.</p>
    ${room.hooks.map(
      (hook) => html`<${HookRow} key=${hook.id} hook=${hook} fault=${faultOf(`hook-${hook.id}`)} form=${form} />`,
    )}
    <div class="row">
      <${Opener} dialog=${form(sameLight, true)}>Add a WLED light<//>
      <${Opener} dialog=${form(BLANK, false)}>Add another request<//>
    </div>
  `;
}
