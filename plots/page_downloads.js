// Saves a chart's data as CSV, and the chart itself as SVG or PNG. All three follow the filter.

const PNG_SCALE = 3;

function saveFile(name, blob) {
  const link = Object.assign(document.createElement("a"), {href: URL.createObjectURL(blob), download: name});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function wrapText(text, size, width) {
  const context = document.createElement("canvas").getContext("2d");
  context.font = `${size}px sans-serif`;
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && context.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

// On the page a chart's captions are HTML, so a file that stands alone gets them added.
function standaloneSvg(chart) {
  const MARGIN = 12;
  const {width, height} = chart.svg.viewBox.baseVal;
  const svg = document.createElementNS(SVG_NAMESPACE, "svg");
  const add = (tag, attributes) => {
    const element = svg.appendChild(document.createElementNS(SVG_NAMESPACE, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  let y = MARGIN;
  const addText = (selector, size, fill) => {
    for (const line of wrapText(chart.figure.querySelector(selector).textContent, size, width)) {
      y += 1.35 * size;
      add("text", {x: MARGIN, y: y - 0.35 * size, fill, "font-size": size, "font-family": "sans-serif"}).textContent = line;
    }
  };
  add("rect", {width: "100%", height: "100%", fill: "white"});
  addText("figcaption span", 14, "black");
  addText("figcaption b", 12, "#555555");
  const drawing = svg.appendChild(chart.svg.cloneNode(true));
  drawing.removeAttribute("aria-hidden");
  for (const [name, value] of Object.entries({x: MARGIN, y: y + 6, width, height})) drawing.setAttribute(name, value);
  y += height + 12;
  addText(".footnote", 10, "#555555");
  const size = {width: Math.ceil(width + 2 * MARGIN), height: Math.ceil(y + MARGIN)};
  for (const [name, value] of Object.entries({...size, viewBox: `0 0 ${size.width} ${size.height}`})) svg.setAttribute(name, value);
  return {text: new XMLSerializer().serializeToString(svg), ...size};
}

async function pngOf({text, width, height}) {
  const image = Object.assign(new Image(), {src: `data:image/svg+xml,${encodeURIComponent(text)}`});
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), {width: PNG_SCALE * width, height: PNG_SCALE * height});
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function addDownloads(chart) {
  const {figure, data} = chart;
  const rows = () => data.series.filter((_, index) => chart.shown[index]).map(({csv}) => csv);
  const makers = {csv: () => new Blob([data.csv, ...rows()], {type: "text/csv"})};
  if (data.wide) {
    makers.svg = () => new Blob([standaloneSvg(chart).text], {type: "image/svg+xml"});
    makers.png = () => pngOf(standaloneSvg(chart));
  }
  const bar = addElement(figure, "div", {className: "downloads", textContent: "Download"});
  for (const [format, make] of Object.entries(makers)) {
    addElement(bar, "button", {
      type: "button",
      textContent: format.toUpperCase(),
      ariaLabel: `Download ${format === "csv" ? "the data" : "the chart"} as ${format.toUpperCase()}`,
      onclick: async () => saveFile(`${figure.dataset.name}.${format}`, await make()),
    });
  }
}

