// usage: node test_browser.js file|server PAGE WIDTH. Works a report of test_browser.sh as a reader
// would, from the disk or from a server on loopback. It fails on any console error, and on any
// request that leaves the report's folder.
"use strict";
const assert = require("assert/strict");
const fs = require("fs");
const http = require("http");
const path = require("path");
const {pathToFileURL} = require("url");
const {chromium} = require("playwright-core");

const [mode, pagePath, widthText] = process.argv.slice(2);
const width = Number(widthText);
const isPhone = width < 600;
const isSite = path.basename(pagePath) === "index.html";
const ODD_NAME = process.env.ODD_NAME;
const BRIDGE = "case-voxel-bridge-size-32";
const TRIALS = `#${BRIDGE} .card > .table`;

// The site is served below the root, so that only relative URLs work.
async function serve(folder) {
  const TYPES = {".html": "text/html", ".js": "text/javascript", ".webp": "image/webp", ".gif": "image/gif", ".ogg": "audio/ogg"};
  const files = new Map(fs.readdirSync(folder, {recursive: true}).map((name) => [`/our/results/${name}`, path.join(folder, name)]));
  const server = http.createServer((request, response) => {
    const file = files.get(request.url);
    response.writeHead(file ? 200 : 404, {"Content-Type": TYPES[path.extname(request.url)] ?? "text/plain"});
    response.end(file && fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/our/results/index.html`;
}

const press = (locator, options) => (isPhone ? locator.tap(options) : locator.click(options));
const visibleTexts = (locator) => locator.filter({visible: true}).allTextContents();
const chartOf = (page, kind) => page.locator(`.view:visible .chart[data-name$="-${kind}"]`);

// Waits for a view and its charts, and checks what must hold of every view.
async function arrive(page, id) {
  await page.locator(`#${id}`).waitFor();
  assert.equal(await page.locator(".view:visible").count(), 1);
  await page.waitForFunction(() => [...document.querySelectorAll(".current .plot")].every((plot) => plot.querySelector("svg")));
  const found = await page.evaluate(() => {
    const ids = [...document.querySelectorAll("[id]")].map((element) => element.id);
    const texts = [...document.querySelectorAll(".current .chart:not([hidden]) svg text")]
      .filter((text) => text.getClientRects().length > 0);
    return {
      width: document.documentElement.scrollWidth,
      repeatedIds: ids.length - new Set(ids).size,
      smallestText: Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize) *
        Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b))),
      lowestControl: Math.min(...[...document.querySelectorAll(".top a, .current :is(button, summary, label)")]
        .map((control) => control.offsetHeight).filter(Boolean)),
    };
  });
  assert.equal(found.width, width, `${id} scrolls sideways`);
  assert.equal(found.repeatedIds, 0);
  assert.ok(found.smallestText >= 9, `${id} has a chart with text of ${found.smallestText} pixels`);
  assert.ok(!isPhone || found.lowestControl >= 44, `${id} has a control of ${found.lowestControl} pixels`);
}

async function download(page, chart, format) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(chart.getByRole("button", {name: format}))]);
  assert.ok(saved.suggestedFilename().endsWith(`.${format.toLowerCase()}`));
  return fs.readFileSync(await saved.path());
}

async function chooseAlgorithm(page, name) {
  const filter = page.locator(".view:visible .filter").first();
  if (!await filter.locator("label").first().isVisible()) await press(filter.locator("summary"));
  await press(filter.locator("label", {hasText: name}));
}

// The steps ---------------------------------------------------------------------------------------

async function navigate(page, url, requests) {
  await page.goto(url);
  await arrive(page, "overview");
  assert.deepEqual(await visibleTexts(page.locator("#overview .card h2")), ["voxel", "crumple", "audio"]);
  assert.equal(await page.locator("#overview .leaderboard svg").count(), 3);
  assert.ok(await page.getByText("scanline flood fill from the ground").first().isVisible());
  assert.equal(await page.locator(".view:not(#overview) svg").count(), 0, "a view was built before it was opened");
  assert.deepEqual(requests.filter((request) => request !== url && !/-overview\./.test(request)), []);

  const link = page.locator("#overview h2 a", {hasText: "crumple"});
  await link.evaluate((element) => element.scrollIntoView({block: "center"}));
  const scrolled = await page.evaluate(() => scrollY);
  await press(link);
  await arrive(page, "family-crumple");
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.goBack();
  await arrive(page, "overview");
  assert.ok(scrolled > 0);
  assert.equal(await page.evaluate(() => scrollY), scrolled);

  for (const id of ["findings", "failures", "provenance", "family-voxel"]) {
    await press(page.locator(`.top a[href="#${id}"]`));
    await arrive(page, id);
  }
  await press(page.locator("#family-voxel .scenarios a", {hasText: /^bridge/}));
  await arrive(page, BRIDGE);
  await page.reload();
  await arrive(page, BRIDGE);
  assert.match(await page.title(), /^voxel\/bridge: size 32 voxels/);
  await page.locator(`#${BRIDGE} .picture img`).first().scrollIntoViewIfNeeded();
  await page.waitForFunction((id) => document.querySelector(`#${id} .picture img`).naturalWidth > 0, BRIDGE);
}

async function sort(page) {
  const table = page.locator(`${TRIALS} table`);
  await press(table.getByRole("button", {name: "algorithm"}));
  assert.deepEqual(await visibleTexts(table.locator("tbody th")), ["bit-runs", "flood", "local-search"]);
  await press(table.getByRole("button", {name: "algorithm"}));
  assert.deepEqual(await visibleTexts(table.locator("tbody th")), ["local-search", "flood", "bit-runs"]);
  await press(table.getByRole("button", {name: "worst step (ms)"}));
  const times = (await visibleTexts(table.locator("tbody td:nth-child(3)"))).map(parseFloat);
  assert.ok(times[0] > 0 && times[0] <= times[1] && times[1] <= times[2], `${times}`);
}

// The pointer goes to a marker that gnuplot drew, and the value read there must be the table's.
async function readValues(page) {
  const chart = chartOf(page, "time");
  await chart.evaluate((element) => element.scrollIntoView({block: "center"}));
  const marker = await chart.locator('[data-series="1"] use').last().boundingBox();
  const centre = [marker.x + marker.width / 2, marker.y + marker.height / 2];
  await (isPhone ? page.touchscreen.tap(...centre) : page.mouse.move(...centre));
  const ring = await chart.locator(".ring").boundingBox();
  assert.ok(Math.hypot(ring.x + ring.width / 2 - centre[0], ring.y + ring.height / 2 - centre[1]) < 3);
  const name = await chart.locator(".tip b").textContent();
  const cell = page.locator(`${TRIALS} tbody[data-algorithm="${name}"] td:nth-child(3)`);
  const value = /\(ms\): ([\d.]+)/.exec(await chart.locator(".tip").textContent())[1];
  assert.ok(Math.abs(value / await cell.getAttribute("data-value") - 1) < 0.01, `${value} is not the worst step of ${name}`);

  await chart.locator(".plot").press("ArrowDown");
  assert.notEqual(await chart.locator(".tip b").textContent(), name);
  await chart.locator(".plot").press("Escape");
  assert.equal(await chart.locator(".tip").textContent(), "");
}

async function filterAndDownload(page, url) {
  const chart = chartOf(page, "steps");
  const seriesIn = (csv) => [...new Set(csv.toString().trim().split("\n").map((line) => line.split(",")[0]))];
  assert.deepEqual(seriesIn(await download(page, chart, "CSV")), ["series", "flood", "bit-runs", "local-search"]);
  assert.ok(await chart.locator("text", {hasText: "flood"}).isVisible());

  await chooseAlgorithm(page, "flood");
  assert.deepEqual((await visibleTexts(page.locator(`${TRIALS} tbody th`))).sort(), ["bit-runs", "local-search"]);
  assert.ok(!await chart.locator("text", {hasText: "flood"}).isVisible());
  assert.equal(await chart.locator('[data-series="0"]:visible').count(), 0);
  assert.ok(await chart.locator('[data-series="1"]:visible').count() > 0);
  assert.deepEqual(seriesIn(await download(page, chart, "CSV")), ["series", "bit-runs", "local-search"]);
  assert.match((await download(page, chart, "SVG")).toString(), /^<svg[^]*voxel\/bridge: size 32 voxels[^]*bit-runs/);
  assert.equal((await download(page, chart, "PNG")).toString("latin1", 1, 4), "PNG");

  // The filter holds in other views, and is part of a link.
  await press(page.locator(`#${BRIDGE} .trail a`, {hasText: "Overview"}));
  await arrive(page, "overview");
  assert.equal(page.url(), `${url}#overview?hide=voxel/flood`);
  await page.reload();
  await arrive(page, "overview");
  const row = page.locator('#overview tbody[data-algorithm="flood"]');
  assert.ok(!await row.isVisible());
  await chooseAlgorithm(page, "flood");
  assert.ok(await row.isVisible());
}

async function keepNamesAsText(page) {
  const map = page.locator('#overview .chart[data-name="voxel-overview"]');
  const drawn = (await map.locator("svg text").allTextContents()).join("").replace(/[\s\u2060]/g, "");
  assert.ok(drawn.includes(ODD_NAME.replace(/\s/g, "")), drawn);
  const csv = (await download(page, map, "CSV")).toString();
  assert.ok(csv.includes(`,"'${ODD_NAME.replaceAll('"', '""')}"`), csv);
  await map.locator(".plot").press("ArrowDown");
  await map.locator(".plot").press("ArrowDown");
  assert.ok((await map.locator(".tip").textContent()).includes(`case: ${ODD_NAME}`));

  await press(page.locator('.top a[href="#family-voxel"]'));
  const link = page.locator("#family-voxel .scenarios a", {hasText: "alert"});
  const id = (await link.getAttribute("href")).slice(1);
  await press(link);
  await arrive(page, id);
  assert.ok((await page.locator(`#${id} h1`).textContent()).includes(ODD_NAME));
  assert.equal(await page.locator(`#${id} .lead`).textContent(), ODD_NAME);
}

async function workTheViewer(page) {
  await press(page.locator('.top a[href="#family-crumple"]'));
  await press(page.locator("#family-crumple .scenarios a"));
  await press(page.getByRole("button", {name: "Explore in 3D"}));
  const views = page.locator(".rv-view:visible");
  await views.first().waitFor();
  assert.deepEqual(await visibleTexts(page.locator(".rv-heading")), ["dent", "xpbd"]);
  const pixelsOf = async (view) => {
    await view.evaluate((element) => {
      element.blur();
      element.scrollIntoView({block: "center"});
      return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    });
    return view.screenshot({style: ".rv-bar { visibility: hidden; }"});
  };
  const still = await pixelsOf(views.last());
  assert.ok(still.equals(await pixelsOf(views.last())), "it changes by itself");

  // One camera: a drag on the first panel turns the last.
  await pixelsOf(views.first());
  const box = await views.first().boundingBox();
  const stroke = [0.3, 0.4, 0.5, 0.6].map((share) => ({x: box.x + share * box.width, y: box.y + box.height / 2}));
  if (isPhone) {
    const session = await page.context().newCDPSession(page);
    for (const [i, point] of stroke.entries()) {
      await session.send("Input.dispatchTouchEvent", {type: i ? "touchMove" : "touchStart", touchPoints: [point]});
    }
    await page.waitForTimeout(300); // a finger that lifts while it moves flings, and the next tap only stops that
    await session.send("Input.dispatchTouchEvent", {type: "touchEnd", touchPoints: []});
  } else {
    await page.mouse.move(stroke[0].x, stroke[0].y);
    await page.mouse.down();
    await page.mouse.move(stroke[3].x, stroke[3].y, {steps: 3});
    await page.mouse.up();
  }
  const turned = await pixelsOf(views.last());
  assert.ok(!turned.equals(still), "orbiting changed nothing");
  await page.getByRole("slider", {name: "Time"}).fill("0");
  assert.ok(!turned.equals(await pixelsOf(views.last())), "scrubbing changed nothing");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);

  await chooseAlgorithm(page, "dent");
  assert.deepEqual(await visibleTexts(page.locator(".rv-heading")), ["xpbd"]);
  const film = page.locator(".view:visible .film");
  assert.equal(await film.count(), isSite ? 1 : 0);
  if (isSite) {
    await press(film.locator("summary"));
    await page.waitForFunction(() => document.querySelector(".current .film img").naturalWidth > 0);
  }
  await page.goBack();
  await arrive(page, "family-crumple");
  assert.equal(await page.locator(".rv").count(), 0, "the viewer was left open");
}

async function playSound(page) {
  await press(page.locator('.top a[href="#family-audio"]'));
  await press(page.locator("#family-audio .scenarios a"));
  await page.locator(".view:visible audio").first().evaluate((audio) => audio.play());
  await page.waitForFunction(() => document.querySelector(".current audio").duration > 0.5);
}

async function readWithoutScript(browser, url) {
  const page = await browser.newPage({javaScriptEnabled: false, viewport: {width, height: 800}});
  await page.goto(url);
  assert.ok(await page.locator('#overview tbody[data-algorithm="flood"]').isVisible());
  assert.ok(await page.locator(`${TRIALS} table`).isVisible());
}

async function main() {
  const url = mode === "server" ? await serve(path.dirname(pagePath)) : pathToFileURL(pagePath).href;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    chromiumSandbox: process.getuid() !== 0, // Chromium refuses its sandbox to root
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"],
  });
  const faults = [], requests = [];
  try {
    const page = await browser.newPage({viewport: {width, height: 800}, isMobile: isPhone, hasTouch: isPhone});
    page.setDefaultTimeout(20000);
    page.on("console", (message) => { if (message.type() === "error") faults.push(message.text()); });
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => { faults.push(`a dialog: ${dialog.message()}`); dialog.dismiss(); });
    page.on("request", (request) => { if (!/^(data|blob):/.test(request.url())) requests.push(request.url().split("#")[0]); });
    for (const step of [navigate, sort, readValues, filterAndDownload, keepNamesAsText, workTheViewer, playSound]) {
      await step(page, url, requests);
    }
    const media = new URL("rubble-media/", url).href;
    assert.deepEqual(requests.filter((request) => request !== url && !(isSite && request.startsWith(media))), []);
    await readWithoutScript(browser, url);
  } finally {
    await browser.close();
    faults.forEach((fault) => console.error(`in the browser: ${fault}`));
  }
  assert.equal(faults.length, 0);
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
