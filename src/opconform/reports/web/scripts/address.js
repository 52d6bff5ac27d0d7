// The view and its filters live in the URL's fragment, so that any state of the page can be linked.

export const FILTERS = ["q", "backend", "op", "dtype", "outcome"];
export const SUBSETS = ["finding", "corner", "departure"];

export const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function fragment(fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/")}`;
}

export const only = (fields, names) => Object.fromEntries(names.map((name) => [name, fields[name]]));

// A link to a view, with only the filters given.
export function link(view, fields = {}) {
  return fragment({ view, ...fields, theme: document.documentElement.dataset.theme });
}

// Changes the address without a new entry in the history.
export function amend(fields) {
  history.replaceState(history.state, "", fragment({ ...address(), ...fields }));
}
