// Set-up's requests go one at a time, so that a late poll can neither undo a tap nor reopen it.
import { attempt, request } from "../api.js";
import { useEffect, usePolling, useRef, useState } from "../ui.js";

const POLL_MILLISECONDS = 600;

let queue = Promise.resolve();

function inTurn(job) {
  const done = queue.then(job);
  queue = done.catch(() => {});
  return done;
}

/** What a step shows, kept current, and `send(path, body)`, which resolves to true if it was done. */
export function useSetup(step) {
  const [setup, setSetup] = useState(null);
  const wanted = useRef();
  wanted.current = step;
  const refresh = async () => {
    if (wanted.current) setSetup(await request("POST", "/api/setup", { step: wanted.current }));
  };
  usePolling(() => inTurn(refresh), POLL_MILLISECONDS, [step]);
  useEffect(
    () => () => {
      wanted.current = null;
      inTurn(() => attempt("DELETE", "/api/setup"));
    },
    [],
  );
  const send = (path, body) =>
    inTurn(async () => {
      const answer = await attempt("POST", `/api/setup/${path}`, body);
      await refresh().catch(() => {});
      return answer !== null;
    });
  return [setup, send];
}
