// Which of the server's moves a tap on the map leads to.
//
// A place on the map is named "space-34", "level-3" or "patrol-X". Each move is reached by a path
// of one or two places. The player taps along it, sees what would follow, and then commits.
import { play } from "../../live.js";
import { useState } from "../../ui.js";

export const spacePlace = (id) => `space-${id}`;
export const levelPlace = (level) => `level-${level}`;
export const patrolPlace = (name) => `patrol-${name}`;

// These cost nothing and hide no odds, so they need no second look.
const AT_ONCE = ["swap", "post", "enter"];

function pathsTo(command, view) {
  if (command.type === "swap") {
    const dice = [
      ...view.ratings.map((_, index) => levelPlace(index + 1)),
      ...view.patrols.map((patrol) => patrolPlace(patrol.name)),
    ];
    const pair = [dice[command.one], dice[command.other]];
    return [pair, [...pair].reverse()];
  }
  if (command.type === "hide") {
    const { spaces } = view.map.find((floor) => floor.level === view.level);
    return [[spacePlace(spaces.find((space) => space.safe).id)]];
  }
  const { patrol, level, to } = command;
  return [
    [patrol && patrolPlace(patrol), level && levelPlace(level), to && spacePlace(to)].filter(
      Boolean,
    ),
  ];
}

export function useChoosing(game, acting) {
  const { view } = game;
  const [picked, setPicked] = useState({ path: [] });
  const path = picked.number === game.number ? picked.path : [];
  const routes = (acting ? game.moves : [])
    .map((move, index) => ({ ...move, preview: view.previews[index] ?? {} }))
    .flatMap((move) => pathsTo(move.command, view).map((way) => ({ move, way })));
  const along = (start) =>
    routes.filter(({ way }) => start.every((place, nth) => way[nth] === place));
  const endingAt = (end) =>
    along(end)
      .filter(({ way }) => way.length === end.length)
      .map(({ move }) => move);
  // A tap carries on from the first place picked if it can, and otherwise starts afresh.
  const pathWith = (place) => [[path[0], place], [place]].find((tried) => along(tried).length > 0);

  const tap = (place) => {
    const next = path.includes(place) ? path.slice(0, path.indexOf(place)) : pathWith(place);
    const [move] = next.length ? endingAt(next) : [];
    if (move && AT_ONCE.includes(move.command.type)) play(move.command);
    else setPicked({ number: game.number, path: next });
  };
  const inHand = along(path.slice(0, 1)).some(({ way }) => path.length && way.length > 1);
  return {
    path,
    tap,
    cancel: () => setPicked({ path: [] }),
    offered: endingAt(path),
    canTap: (place) => Boolean(pathWith(place)),
    /** The move that a place is marked with: a destination of the piece in hand, or a first tap. */
    markAt: (place) => endingAt(inHand ? [path[0], place] : [place])[0],
  };
}
