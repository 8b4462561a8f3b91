// Loads a game's views and stylesheet by its name.
import { useEffect, useState } from "./ui.js";

const loading = new Map();

function load(name) {
  if (!loading.has(name)) {
    const link = document.createElement("link");
    Object.assign(link, { rel: "stylesheet", href: `/static/css/games/${name}.css` });
    const styled = new Promise((resolve) => (link.onload = link.onerror = resolve));
    document.head.append(link);
    loading.set(
      name,
      styled.then(() => import(`./games/${name}/index.js`)),
    );
  }
  return loading.get(name);
}

/** The module with the game's Setup, Board, Tv and Player views. Null until it has loaded. */
export function useGameViews(name) {
  const [loaded, setLoaded] = useState(null);
  useEffect(() => {
    if (name) load(name).then((views) => setLoaded({ name, views }));
  }, [name]);
  return name && loaded?.name === name ? loaded.views : null;
}
