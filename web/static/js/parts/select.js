// A labelled drop-down list.
import { html } from "../ui.js";

/** Each option is `[value, words]`. `onChange` gets the value itself, which need not be text. */
export const Select = ({ label, value, onChange, options }) => html`
  <label>
    ${label}
    <select value=${value ?? ""} onChange=${({ target }) => onChange(options[target.selectedIndex][0])}>
      ${options.map(([option, words]) => html`<option value=${option ?? ""}>${words}</option>`)}
    </select>
  </label>
`;
