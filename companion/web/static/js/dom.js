// Screens are functions that build elements. Text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.faint", { title }, "text", child)`; the attributes are optional, false children vanish. */
export const h = (name, ...rest) => build((tag) => document.createElement(tag), name, rest);
export const svg = (name, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), name, rest);

function build(create, name, rest) {
  const [tag, ...classes] = name.split(".");
  const { class: more, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = create(tag);
  if (more) classes.push(more);
  if (classes.length) element.setAttribute("class", classes.join(" "));
  if (tag === "button") element.type = "button";
  element.handlers = {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = element.handlers[key] = value;
    else if (key.startsWith("aria-") && typeof value === "boolean")
      setAttribute(element, key, value);
    else if (value !== false && value != null)
      setAttribute(element, key, value === true ? "" : value);
  }
  element.append(...rest.flat(Infinity).filter((child) => child || child === 0));
  if ("value" in attributes) element.value = element.shownValue = attributes.value;
  return element;
}

function setAttribute(element, key, value) {
  // The content security policy bars the style attribute, but not the style object.
  if (key === "style") element.style.cssText = value;
  else element.setAttribute(key, value);
}

/**
 * Make `parent` hold `children`, keeping the elements that it can. Another phone's tap then
 * cannot take away the button under a finger, the focus or half-typed text.
 * An element whose `data-key` changes is replaced whole.
 */
export function patch(parent, children) {
  const old = [...parent.childNodes];
  children.forEach((fresh, index) => {
    const kept = old[index];
    if (!kept) parent.append(fresh);
    else if (kept.nodeName !== fresh.nodeName || kept.dataset?.key !== fresh.dataset?.key)
      kept.replaceWith(fresh);
    else if (kept.nodeType !== Node.TEXT_NODE) update(kept, fresh);
    else if (kept.data !== fresh.data) kept.data = fresh.data;
  });
  old.slice(children.length).forEach((node) => node.remove());
}

function update(kept, fresh) {
  // Whether <details> is open is the reader's choice.
  fresh.toggleAttribute("open", kept.hasAttribute("open"));
  for (const name of kept.getAttributeNames())
    if (!fresh.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (kept.getAttribute(name) !== value) setAttribute(kept, name, value);
  for (const key in { ...kept.handlers, ...fresh.handlers })
    kept[key] = fresh.handlers[key] ?? null;
  kept.handlers = fresh.handlers;
  patch(kept, [...fresh.childNodes]);
  if (fresh.shownValue !== kept.shownValue) {
    kept.shownValue = fresh.shownValue;
    if (kept.value !== String(fresh.shownValue)) kept.value = fresh.shownValue ?? "";
  }
}
