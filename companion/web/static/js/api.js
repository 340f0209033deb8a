// Calls to the referee, and the stream that it pushes state down.

import { sleep } from "./sleep.js";

export const token = new URLSearchParams(location.search).get("token");

/** Anything that the players should be told in so many words. */
export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}
export class Unreachable extends Refusal {}

const RETRY_MS = 1000;
const CALL_MS = 8000;
const UPLOAD_MS = 120000;
// The server pings every 5 s. A sleeping phone's stream dies with no error, so silence counts.
const SILENCE_MS = 12000;

export const randomId = () =>
  [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** An address for an image, a download or a stream, none of which can send a header. */
export const address = (path, query = {}) => withQuery(path, { ...query, token });

async function call(method, path, query = {}, body = undefined, timeoutMs = undefined) {
  const raw = body instanceof Blob;
  let response, answer;
  try {
    response = await fetch(withQuery(path, query), {
      method,
      headers: { Authorization: `Bearer ${token}` },
      body: raw ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs ?? (raw ? UPLOAD_MS : CALL_MS)),
    });
    answer = await response.text();
  } catch {
    throw new Unreachable("The referee cannot be reached. Is the laptop on, and on this Wi-Fi?");
  }
  if (response.ok) return JSON.parse(answer);
  const explained = response.headers.get("Content-Type") === "application/json";
  throw new Refusal(explained ? JSON.parse(answer).error : answer, response.status);
}

export const get = (path, query) => call("GET", path, query);
export const post = (path, body, query, timeoutMs = undefined) =>
  call("POST", path, query, body, timeoutMs);
export const remove = (path) => call("DELETE", path);

const troubles = new Set();

function setOffline(cause, offline) {
  if (offline) troubles.add(cause);
  else troubles.delete(cause);
  document.getElementById("offline").hidden = !troubles.size;
}

/** Repeat a call that is safe to repeat until the referee answers it. */
export async function insist(attempt) {
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        setOffline(attempt, true);
        await sleep(RETRY_MS);
      }
    }
  } finally {
    setOffline(attempt, false);
  }
}

let clockLead = 0;

/** Seconds by the referee's clock, so that every screen shows the same time. */
export const now = () => Date.now() / 1000 + clockLead;

/**
 * Hand `receive` the state at `path` now and after every change, through restarts and sleep,
 * until `signal` aborts. `refused` hears if it is gone for good.
 */
export function follow(path, receive, refused, signal) {
  let stream, timer;

  function close() {
    stream?.close();
    clearTimeout(timer);
  }

  function open() {
    close();
    // A browser allows six connections to one server, so a hidden tab must not hold one.
    if (document.hidden || signal.aborted) return;
    stream = new EventSource(address(`${path}/stream`));
    stream.onmessage = (event) => receive(JSON.parse(event.data));
    stream.onerror = lost;
    stream.addEventListener("ping", (event) => {
      clockLead = Number(event.data) - Date.now() / 1000;
      setOffline(signal, false);
      awaitPing();
    });
    awaitPing();
  }

  function awaitPing() {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
  }

  // A stream cannot say why it failed; a plain call can, and keeps the page true meanwhile.
  async function lost() {
    close();
    try {
      const state = await get(path);
      if (signal.aborted) return;
      receive(state);
      setOffline(signal, false);
    } catch (error) {
      if (signal.aborted) return;
      setOffline(signal, error instanceof Unreachable);
      if (!(error instanceof Unreachable)) return refused(error);
    }
    clearTimeout(timer);
    timer = setTimeout(open, RETRY_MS);
  }

  document.addEventListener("visibilitychange", open, { signal });
  addEventListener("online", open, { signal });
  signal.addEventListener("abort", () => {
    close();
    setOffline(signal, false);
  });
  open();
}
