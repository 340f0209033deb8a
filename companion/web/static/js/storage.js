// This browser's localStorage, and the preferences in it.

const PREFERENCE_NAMES = /** @type {const} */ (["owner", "sound", "scanner"]);
const QUERY_PREFIX = "set-";

/** @typedef {(typeof PREFERENCE_NAMES)[number]} PreferenceName */

/** @type {Map<PreferenceName, string>} */
const preferences = new Map();

/**
 * Runs `operation`, unless storage is disabled or full. Values then last only until a reload.
 * @param {(storage: Storage) => void} operation
 */
export function useStorage(operation) {
  try {
    operation(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

/** @param {PreferenceName} name */
export const getPreference = (name) => preferences.get(name) ?? "";

/**
 * @param {PreferenceName} name
 * @param {string} value
 */
export function setPreference(name, value) {
  preferences.set(name, value);
  useStorage((storage) => storage.setItem(name, value));
}

/**
 * Adds the preferences to `url`, since the HTTP and HTTPS origins have separate storage.
 * @param {URL} url
 */
export function exportPreferences(url) {
  for (const [name, value] of preferences) url.searchParams.set(QUERY_PREFIX + name, value);
  return url;
}

/** Loads the stored preferences, and then moves those in the page's URL into storage. */
function loadPreferences() {
  const url = new URL(location.href);
  for (const name of PREFERENCE_NAMES) {
    useStorage((storage) => preferences.set(name, storage.getItem(name) ?? ""));
    const importedValue = url.searchParams.get(QUERY_PREFIX + name);
    if (importedValue === null) continue;
    setPreference(name, importedValue);
    url.searchParams.delete(QUERY_PREFIX + name);
    history.replaceState(null, "", url);
  }
}

loadPreferences();
