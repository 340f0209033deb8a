// The result of uploading a word list.

import { h } from "../dom.js";
import { note } from "../parts.js";

/**
 * @typedef {object} UploadReport
 * @property {string} name
 * @property {string} summary
 * @property {number} word_count
 * @property {string[]} sample_words
 * @property {{ sentence: string }[]} skipped
 */

/** @param {UploadReport} report */
export function renderUploadReport({ name, summary, word_count, sample_words, skipped }) {
  const suffix = word_count > sample_words.length ? ", …" : ".";
  return h(
    "section.stack.tight.upload-report",
    { "aria-label": "Upload report" },
    note("good", `${name}: ${summary}`),
    h("p.small", h("b", "Words: "), sample_words.join(", "), suffix),
    skipped.map(({ sentence }) => h("p.small", sentence)),
  );
}
