import { classes, html, range } from "../../ui.js";

/** The blueprint seen end on, which is easier to copy than the skyscraper. */
export function Plan({ layers }) {
  const step = 12;
  const blocks = layers.flatMap((layer, storey) => {
    const y = (layers.length - 1 - storey) * step;
    const marks = range(3).map(
      (place) =>
        html`<rect
          class=${classes(layer[place] === "0" && "gap")}
          x=${18 + place * 19}
          y=${y + 1}
          width="17"
          height="10"
          rx="1"
        />`,
    );
    return [html`<text x="12" y=${y + 9}>${storey + 1}</text>`, ...marks];
  });
  const sizes = layers.map((layer) => layer.replaceAll("0", "").length);
  return html`
    <figure class="plan">
      <svg
        viewBox="0 0 76 ${layers.length * step}"
        role="img"
        aria-label="Blocks in each storey, from the bottom: ${sizes.join(", ")}"
      >
        ${blocks}
      </svg>
      <figcaption>One way to build it. Lay each storey across the one below.</figcaption>
    </figure>
  `;
}
