// Shows gnuplot's charts, hides their filtered series, and reads out their values.
// harness/results/report/report_chart.c writes their bundles, in which lengths are in points.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const REACH = 48; // from the pointer to the point that it reads, in pixels
let drawingCount = 0;

// Returns rows of cells, without the apostrophe that keeps a spreadsheet from running some text.
function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"').replace(/^'(?=[=+\-@\t\r])/, ""));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

// To three significant digits, or to all those before the point, as in the tables.
function roundOff(cell) {
  const number = parseFloat(cell);
  if (isNaN(number) || Number.isInteger(number)) return cell;
  return Math.abs(number) >= 100 ? number.toFixed(0) : number.toPrecision(3);
}

// Returns the drawing as an element, with ids that no other drawing has.
function parseDrawing(drawing) {
  const parsed = new DOMParser().parseFromString(drawing.svg, "image/svg+xml");
  if (parsed.querySelector("parsererror")) throw new Error("This chart's drawing is damaged.");
  const svg = document.importNode(parsed.documentElement, true);
  const prefix = `drawing${++drawingCount}-`;
  svg.querySelectorAll("title, desc, script").forEach((element) => element.remove());
  for (const element of svg.querySelectorAll("*")) {
    const plot = /^gnuplot_plot_(\d+)/.exec(element.id);
    if (plot && drawing.seriesOfPlot[plot[1] - 1] >= 0) element.dataset.series = drawing.seriesOfPlot[plot[1] - 1];
    if (element.id) element.id = prefix + element.id;
    for (const attribute of element.attributes) {
      if (attribute.localName === "href") attribute.value = attribute.value.replace("#", `#${prefix}`);
      else if (attribute.value.includes("url(#")) attribute.value = attribute.value.replaceAll("url(#", `url(#${prefix}`);
    }
  }
  svg.setAttribute("aria-hidden", "true");
  return svg;
}

class Chart {
  constructor(figure, data) {
    this.figure = figure;
    this.data = data;
    this.plot = figure.querySelector(".plot");
    this.shown = data.series.map(() => true);
    addDownloads(this);
    if (!this.plot) return;
    Object.assign(this.plot, {
      tabIndex: 0,
      role: "application",
      ariaLabel: `${figure.querySelector("figcaption").textContent}. The arrow keys read its values.`,
      onpointermove: (event) => this.readNearest(event),
      onpointerdown: (event) => this.readNearest(event),
      onpointerleave: (event) => { if (event.pointerType === "mouse") this.read(null); },
      onpointercancel: () => this.read(null),
      onblur: () => this.read(null),
      onkeydown: (event) => this.press(event),
    });
    figure.classList.toggle("by-cells", data.seriesAre === "columns");
    this.ring = addElement(this.plot, "div", {className: "ring", hidden: true});
    this.tip = addElement(figure, "div", {className: "tip", role: "status"});
    this.layOut();
    new ResizeObserver(() => this.layOut()).observe(figure);
  }

  // The style sheet chooses the layout, so that it can keep room for it beforehand.
  layOut() {
    const wantsNarrow = getComputedStyle(this.plot).getPropertyValue("--layout").trim() === "narrow";
    const drawing = (wantsNarrow && this.data.narrow) || this.data.wide;
    if (drawing === this.drawing || (this.drawing && this.figure.clientWidth === 0)) return;
    this.drawing = drawing;
    this.svg?.remove();
    this.svg = parseDrawing(drawing);
    this.plot.prepend(this.svg);
    let spot = 0, x = 0, y = 0;
    this.points = this.data.series.flatMap(({csv}, series) => parseCsv(csv).flatMap((cells) => {
      const across = drawing.spots[spot++], down = drawing.spots[spot++];
      return across === null ? [] : [{series, cells, x: (x += across) / 10, y: (y += down) / 10}];
    }));
    this.applyFilter();
  }

  applyFilter() {
    this.shown = this.data.series.map(({algorithm}) => !isFilteredOut(this.figure, algorithm));
    if (!this.svg) return;
    this.read(null);
    for (const group of this.svg.querySelectorAll("[data-series]")) {
      group.style.display = this.shown[group.dataset.series] ? "" : "none";
    }
    this.svg.querySelectorAll(".veil").forEach((veil) => veil.remove());
    this.shown.forEach((shown, series) => {
      if (!shown && this.data.seriesAre) this.veilName(series);
    });
  }

  // The name of a row or a column is no part of its series, so it is dimmed where it stands.
  veilName(series) {
    const {left, right, top, bottom, width} = this.drawing;
    const count = this.shown.length, across = (right - left) / count, down = (bottom - top) / count;
    const box = this.data.seriesAre === "rows"
      ? {x: 0, y: top + series * down, width: left - 1, height: down}
      : {x: left + series * across, y: 0, width: across, height: top};
    const veil = this.svg.appendChild(document.createElementNS(SVG_NAMESPACE, "rect"));
    const scale = this.svg.viewBox.baseVal.width / width;
    for (const [name, length] of Object.entries(box)) veil.setAttribute(name, length * scale);
    veil.setAttribute("class", "veil");
    veil.setAttribute("fill", "white");
    veil.setAttribute("opacity", 0.8);
  }

  readablePoints() {
    return this.points.filter(({series}) => this.shown[series]);
  }

  readNearest(event) {
    const box = this.plot.getBoundingClientRect(), scale = box.width / this.drawing.width;
    let nearest = null, least = REACH;
    for (const point of this.readablePoints()) {
      const distance = Math.hypot(box.left + scale * point.x - event.clientX, box.top + scale * point.y - event.clientY);
      if (distance < least) [nearest, least] = [point, distance];
    }
    this.read(nearest);
  }

  // Two arrow keys move along a series, and the other two to the nearest point of the next series.
  press(event) {
    const keys = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
    const index = keys.indexOf(event.key), points = this.readablePoints(), from = this.point;
    if (event.key === "Escape") this.read(null);
    if (index < 0 || event.altKey || event.ctrlKey || event.metaKey || points.length === 0) return;
    event.preventDefault();
    const step = index % 2 ? 1 : -1;
    if (!from) {
      this.read(points[0]);
    } else if ((index < 2) !== (this.data.seriesAre === "columns")) {
      const next = points[points.indexOf(from) + step];
      this.read(next?.series === from.series ? next : from);
    } else {
      const all = [...new Set(points.map(({series}) => series))];
      const series = all[all.indexOf(from.series) + step] ?? from.series;
      const axis = this.data.seriesAre === "columns" ? "y" : "x";
      const gap = (point) => Math.abs(point[axis] - from[axis]);
      this.read(points.filter((point) => point.series === series).reduce((a, b) => (gap(b) < gap(a) ? b : a)));
    }
  }

  // A column of numbers is followed by the ends of their intervals.
  describe({cells}) {
    const [columns] = parseCsv(this.data.csv);
    addElement(this.tip, "b", {textContent: cells[0]});
    for (let i = 1; i < columns.length; i++) {
      const hasEnds = columns[i + 1] === `${columns[i]}, low`;
      const [value, low, high] = hasEnds ? cells.slice(i, i + 3).map(roundOff) : [cells[i]];
      if (value !== "") {
        const line = addElement(this.tip, "div");
        addElement(line, "span", {textContent: `${columns[i]}: `});
        line.append(low === high ? value : `${value} (${low} to ${high})`);
      }
      if (hasEnds) i += 2;
    }
  }

  read(point) {
    if (point === this.point) return;
    this.point = point;
    this.tip.replaceChildren();
    this.ring.hidden = !point;
    if (!point) return;
    this.describe(point);
    this.ring.style.left = `${100 * point.x / this.drawing.width}%`;
    this.ring.style.top = `${100 * point.y / this.drawing.height}%`;
    this.tip.style.left = 0;
    const frame = this.figure.getBoundingClientRect(), ring = this.ring.getBoundingClientRect();
    const left = ring.left + ring.width / 2 - frame.left - this.tip.offsetWidth / 2;
    const above = ring.top - this.tip.offsetHeight - 8;
    const menuEnd = document.querySelector(".top").getBoundingClientRect().bottom;
    this.tip.style.left = `${Math.max(Math.min(left, frame.width - this.tip.offsetWidth), 0)}px`;
    this.tip.style.top = `${(above > menuEnd ? above : ring.bottom + 8) - frame.top}px`;
  }
}

async function openChart(figure) {
  try {
    figure.chart = new Chart(figure, await (await openBundle(figure)).json());
    figure.chart.applyFilter();
  } catch (error) {
    figure.querySelector(".scrolls")?.remove();
    showFault(figure, error);
  }
}

