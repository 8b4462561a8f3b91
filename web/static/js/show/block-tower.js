// The tower of wooden blocks, seen from a corner as the camera sees it.
import { Wobble, hints } from "../parts/hints.js";
import { counted, html, range, useMemo } from "../ui.js";
import { scatter } from "./scatter.js";

const [UNIT, RISE, STOREY] = [20, 6, 15];
const LEAST_STOREYS_SHOWN = 11;
const RUBBLE = 26;

const point = (x, y, z) => `${(x - z) * UNIT},${(x + z) * RISE - y * STOREY}`;
const outline = (...corners) => `M${corners.map((corner) => point(...corner)).join("L")}Z`;
const level = (y, from, to) => outline([from, y, from], [to, y, from], [to, y, to], [from, y, to]);

function Block({ storey, slot, loose, transform }) {
  // Slots count from the left as the camera sees them, on whichever face shows their ends.
  const [x0, x1, z0, z1] = storey % 2 ? [0, 3, 2 - slot, 3 - slot] : [slot, slot + 1, 0, 3];
  const [low, top] = [storey, storey + 1];
  return html`
    <g class="wood" data-grain=${Math.floor(scatter(storey, slot) * 3)} data-state=${loose ? "loose" : undefined} transform=${transform}>
      <path class="wood-top" d=${outline([x0, top, z0], [x1, top, z0], [x1, top, z1], [x0, top, z1])} />
      <path class="wood-left" d=${outline([x0, low, z1], [x1, low, z1], [x1, top, z1], [x0, top, z1])} />
      <path class="wood-right" d=${outline([x1, low, z0], [x1, low, z1], [x1, top, z1], [x1, top, z0])} />
    </g>
  `;
}

const Storeys = ({ layers, loose }) =>
  layers.flatMap((layer, storey) =>
    (storey % 2 ? [2, 1, 0] : [0, 1, 2])
      .filter((slot) => layer[slot] === "1")
      .map((slot) => {
        const isLoose = loose.some(([at, place]) => at === storey && place === slot);
        return html`<${Block} key="${storey}.${slot}" storey=${storey} slot=${slot} loose=${isLoose} />`;
      }),
  );

const Rubble = () =>
  range(RUBBLE).map((nth) => {
    const height = nth / RUBBLE;
    const x = (scatter(nth, 1) - 0.5) * 130 * (1 - height * 0.8);
    const turn = (scatter(nth, 2) - 0.5) * (30 + 70 * height);
    const place = `translate(${x} ${16 - height * 62 + (nth % 2) * STOREY}) rotate(${turn} 0 ${10 - (nth % 2) * STOREY})`;
    return html`<${Block} storey=${nth % 2} slot=${1} transform=${place} />`;
  });

/**
 * `layers` are the game's. The camera's are drawn instead when it is sure and they fit the game's
 * numbers. `mark` is a height to aim for, with its `storeys` and a `label`.
 */
export function BlockTower({ state, layers, mark, fallen }) {
  const { tower_seen: seen, referee } = state;
  const up = ["standing", "moving"].includes(referee.tower.stage);
  const real = up && (seen?.sure || referee.likely_pulls.length > 0) && seen?.layers?.length === layers.length;
  const hinting = hints.use() && up;
  const pullable = (hinting && real && seen.stability?.pullable) || [];
  const open = state.game.view.open_storeys ?? Infinity;
  const height = Math.max(LEAST_STOREYS_SHOWN, layers.length + 1, (mark?.storeys ?? 0) + 2) * STOREY + 6;
  const drawn = real ? seen.layers : layers;
  const loose = pullable.filter(([storey]) => storey < open);
  // Drawing the blocks is most of the TV's work at each change of state, and they seldom change.
  const blocks = useMemo(
    () => (fallen ? html`<${Rubble} />` : html`<${Storeys} layers=${drawn} loose=${loose} />`),
    [Boolean(fallen), String(drawn), String(loose)],
  );
  const markAt = mark && 3 * RISE - mark.storeys * STOREY;
  return html`
    <div class="show-tower">
      <svg
        viewBox="-104 ${-height} 208 ${height + 56}"
        preserveAspectRatio="xMidYMax meet"
        role="img"
        aria-label=${fallen ? "A fallen tower" : `A tower of ${counted(layers.length, "storey")}`}
      >
        <path class="tower-plate-edge" d=${level(-0.35, -0.9, 3.9)} />
        <path class="tower-plate" d=${level(0, -0.9, 3.9)} />
        ${mark && !fallen && html`<path class="tower-mark" d="M-100 ${markAt}H100" />`}
        ${blocks}
        ${mark && !fallen && html`<text x="102" y=${markAt - 4} font-size=${(height + 56) / 24}>${mark.label}</text>`}
      </svg>
      ${hinting && html`<${Wobble} />`}
    </div>
  `;
}
