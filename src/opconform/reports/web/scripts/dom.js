// Builds elements. Text only ever enters the page as text nodes, so none of it can become markup.

const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}]/gu;

function spelledOut(text) {
  return String(text).replace(UNPRINTABLE, (character) => {
    const code = character.codePointAt(0).toString(16);
    return code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
}

const present = (value) => value !== undefined && value !== null && value !== false && value !== "";

// Children may be nested lists. Those that are undefined, null, false or empty are left out.
export function fill(element, ...children) {
  const nodes = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(present)) {
    nodes.append(child instanceof Node ? child : spelledOut(child));
  }
  element.replaceChildren(nodes);
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
