import { toast } from "../api.js";
import { classes, html, useEffect, useRef, useState } from "../ui.js";

export function Dialog({ title, close, wide, children }) {
  const dialog = useRef();
  const [before] = useState(toast.get());
  const problem = toast.use();
  useEffect(() => dialog.current.showModal(), []);
  // A modal dialog covers the page's toast, so it shows refusals itself.
  return html`
    <dialog ref=${dialog} class=${classes(wide && "wide")} aria-label=${title} onClose=${close}>
      <header>
        <h2>${title}</h2>
        <button onClick=${close}>Close</button>
      </header>
      ${problem && problem !== before && html`<p class="problem" role="alert">${problem.text}</p>`}
      <div class="stack">${children}</div>
    </dialog>
  `;
}

/** A button that opens `dialog(close)`. */
export function Opener({ dialog, children, ...button }) {
  const [open, setOpen] = useState(false);
  return html`
    <button type="button" aria-haspopup="dialog" ...${button} onClick=${() => setOpen(true)}>
      ${children}
    </button>
    ${open && dialog(() => setOpen(false))}
  `;
}
