// The keyboard.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// The nearest cell in that direction which leads somewhere.
function neighbour(from, [down, across]) {
  const { rows } = from.closest("table");
  let [row, column] = [from.closest("tr").rowIndex, from.closest("td").cellIndex];
  const columns = rows[0].cells.length;
  for (row += down, column += across; rows[row] && column >= 0 && column < columns; row += down, column += across) {
    const found = rows[row].cells[column]?.querySelector("a.cell");
    if (found) return found;
  }
  return null;
}

export function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select")) {
    if (key === "Escape") document.getElementById("main").focus();
    return;
  }
  if (key in ARROWS && target.matches("a.cell")) {
    const next = neighbour(target, ARROWS[key]) ?? target;
    target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  } else if (key === "/" && !document.getElementById("filters").hidden) {
    document.querySelector("#filters input").focus();
  } else if (key === "j" || key === "k") {
    document.querySelector(`a[rel=${key === "j" ? "next" : "prev"}]`)?.click();
  } else if (/^[1-9]$/.test(key)) {
    document.querySelectorAll("#top nav a")[key - 1]?.click();
  } else {
    return;
  }
  event.preventDefault();
}
