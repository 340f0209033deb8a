// Small pieces that many screens are made of.

import { h, svg } from "./dom.js";

const ICONS = {
  good: "M4 13l5 5L20 6",
  bad: "M6 6l12 12M18 6L6 18",
  doubted: "M8 8a4 4 0 1 1 6 3.5c-1.3 .8-2 1.5-2 3M12 19.5v.1",
  book: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1c2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3.2 3.2 0 1 0 .01 0",
  video: "M3 6h12v12H3zM15 10.5l6-3.5v10l-6-3.5",
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21",
  phone: "M7 3h10v18H7zM11 17.5h2",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  tables: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  scan: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M7 12h10",
  plus: "M12 5v14M5 12h14",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

const graphemes = (text) => [...new Intl.Segmenter().segment(text)].map((part) => part.segment);

/** Text spelt in tiles, which a screen reader hears as one word. */
export const tiles = (text) =>
  h(
    "span.tiles",
    { role: "img", "aria-label": text },
    graphemes(String(text).toUpperCase().replaceAll(" ", "")).map((letter) =>
      h("span.tile", letter),
    ),
  );

/** A sentence whose mark ("good", "bad" or "doubted") shows as both a colour and an icon. */
export const note = (mark, sentence, ...actions) =>
  h("div.note", { class: mark }, icon(mark), h("p", sentence), actions);

export const field = (label, control, hint) =>
  h("label.field", label, control, hint && h("span.faint.small", hint));

/** `options` are `[value, label]`. */
export const select = (label, value, options, choose, hint) =>
  field(
    label,
    h(
      "select",
      { value, onchange: ({ target }) => choose(target.value) },
      options.map(([key, text]) => h("option", { value: key }, text)),
    ),
    hint,
  );

export const renderCheckbox = (label, isChecked, setChecked) =>
  h(
    "label.checkbox",
    h("input", {
      type: "checkbox",
      checked: isChecked,
      onchange: ({ target }) => setChecked(target.checked),
    }),
    label,
  );

const submittingForms = new WeakSet();

/** A form whose `submit` gets the named inputs' values and the form itself. */
export const form = (classes, submit, ...children) =>
  h(
    `form${classes}`,
    {
      async onsubmit(event) {
        event.preventDefault();
        const { target } = event;
        if (submittingForms.has(target)) return;
        submittingForms.add(target);
        try {
          await submit(Object.fromEntries(new FormData(target)), target);
        } finally {
          submittingForms.delete(target);
        }
      },
    },
    children,
  );

/** Attributes that let a key press this button, which `keyHint` then shows. */
export const keyed = (key, attributes) => ({ "aria-keyshortcuts": key, ...attributes });
export const keyHint = (key) => h("kbd", { "aria-hidden": "true" }, key);

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
