import { html } from "../ui.js";

export function Stepper({ label, value, least = 0, most = 999, onChange }) {
  const step = (by) => html`
    <button
      type="button"
      aria-label="${label}: ${by > 0 ? "more" : "fewer"}"
      disabled=${by > 0 ? value >= most : value <= least}
      onClick=${() => onChange(value + by)}
    >
      ${by > 0 ? "+" : "−"}
    </button>
  `;
  const typed = ({ target }) =>
    Number.isInteger(target.valueAsNumber) && onChange(target.valueAsNumber);
  // Redrawing a number that is half typed would put the old one back under the GM's fingers.
  const showValue = (input) => {
    if (input && document.activeElement !== input) input.value = value;
  };
  return html`
    <div class="stepper" data-repeats>
      <span>${label}</span>
      ${step(-1)}
      <input
        ref=${showValue}
        type="number"
        inputmode="numeric"
        aria-label=${label}
        onInput=${typed}
        onBlur=${({ target }) => (target.value = value)}
      />
      ${step(1)}
    </div>
  `;
}

export function TextField({ label, value, onChange, longest = 500, lines, ...rest }) {
  const field = { value, maxLength: longest, onInput: (e) => onChange(e.target.value), ...rest };
  return html`
    <label>
      ${label} ${lines ? html`<textarea rows=${lines} ...${field} />` : html`<input ...${field} />`}
    </label>
  `;
}

export function Switch({ label, on, onChange }) {
  return html`
    <button
      type="button"
      class="switch"
      role="switch"
      aria-checked=${on}
      onClick=${() => onChange(!on)}
    >
      ${label}
    </button>
  `;
}

export const submitting = (job) => (event) => {
  event.preventDefault();
  job();
};
