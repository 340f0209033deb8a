// A delay that can be awaited.

/**
 * @param {number} durationMs
 * @returns {Promise<void>}
 */
export const sleep = (durationMs) => new Promise((resolve) => setTimeout(resolve, durationMs));
