import { toast } from "../api.js";
import { html, useEffect } from "../ui.js";

const SHOWN_MILLISECONDS = 7000;

export function Toast() {
  const message = toast.use();
  useEffect(() => {
    const timer = setTimeout(() => toast.set(null), SHOWN_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [message]);
  return html`<div class="toast" role="status">${message && html`<p>${message.text}</p>`}</div>`;
}
