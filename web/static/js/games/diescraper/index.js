// DieScraper's views. Each is given the table's whole `state`.
export { Board } from "./board.js";
export { Player } from "./player.js";
export { Setup } from "./setup.js";
export { Progress } from "./track.js";
export { Tv } from "./tv.js";
