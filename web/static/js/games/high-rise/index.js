// High-Rise's views. Each is given the table's whole `state`.
export { Board, Player, Progress, Tv } from "./board.js";
export { Setup } from "./setup.js";
