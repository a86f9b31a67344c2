// Shows one view of the report at a time, and builds each when it is first opened.
// The address is "#VIEW", followed by "?hide=FAMILY/ALGORITHM,..." while the filter hides any.

document.documentElement.classList.add("scripted");

let currentView = null;
let currentVisit = null; // the key of the browser's history entry
const scrollOfVisit = new Map();

// The 3D viewer -----------------------------------------------------------------------------------

function filterScenes(place) {
  place.viewer?.show([...place.querySelectorAll(".scene")].map((scene) => !scene.hidden));
}

function closeViewer(place) {
  place.viewer?.close();
  place.viewer = place.opening = null;
  place.querySelector(".caveat")?.remove();
  place.querySelector("button").textContent = "Explore in 3D";
  place.classList.remove("open");
}

async function openViewer(place) {
  closeViewer(place);
  const opening = place.opening = {};
  place.querySelector("button").textContent = "Loading…";
  try {
    if (!window.RubbleViewer) {
      const textContent = await (await openBundle(document.getElementById("viewer-script"))).text();
      addElement(document.head, "script", {textContent});
    }
    const scenes = await Promise.all([...place.querySelectorAll(".scene")].map(async (scene) =>
      ({heading: scene.dataset.heading, glb: await (await openBundle(scene)).arrayBuffer()})));
    const viewer = await RubbleViewer.open(place, scenes);
    if (place.opening !== opening) { // the reader has gone on meanwhile
      viewer.close();
      return;
    }
    place.viewer = viewer;
    place.classList.add("open");
    place.querySelector("button").textContent = "Close the 3D view";
    filterScenes(place);
  } catch (error) {
    closeViewer(place);
    showFault(place, error);
  }
}

// Views -------------------------------------------------------------------------------------------

// Brings the view and the address into line with the filter.
function refresh() {
  applyFilter(currentView);
  currentView.querySelectorAll(".chart").forEach((figure) => figure.chart?.applyFilter());
  currentView.querySelectorAll(".viewer").forEach(filterScenes);
  const query = hiddenAlgorithms.size > 0 ? `?hide=${[...hiddenAlgorithms].join(",")}` : "";
  history.replaceState({visit: currentVisit}, "", `#${currentView.id}${query}`);
}

function buildView(view) {
  view.built = true;
  view.querySelector("h1").tabIndex = -1;
  view.querySelectorAll("table").forEach(makeSortable);
  view.querySelectorAll(".leaderboard:has(.chart)").forEach(keepTableWhole);
  view.querySelectorAll(".filter").forEach((place) => buildFilter(place, refresh));
  view.querySelectorAll(".chart").forEach(openChart);
  for (const place of view.querySelectorAll(".viewer")) {
    addElement(place, "button", {type: "button",
                                 onclick: () => (place.opening ? closeViewer(place) : openViewer(place))});
    closeViewer(place);
  }
}

function markMenu(view) {
  const menu = document.querySelector(".top nav");
  for (const link of menu.children) {
    const isCurrent = link.hash === `#${view.dataset.family ?? view.id}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) menu.scrollLeft = link.offsetLeft - (menu.clientWidth - link.offsetWidth) / 2;
  }
}

function leaveView(view) {
  scrollOfVisit.set(currentVisit, scrollY);
  view.querySelectorAll(".viewer").forEach(closeViewer);
  view.querySelectorAll("audio").forEach((audio) => audio.pause());
}

// A link that names a filter sets it. Going back or forward keeps the reader's.
function followAddress() {
  const [id, query] = location.hash.slice(1).split("?hide=");
  const isFirst = !currentView;
  if (query !== undefined && (isFirst || !history.state)) hiddenAlgorithms = new Set(query.split(",").filter(Boolean));
  if (!isFirst) leaveView(currentView);
  const named = document.getElementById(id);
  currentView = named?.matches(".view") ? named : document.getElementById("overview");
  currentVisit = history.state?.visit ?? Math.random();
  document.querySelector(".view.current").classList.remove("current");
  currentView.classList.add("current");
  if (!currentView.built) buildView(currentView);
  refresh();
  markMenu(currentView);
  const titles = [currentView, document.getElementById("overview")].map((view) => view.querySelector("h1").textContent);
  document.title = [...new Set(titles)].join(" · ");
  if (!isFirst) currentView.querySelector("h1").focus({preventScroll: true});
  scrollTo(0, scrollOfVisit.get(currentVisit) ?? 0);
}

document.addEventListener("DOMContentLoaded", () => {
  history.scrollRestoration = "manual";
  followAddress();
  addEventListener("hashchange", followAddress);
});

// One sound plays at a time.
document.addEventListener("play", (event) => {
  for (const audio of document.querySelectorAll("audio")) {
    if (audio !== event.target) audio.pause();
  }
}, true);
