// Sorts and places the report's tables. Each row is a <tbody>, which may hold a remark too.

// Numbers come first, then text, and empty cells last.
function compareCells(a, b, sign) {
  const first = parseFloat(a.dataset.value), second = parseFloat(b.dataset.value);
  return (a.textContent === "") - (b.textContent === "") || isNaN(first) - isNaN(second) ||
    sign * (first - second || a.textContent.localeCompare(b.textContent, undefined, {numeric: true}));
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const table = heading.closest("table");
  const cellOf = (body) => body.rows[0].cells[heading.cellIndex];
  for (const body of [...table.tBodies].sort((a, b) => compareCells(cellOf(a), cellOf(b), sign))) {
    table.append(body);
  }
}

// A leaderboard's chart stands beside its table only if the whole table then fits.
function keepTableWhole(leaderboard) {
  const box = leaderboard.querySelector(".table");
  const place = () => {
    leaderboard.classList.add("side-by-side");
    leaderboard.classList.toggle("side-by-side", box.scrollWidth <= box.clientWidth);
  };
  leaderboard.classList.add("side-by-side");
  const observer = new ResizeObserver(() => requestAnimationFrame(place));
  observer.observe(leaderboard);
  observer.observe(box.querySelector("table"));
}

function makeSortable(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const textContent = heading.textContent;
    heading.replaceChildren();
    addElement(heading, "button", {type: "button", textContent, onclick: () => sortBy(heading)});
  }
}

