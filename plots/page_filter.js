// The report's filter of algorithms. It holds for a whole family, in every view.
// An element lists its algorithms in data-algorithm, and is hidden once they all are.

// Each is "family/algorithm", as in the page's address.
let hiddenAlgorithms = new Set();

function filterKey(element, algorithm) {
  return `${element.closest("[data-family]").dataset.family.replace(/^family-/, "")}/${algorithm}`;
}

function isFilteredOut(element, algorithm) {
  return hiddenAlgorithms.has(filterKey(element, algorithm));
}

function buildFilter(place, changed) {
  const scope = place.closest("[data-family]");
  const algorithms = new Set([...scope.querySelectorAll("tbody[data-algorithm]")]
    .map((row) => row.dataset.algorithm));
  const details = addElement(place, "details");
  details.open = scope.matches(".view") && matchMedia("(min-width: 601px)").matches;
  addElement(details, "summary");
  const choices = addElement(details, "div", {role: "group", ariaLabel: "Algorithms to show"});
  const choose = (chosen, shown) => {
    for (const algorithm of chosen) hiddenAlgorithms[shown ? "delete" : "add"](filterKey(place, algorithm));
    changed();
  };
  for (const algorithm of algorithms) {
    const label = addElement(choices, "label");
    addElement(label, "input", {type: "checkbox", value: algorithm,
                                onchange: (event) => choose([algorithm], event.target.checked)});
    label.append(decodeURIComponent(algorithm));
  }
  addElement(choices, "button", {type: "button", textContent: "All", onclick: () => choose(algorithms, true)});
  addElement(choices, "button", {type: "button", textContent: "None", onclick: () => choose(algorithms, false)});
  addElement(place, "p", {className: "notes",
                          textContent: "Ranks, ratios, findings and pictures are still those of all the algorithms."});
}

function updateFilter(place) {
  const boxes = [...place.querySelectorAll("input")];
  for (const box of boxes) box.checked = !isFilteredOut(place, box.value);
  const shown = boxes.filter((box) => box.checked).length;
  place.querySelector("summary").textContent =
    shown < boxes.length ? `Filter: ${shown} of ${boxes.length} algorithms shown` : "Filter algorithms";
  place.classList.toggle("active", shown < boxes.length);
  place.hidden = boxes.length < 2 && shown === boxes.length;
}

function applyFilter(view) {
  view.querySelectorAll(".filter").forEach(updateFilter);
  for (const element of view.querySelectorAll("[data-algorithm]")) {
    element.hidden = element.dataset.algorithm.split(" ").every((name) => isFilteredOut(element, name));
    if (element.hidden) element.querySelector("audio")?.pause();
  }
}

