// The tower, block by block, seen from a corner as the camera sees it.
import { Wobble, hints } from "../../parts/hints.js";
import { classes, counted, html, range } from "../../ui.js";
import { briefPercent, inRuins } from "./stakes.js";

const UNIT = 20;
const RISE = 5.5;
const STOREY = 19;
const LEAST_STOREYS_SHOWN = 14;
const CITY =
  "M0 100V38h14v20h10V14h4V4h2v10h10v50h12V46h18v24h22V30h16v32h20V52h14v16h12V22h20v34h10V36h16v64z";
const HELICOPTER =
  "M8 2h44v2H31v4h5q10 1 13 10-1 7-12 7v3h11v2H22v-2h4v-3q-6-2-8-8L3 14 0 6h3l4 5 15-1q3-2 7-2V4H8z";

const point = (x, y, z) => `${(x - z) * UNIT},${(x + z) * RISE - y * STOREY}`;
const outline = (corners) => `M${corners.map((corner) => point(...corner)).join("L")}Z`;

/** A rectangle on a wall. `at` turns a distance along the wall and a height into a corner. */
const patch = (at, from, to, low, high) =>
  outline([at(from, low), at(to, low), at(to, high), at(from, high)]);

/** Where a block comes to lie in the rubble: scattered, but the same on every screen. */
function resting(storey, place) {
  const scatter = (salt) => Math.sin(storey * 12.9 + place * 78.2 + salt);
  const aside = scatter(0) * 52;
  const height = (1 - Math.abs(scatter(0))) * Math.min(storey * 3, 30);
  return {
    "--fallen": `${aside}px ${storey * STOREY + 14 - height}px`,
    "--tumbled": `${scatter(2) * 55}deg`,
  };
}

function Block({ storey, place, pullable }) {
  // Slots count from the left as the camera sees them, on whichever face shows their ends.
  const [x0, x1, z0, z1] = storey % 2 ? [0, 3, 2 - place, 3 - place] : [place, place + 1, 0, 3];
  const top = storey + 1;
  const walls = [
    { side: "left", from: x0, to: x1, at: (along, y) => [along, y, z1] },
    { side: "right", from: z0, to: z1, at: (along, y) => [x1, y, along] },
  ];
  const windows = (lit) =>
    walls.flatMap(({ from, to, at }, wall) =>
      range((to - from) * 2)
        .filter((pane) => (storey * 7 + place * 5 + wall * 3 + pane * pane) % 5 < 3 === lit)
        .map((pane) =>
          patch(at, from + pane / 2 + 0.12, from + pane / 2 + 0.38, storey + 0.28, top - 0.25),
        ),
    );
  return html`
    <g class=${classes("block", pullable && "pullable")} style=${resting(storey, place)}>
      <path
        class="roof"
        d=${outline([
          [x0, top, z0],
          [x1, top, z0],
          [x1, top, z1],
          [x0, top, z1],
        ])}
      />
      ${walls.map(({ side, from, to, at }) => html`<path class=${side} d=${patch(at, from, to, storey, top)} />`)}
      <path class="lit" d=${windows(true).join("")} />
      <path class="unlit" d=${windows(false).join("")} />
    </g>
  `;
}

function Skyscraper({ layers, goal, pullable, down }) {
  const height = Math.max(LEAST_STOREYS_SHOWN, layers.length + 1, (goal ?? 0) + 2) * STOREY + 8;
  const blocks = layers.flatMap((layer, storey) =>
    (storey % 2 ? [2, 1, 0] : [0, 1, 2])
      .filter((place) => layer[place] === "1")
      .map((place) => {
        const free = pullable?.some(([at, slot]) => at === storey && slot === place);
        return html`<${Block}
          key="${storey}.${place}"
          storey=${storey}
          place=${place}
          pullable=${free}
        />`;
      }),
  );
  const goalLine = outline([
    [-0.4, goal, -0.4],
    [3.4, goal, -0.4],
    [3.4, goal, 3.4],
    [-0.4, goal, 3.4],
  ]);
  return html`
    <svg
      class=${classes("skyscraper", down && "down")}
      viewBox="-82 ${-height} 164 ${height + 46}"
      preserveAspectRatio="xMidYMax meet"
      role="img"
      aria-label="A tower of ${counted(layers.length, "storey")}${goal ? `, to reach ${goal}` : ""}"
    >
      <path
        class="ground"
        d=${outline([
          [-0.8, 0, -0.8],
          [3.8, 0, -0.8],
          [3.8, 0, 3.8],
          [-0.8, 0, 3.8],
        ])}
      />
      ${blocks}
      ${goal && html`<path class="goal" d=${goalLine} /><text x="0" y=${-goal * STOREY - 10}>${goal}</text>`}
    </svg>
  `;
}

function stability({ pulls_left: pulls, margin }) {
  const feel = margin > 0.9 ? "Solid" : margin > 0.35 ? "Shaky" : "On the edge";
  return `${feel} · ${counted(pulls, "pull")} left${pulls ? ", in green" : ""}`;
}

/** The real tower when the camera is sure of it and it matches the game's, else a plan for one. */
export function Skyline({ state: { game, referee, tower_seen: seen } }) {
  const { stock, blueprint, goal_storeys: goal, tower_down: down, scenes } = game.view;
  const scene = scenes.at(-1);
  const real =
    !down &&
    seen?.layers &&
    (referee.likely_pulls.length > 0 || (seen.sure && seen.blocks === stock.blocks)) &&
    seen.storeys === stock.storeys;
  const hinting = hints.use();
  return html`
    <div class="skyline">
      <svg class="city" viewBox="0 0 200 100" preserveAspectRatio="none" aria-hidden="true">
        <path d=${CITY} />
      </svg>
      ${
        scene?.story?.title === "Helicopter" &&
        !scene.outcome &&
        html`<svg class="helicopter" viewBox="0 0 54 32" aria-hidden="true">
          <path d=${HELICOPTER} />
        </svg>`
      }
      <${Skyscraper}
        layers=${real ? seen.layers : blueprint}
        goal=${goal}
        pullable=${real && hinting ? seen.stability?.pullable : null}
        down=${inRuins(game.view)}
      />
      ${hinting && html`<div class="hint">${real && seen.stability ? stability(seen.stability) : "No sure sight of the tower"}<${Wobble} /></div>`}
    </div>
  `;
}

export function Stock({ view }) {
  const { blocks, storeys, unused, pool } = view.stock;
  const figure = (label, value, look) =>
    html`<span class=${look}><b>${value}</b> <small>${label}</small></span>`;
  return html`
    <span class="stock">
      ${figure("storeys", storeys)} ${figure("blocks", blocks)} ${figure("unused", unused)}
      ${figure("victory", pool, "pool")} ${figure("target", view.target)}
      ${figure("finale odds", briefPercent(view.chance))}
    </span>
  `;
}
