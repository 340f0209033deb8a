// Sends a page's taps in order until each is answered. They are kept in localStorage meanwhile,
// so that a reload loses none. Each has an ID, so two tabs that send the same one count it once.

import { insist, post, Refusal, randomId } from "./api.js";
import { useStorage } from "./storage.js";

const KEY_PREFIX = "outbox:";
const MAX_DELAY_MS = 2 ** 31;
const UNAUTHORIZED = 401;

/**
 * @typedef {object} TableRequest
 * @property {string} tableId
 * @property {string} endpoint The last segment of the URL path, such as "events".
 * @property {object} body
 * @property {object} [query]
 */
/** @typedef {TableRequest & { key: string, tappedAtMs: number, index: number }} StoredRequest */

/** @type {Promise<unknown>} */
let previousRequest = Promise.resolve();
let requestCount = 0;

/**
 * Queues `request`, and resolves to the table's state after it.
 * @param {TableRequest} request
 */
export function enqueueRequest(request, tappedAtMs = Date.now()) {
  const key = KEY_PREFIX + randomId();
  const stored = { ...request, key, tappedAtMs, index: requestCount++ };
  useStorage((storage) => storage.setItem(key, JSON.stringify(stored)));
  return sendInOrder(stored);
}

/**
 * Queues the requests that an earlier page left unanswered. A refusal reaches the toast.
 * @param {(tableId: string) => boolean} canAccessTable
 */
export function resumeStoredRequests(canAccessTable) {
  useStorage((storage) => {
    /** @type {StoredRequest[]} */
    const requests = Object.entries(storage)
      .filter(([key]) => key.startsWith(KEY_PREFIX))
      .map(([, text]) => JSON.parse(text));
    requests.sort((a, b) => a.tappedAtMs - b.tappedAtMs || a.index - b.index);
    for (const request of requests) if (canAccessTable(request.tableId)) sendInOrder(request);
  });
}

/** Resolves once every queued request is answered. Another origin could not resume them. */
export const waitForPendingRequests = () => previousRequest;

/** @param {StoredRequest} request */
async function sendInOrder(request) {
  const response = previousRequest.then(() => insist(() => postRequest(request)));
  previousRequest = response.catch(() => {});
  let isSettled = true;
  try {
    return await response;
  } catch (error) {
    // After the host renews the link, the page that the new link opens sends the request.
    isSettled = !(error instanceof Refusal && error.status === UNAUTHORIZED);
    throw error;
  } finally {
    if (isSettled) useStorage((storage) => storage.removeItem(request.key));
  }
}

/** @param {StoredRequest} request */
function postRequest({ tableId, endpoint, body, query, tappedAtMs }) {
  const delayMs = Math.min(Math.max(Date.now() - tappedAtMs, 0), MAX_DELAY_MS);
  const timedBody = endpoint === "events" ? { ...body, delay_ms: delayMs } : body;
  return post(`/api/games/${tableId}/${endpoint}`, timedBody, query);
}
