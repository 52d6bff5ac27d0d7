// Builds elements. Text only ever enters the page as text nodes, so none of it can become markup.

/** @import { Attributes, Child } from "./types.js" */

const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}]/gu;

/** @param {string} text */
function spelledOut(text) {
  return text.replace(UNPRINTABLE, (character) => {
    const code = Number(character.codePointAt(0)).toString(16);
    return code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
}

/** @param {unknown} value */
export const present = (value) => value !== undefined && value !== null && value !== false && value !== "";

/**
 * @param {DocumentFragment} nodes
 * @param {Child} child
 */
function appendChild(nodes, child) {
  if (Array.isArray(child)) for (const item of child) appendChild(nodes, item);
  else if (present(child)) nodes.append(child instanceof Node ? child : spelledOut(String(child)));
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const nodes = document.createDocumentFragment();
  appendChild(nodes, children);
  element.replaceChildren(nodes);
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function, under a name such as `onclick`, listens for that event.
 * @param {Child} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (present(value)) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * An HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

/** @type {(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
