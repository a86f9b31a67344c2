// The report's 3D viewer. It shows outcomes side by side, under one camera and at one time.
//
//     const viewer = await RubbleViewer.open(element, [{heading, glb: ArrayBuffer}, ...]);
//     viewer.show([true, false, ...]);  // which of the scenes are shown
//     viewer.close();                   // frees the WebGL context
//
// harness/export/gltf_packed.c writes the scenes. Each is one mesh, whose vertices and colours are
// worked out here whenever the time changes. So a panel costs one draw call.
var RubbleViewer = (function () {
  "use strict";

  const UNSEEN = 0x1000000;
  const MAX_CANVAS_PIXELS = 6e6;

  const STYLE = `
    .rv { color: #222; background: #fff; font-size: 14px; line-height: 1.35; }
    .rv [hidden] { display: none !important; }
    .rv-bar { position: sticky; bottom: 0; z-index: 2; display: flex; flex-wrap: wrap; gap: 6px 10px;
              align-items: center; padding: 8px; background: #f3f4f6; border-radius: 4px; }
    .rv-bar button, .rv-bar select { font: inherit; color: inherit; background: #fff; min-height: 34px;
              margin: 0; padding: 0 10px; border: 1px solid #aab; border-radius: 4px; cursor: pointer; }
    .rv-bar .rv-play { min-width: 64px; }
    .rv-bar input { flex: 1 1 90px; min-width: 0; height: 34px; margin: 0; }
    .rv-time { min-width: 3.8em; font-variant-numeric: tabular-nums; }
    .rv-stage { position: relative; display: grid; gap: 8px; padding: 4px; }
    .rv-stage canvas { position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none; }
    .rv-panel { position: relative; z-index: 1; display: flex; flex-direction: column; min-width: 0;
                text-align: center; }
    .rv-heading { flex: 1; display: flex; align-items: end; justify-content: center; font-weight: 600;
                  overflow-wrap: anywhere; }
    .rv-view { cursor: grab; touch-action: pan-y; border: 1px solid #e3e4e8; border-radius: 4px; }
    .rv-note { color: #555; font-size: 13px; white-space: pre-line; }
    .rv-legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 8px 4px 0; }
    .rv-legend i { display: inline-block; width: 10px; height: 12px; vertical-align: -1px; }
    .rv-legend i:last-of-type { margin-right: 5px; }
    .rv p { margin: 6px 4px; color: #555; font-size: 13px; }`;

  // Each face is shaded flat, by a light that stands above and to the left of the camera.
  const VERTEX_SHADER = `
    attribute vec3 paint;
    varying vec3 place, colour;
    void main() {
      place = (modelViewMatrix * vec4(position, 1.0)).xyz;
      colour = paint;
      gl_Position = projectionMatrix * vec4(place, 1.0);
    }`;
  const FRAGMENT_SHADER = `
    varying vec3 place, colour;
    void main() {
      vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
      float light = 0.56 + 0.4 * max(dot(normal, vec3(-0.5, 0.7, 0.51)), 0.0) + 0.25 * normal.z;
      gl_FragColor = vec4(colour * min(light, 1.0), 1.0);
    }`;

  // Scenes ----------------------------------------------------------------------------------------

  // Undoes the LEB128, zigzag and difference encodings.
  function decodeColumn(bytes) {
    const values = [];
    let value = 0, rest = 0, scale = 1;
    for (const byte of bytes) {
      rest += (byte & 0x7f) * scale;
      scale *= 128;
      if (byte < 0x80) {
        value += rest % 2 ? -(rest + 1) / 2 : rest / 2;
        values.push(value);
        rest = 0;
        scale = 1;
      }
    }
    return Int32Array.from(values);
  }

  // Undoes the move-to-front coding of the triangles' corners.
  function decodeCorners(codes, oldVertices) {
    const RECENT_COUNT = 32, NEW_CODE = RECENT_COUNT;
    const recent = new Uint32Array(RECENT_COUNT);
    let nextNew = 0, nextOld = 0;
    return Uint32Array.from(codes, (code) => {
      const vertex = code < RECENT_COUNT ? recent[code] : code === NEW_CODE ? nextNew++ : oldVertices[nextOld++];
      recent.copyWithin(1, 0, code);
      recent[0] = vertex;
      return vertex;
    });
  }

  // Returns the index of the last of steps[first] to steps[first + count - 1] that is not after the
  // time, the index after that, and how far the time is between the two.
  function interval(steps, first, count, time) {
    let from = first;
    while (from + 1 < first + count && steps[from + 1] <= time) from++;
    const to = Math.min(from + 1, first + count - 1);
    const share = to > from ? Math.max(time - steps[from], 0) / (steps[to] - steps[from]) : 0;
    return [from, to, share];
  }

  // One outcome. Its coordinates are cells of the file's grid, with z up.
  class Outcome {
    static async load(glb) {
      const gltf = await new Promise((resolve, reject) =>
        new THREE.GLTFLoader().parse(glb, "", resolve, reject));
      const node = gltf.scene.children[0];
      const columns = {};
      for (const [name, index] of Object.entries(node.userData.columns)) {
        const bytes = (await gltf.parser.getDependency("accessor", index)).array;
        columns[name] = name === "cornerCode" ? bytes : decodeColumn(bytes);
      }
      return new Outcome(node, columns);
    }

    constructor(node, columns) {
      this.about = node.userData;
      this.columns = columns;
      this.indices = decodeCorners(columns.cornerCode || [], columns.oldVertex);
      this.parts = this.readParts(node.geometry && node.geometry.attributes.position);
      this.placed = new Float32Array(node.geometry ? 3 * node.geometry.attributes.position.count : 0);
      this.colours = new Int32Array(columns.paintStep.length);

      // Triangles share no vertices here, since each has a colour of its own.
      const size = 3 * this.indices.length;
      const attribute = (array, normalised) =>
        new THREE.BufferAttribute(array, 3, normalised).setUsage(THREE.DynamicDrawUsage);
      const geometry = new THREE.BufferGeometry()
        .setAttribute("position", attribute(new Float32Array(size), false))
        .setAttribute("paint", attribute(new Uint8Array(size), true));
      geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), Infinity);
      this.mesh = new THREE.Mesh(geometry, new THREE.ShaderMaterial({
        vertexShader: VERTEX_SHADER,
        fragmentShader: FRAGMENT_SHADER,
        extensions: {derivatives: true},
        side: this.about.closed ? THREE.FrontSide : THREE.DoubleSide,
      }));
      this.mesh.frustumCulled = false;

      // The node's own transform would turn y up, so only its scale and its origin are taken.
      this.mesh.scale.copy(node.scale);
      this.mesh.position.set(node.position.x, -node.position.z, node.position.y);
      this.mesh.updateMatrix();
      this.view = new THREE.Box3().setFromArray(this.about.view).applyMatrix4(this.mesh.matrix);
      this.scene = new THREE.Scene().add(this.mesh);
    }

    readParts(positions) {
      const c = this.columns;
      let vertex = 0, triangle = 0, key = 0, move = 0;
      return Array.from(c.vertexCount || [], (count, index) => {
        const shapes = new Int16Array(3 * count * c.shapeCount[index]);
        for (let v = 0; v < count; v++) {
          shapes[3 * v] = positions.getX(vertex + v);
          shapes[3 * v + 1] = positions.getY(vertex + v);
          shapes[3 * v + 2] = positions.getZ(vertex + v);
        }
        for (let i = 3 * count; i < shapes.length; i += 3, move++) {
          shapes[i] = shapes[i - 3 * count] + c.moveX[move];
          shapes[i + 1] = shapes[i + 1 - 3 * count] + c.moveY[move];
          shapes[i + 2] = shapes[i + 2 - 3 * count] + c.moveZ[move];
        }
        const part = {index, shapes, vertex, triangle, key};
        vertex += count;
        triangle += c.triangleCount[index];
        key += c.keyCount[index];
        return part;
      });
    }

    // Returns the elements of a rigid part's matrix, by columns.
    poseOf(part, time) {
      const c = this.columns;
      const [from, to, share] = interval(c.keyStep, part.key, c.keyCount[part.index], time);
      const mix = (column) => column[from] + share * (column[to] - column[from]);
      const rotationAt = (key) =>
        new THREE.Quaternion(c.rotationX[key], c.rotationY[key], c.rotationZ[key], c.rotationW[key])
          .normalize();
      const rotation = rotationAt(from).slerp(rotationAt(to), share);
      const centre = new THREE.Vector3(c.centreX[part.index], c.centreY[part.index], c.centreZ[part.index]);
      const shift = new THREE.Vector3(mix(c.shiftX), mix(c.shiftY), mix(c.shiftZ))
        .add(centre).sub(centre.applyQuaternion(rotation));
      return new THREE.Matrix4().makeRotationFromQuaternion(rotation).setPosition(shift).elements;
    }

    placeVertices(part, time) {
      const c = this.columns, shapes = part.shapes;
      const size = 3 * c.vertexCount[part.index];
      const out = this.placed.subarray(3 * part.vertex, 3 * part.vertex + size);
      if (c.keyCount[part.index] > 0) {
        const m = this.poseOf(part, time);
        for (let i = 0; i < size; i += 3) {
          const x = shapes[i], y = shapes[i + 1], z = shapes[i + 2];
          out[i] = m[0] * x + m[4] * y + m[8] * z + m[12];
          out[i + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
          out[i + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
        }
      } else {
        const [from, to, share] = interval(c.shapeStep, 0, c.shapeCount[part.index], time);
        for (let i = 0; i < size; i++) {
          out[i] = shapes[from * size + i] * (1 - share) + shapes[to * size + i] * share;
        }
      }
    }

    // Fills the mesh with the triangles that are seen at a time, which is measured in steps.
    setTime(time) {
      if (time === this.time) return;
      this.time = time;
      const c = this.columns, step = Math.round(time);
      const {colours, indices, placed} = this;
      for (let i = 0; i < colours.length; i++) {
        colours[i] = c.paintStep[i] <= step ? c.palette[c.paintColour[i]] : colours[c.paintEarlier[i]];
      }
      const {position, paint} = this.mesh.geometry.attributes;
      const positions = position.array, paints = paint.array, trianglePaints = c.trianglePaint;
      let used = 0;
      for (const part of this.parts) {
        const last = c.lastStep[part.index];
        if (step < c.firstStep[part.index] || (last >= 0 && step > last)) continue;
        this.placeVertices(part, time);
        for (let t = part.triangle, end = t + c.triangleCount[part.index]; t < end; t++) {
          const colour = colours[trianglePaints[t]];
          for (let k = 0; k < 3 && colour !== UNSEEN; k++, used += 3) {
            const from = 3 * indices[3 * t + k];
            positions[used] = placed[from];
            positions[used + 1] = placed[from + 1];
            positions[used + 2] = placed[from + 2];
            paints[used] = colour >> 16;
            paints[used + 1] = colour >> 8;
            paints[used + 2] = colour;
          }
        }
      }
      this.mesh.geometry.setDrawRange(0, used / 3);
      this.mesh.visible = used > 0;
      position.needsUpdate = paint.needsUpdate = true;
    }

    captionAt(time) {
      const captions = this.about.captions;
      return captions.filter((caption) => caption.step <= time).pop() || captions[0];
    }
  }

  // The camera ------------------------------------------------------------------------------------

  // An orthographic camera that orbits a box, as the pictures' does.
  class Orbit {
    constructor(box, start, changed) {
      this.start = start; // the azimuth and the elevation, in degrees
      this.box = box;
      this.changed = changed;
      this.radius = box.getSize(new THREE.Vector3()).length() / 2 || 1;
      this.target = new THREE.Vector3();
      this.camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 12 * this.radius);
      this.camera.up.set(0, 0, 1);
      this.controls = [];
      this.reset();

      // Half the width and the height that the box takes up from here.
      this.camera.updateMatrixWorld();
      this.half = box.clone().applyMatrix4(this.camera.matrixWorldInverse).getSize(new THREE.Vector3())
        .multiplyScalar(0.52).addScalar(1e-9 * this.radius);
    }

    reset() {
      this.box.getCenter(this.target);
      this.camera.zoom = 1;
      this.aim(...this.start);
    }

    aim(azimuth, elevation) {
      const turn = THREE.Math.degToRad(azimuth);
      const tilt = THREE.Math.degToRad(THREE.Math.clamp(elevation, -89, 89));
      this.camera.position
        .set(Math.cos(turn) * Math.cos(tilt), Math.sin(turn) * Math.cos(tilt), Math.sin(tilt))
        .multiplyScalar(6 * this.radius).add(this.target);
      this.camera.lookAt(this.target);
      this.changed();
    }

    turn(azimuth, elevation) {
      const way = this.camera.position.clone().sub(this.target).normalize();
      this.aim(THREE.Math.radToDeg(Math.atan2(way.y, way.x)) + azimuth,
               THREE.Math.radToDeg(Math.asin(way.z)) + elevation);
    }

    zoom(factor) {
      this.camera.zoom = THREE.Math.clamp(this.camera.zoom * factor, 0.25, 40);
      this.changed();
    }

    // Moves the view by shares of its height.
    pan(right, up) {
      const shift = new THREE.Vector3(right, up, 0).applyQuaternion(this.camera.quaternion)
        .multiplyScalar(2 * this.camera.top / this.camera.zoom);
      this.target.add(shift);
      this.camera.position.add(shift);
      this.changed();
    }

    fit(aspect) {
      const top = Math.max(this.half.y, this.half.x / aspect);
      Object.assign(this.camera, {top, bottom: -top, right: top * aspect, left: -top * aspect});
      this.camera.updateProjectionMatrix();
    }

    // OrbitControls would take every touch and every turn of the wheel, and the page could then not
    // be scrolled. So it gets the wheel only after a click or with Ctrl, and touches only in pairs.
    // One finger turns the view sideways, and leaves vertical strokes to the browser.
    attach(view) {
      let lastX = null;
      const listen = (name, listener) => view.addEventListener(name, listener, {passive: true});
      listen("wheel", (event) => {
        if (!event.ctrlKey && document.activeElement !== view) event.stopImmediatePropagation();
      });
      for (const name of ["touchstart", "touchmove"]) {
        listen(name, (event) => {
          if (event.touches.length !== 2 || !event.cancelable) event.stopImmediatePropagation();
        });
      }
      listen("pointerdown", (event) => {
        lastX = event.pointerType === "touch" && event.isPrimary ? event.clientX : null;
        controls.zoomSpeed = event.pointerType === "touch" ? 1 : 2; // a pinch must follow the fingers
      });
      listen("pointermove", (event) => {
        if (lastX === null || event.pointerType !== "touch") return;
        this.turn(270 * (lastX - event.clientX) / view.clientWidth, 0);
        lastX = event.clientX;
      });
      listen("pointerleave", (event) => {
        if (event.pointerType === "mouse" && !view.matches(":focus-visible")) view.blur();
      });
      const controls = new THREE.OrbitControls(this.camera, view);
      Object.assign(controls, {target: this.target, enableKeys: false, screenSpacePanning: true,
                               rotateSpeed: 0.6, zoomSpeed: 2, minZoom: 0.25, maxZoom: 40});
      controls.touches.TWO = THREE.TOUCH.DOLLY_ROTATE;
      controls.update();
      controls.addEventListener("change", this.changed);
      this.controls.push(controls);
    }

    // Returns whether the key was one of the camera's.
    press(event) {
      const way = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
      const factor = {"+": 1.25, "=": 1.25, "-": 0.8}[event.key];
      if (way && event.shiftKey) this.pan(way[0] / 10, way[1] / 10);
      else if (way) this.turn(10 * way[0], 10 * way[1]);
      else if (factor) this.zoom(factor);
      else if (event.key === "Home") this.reset();
      else return false;
      return true;
    }
  }

  // The page --------------------------------------------------------------------------------------

  function add(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  class Viewer {
    constructor(root, renderer, headings, outcomes) {
      this.root = root;
      this.renderer = renderer;

      // A trial that failed ends early, so the longest outcome gives the timeline.
      this.about = outcomes.map((outcome) => outcome.about)
        .reduce((longest, about) => (about.lastStep > longest.lastStep ? about : longest));
      this.orbit = new Orbit(
        outcomes.reduce((box, outcome) => box.union(outcome.view), new THREE.Box3()),
        this.about.camera, () => this.request());
      this.stage = add(root, "div", {className: "rv-stage"});
      this.stage.appendChild(renderer.domElement);
      this.panels = outcomes.map((outcome, i) => this.addPanel(outcome, headings[i]));
      this.addBar();
      this.legend = add(root, "div", {className: "rv-legend"});
      this.caption = add(root, "p", {className: "rv-caption"});
      add(root, "p", {textContent: matchMedia("(pointer: coarse)").matches
        ? "Drag sideways to turn. Use two fingers to tilt and zoom."
        : "Drag to turn, and drag with Shift to move. Click and then scroll to zoom. " +
          "The arrow keys, + and − do the same, and the space bar plays."});
      renderer.domElement.addEventListener("webglcontextrestored", () => this.request());
      this.observer = new ResizeObserver(() => this.request());
      this.observer.observe(this.stage);
      this.setTime(this.about.restStep);
      this.draw();
    }

    addPanel(outcome, heading) {
      const element = add(this.stage, "div", {className: "rv-panel"});
      add(element, "div", {className: "rv-heading", textContent: heading});
      const view = add(element, "div", {className: "rv-view", tabIndex: 0});
      view.setAttribute("role", "application");
      view.setAttribute("aria-label", `3D view of ${heading}`);
      view.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (event.key === " ") this.setPlaying(!this.playing);
        if (event.key === " " || this.orbit.press(event)) event.preventDefault();
      });
      this.orbit.attach(view);

      // A note keeps room for its most lines, so that the page does not jump while it plays.
      const note = add(element, "div", {className: "rv-note"});
      const lines = outcome.about.captions.map(({note}) => (note ? note.split("\n").length : 0));
      return {outcome, element, view, note, lines: Math.max(...lines)};
    }

    addBar() {
      const {lastStep, captions} = this.about;
      const bar = add(this.root, "div", {className: "rv-bar"});
      this.play = add(bar, "button", {type: "button", className: "rv-play", textContent: "Play",
                                      onclick: () => this.setPlaying(!this.playing)});
      this.slider = add(bar, "input", {type: "range", min: 0, max: lastStep, step: 1,
                                       oninput: () => this.seek(this.slider.valueAsNumber)});
      this.slider.setAttribute("aria-label", "Time");
      this.play.hidden = this.slider.hidden = this.about.playSeconds === 0; // one moment was stored
      this.label = add(bar, "span", {className: "rv-time"});

      // The label keeps room for its longest text, so that the slider does not move under a finger.
      if (!this.about.unit) this.label.style.minWidth = `${0.9 * captions[lastStep].label.length}ch`;

      // The still pictures are the steps after the last.
      const stills = captions.filter((caption) => caption.step > lastStep);
      this.menu = add(bar, "select", {hidden: stills.length === 0,
                                      onchange: () => this.seek(Number(this.menu.value))});
      this.menu.setAttribute("aria-label", "What is shown");
      for (const still of stills) {
        add(this.menu, "option", {value: still.step, textContent: still.label.replace(/-/g, " ")});
      }
      add(this.menu, "option", {value: 0, textContent: "step by step"});
      add(bar, "button", {type: "button", textContent: "Reset", title: "Reset the camera",
                          onclick: () => this.orbit.reset()});
    }

    seek(time) {
      this.setPlaying(false);
      this.setTime(time);
    }

    setPlaying(playing) {
      const {lastStep} = this.about;
      if (this.play.hidden) return;
      this.playing = playing && {at: performance.now(), from: this.time < lastStep ? this.time : 0};
      this.play.textContent = playing ? "Pause" : "Play";
      this.request();
    }

    advance() {
      const {lastStep, playSeconds, unit} = this.about;
      const seconds = (performance.now() - this.playing.at) / 1000;
      const time = Math.min(this.playing.from + lastStep * seconds / playSeconds, lastStep);
      this.setTime(unit ? time : Math.floor(time));
      if (time >= lastStep) this.setPlaying(false);
    }

    setTime(time) {
      const {lastStep, stepLength, unit, captions} = this.about;
      const isStill = time > lastStep;
      this.time = time;
      this.slider.value = Math.min(time, lastStep);
      this.menu.value = isStill ? time : 0;
      const label = unit ? `${(time * stepLength).toFixed(stepLength < 1 ? 2 : 0)} ${unit}`
                         : captions[time].label;
      this.label.textContent = isStill ? "" : label;
      this.slider.setAttribute("aria-valuetext", label);
      this.request();
    }

    // The legend has every entry of the panels that are shown, once.
    writeCaptions(shown) {
      const captions = shown.map((panel) => panel.outcome.captionAt(this.time));
      const lines = Math.max(0, ...shown.map((panel) => panel.lines));
      shown.forEach((panel, i) => {
        panel.note.textContent = captions[i].note;
        panel.note.style.minHeight = `${1.35 * lines}em`;
      });
      this.caption.textContent = captions.map(({text}) => text).find(Boolean) || "";
      const entries = new Map(captions.flatMap(({legend}) => legend || [])
        .map((entry) => [entry.label, entry.colours]));
      this.legend.replaceChildren();
      for (const [label, colours] of entries) {
        const entry = add(this.legend, "span");
        for (const colour of colours) add(entry, "i").style.background = colour;
        entry.append(label);
      }
    }

    // Panels fill their rows evenly, and two rows of them fit in the window if they can.
    layOut(shown) {
      const width = this.stage.clientWidth;
      const shape = this.orbit.half.y / this.orbit.half.x;
      const narrowest = shape < 0.45 ? 440 : 280;
      const rows = Math.ceil(shown.length / Math.max(Math.floor(width / narrowest), 1));
      const columns = Math.ceil(shown.length / rows) || 1;
      this.stage.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
      const wanted = width / columns * Math.max(shape, 0.45);
      const most = Math.max(window.innerHeight * (rows > 1 ? 0.36 : 0.6), 200);
      for (const panel of shown) panel.view.style.height = `${Math.round(Math.min(wanted, most))}px`;

      const height = this.stage.clientHeight;
      const longest = this.renderer.capabilities.maxTextureSize;
      const ratio = Math.min(window.devicePixelRatio, 2, longest / Math.max(width, height),
                             Math.sqrt(MAX_CANVAS_PIXELS / (width * height)));
      const size = `${width} ${height} ${ratio}`;
      if (size !== this.size) this.renderer.setDrawingBufferSize(width, height, ratio);
      this.size = size;
    }

    request() {
      this.frame = this.frame || requestAnimationFrame(() => {
        if (this.playing) this.advance();
        this.frame = 0;
        this.draw();
        if (this.playing) this.request();
      });
    }

    // One canvas lies behind all the panels, and each is drawn into its own rectangle of it.
    draw() {
      if (this.stage.clientWidth === 0) return;
      const shown = this.panels.filter((panel) => !panel.element.hidden);
      const renderer = this.renderer;
      this.writeCaptions(shown);
      this.layOut(shown);
      const stage = this.stage.getBoundingClientRect();
      renderer.setScissorTest(false);
      renderer.clear();
      renderer.setScissorTest(true);
      for (const {outcome, view} of shown) {
        const box = view.getBoundingClientRect();
        const rectangle = [box.left - stage.left, stage.bottom - box.bottom, box.width, box.height];
        renderer.setViewport(...rectangle);
        renderer.setScissor(...rectangle);
        this.orbit.fit(box.width / box.height);
        outcome.setTime(this.time);
        renderer.render(outcome.scene, this.orbit.camera);
      }
    }

    show(shown) {
      this.panels.forEach((panel, i) => { panel.element.hidden = !shown[i]; });
      this.request();
    }

    close() {
      if (!this.renderer) return;
      cancelAnimationFrame(this.frame);
      this.frame = -1; // so that no other is requested
      this.observer.disconnect();
      this.orbit.controls.forEach((controls) => controls.dispose());
      for (const {outcome} of this.panels) {
        outcome.mesh.geometry.dispose();
        outcome.mesh.material.dispose();
      }
      this.renderer.dispose();
      this.renderer.forceContextLoss();
      this.renderer = null;
      this.root.remove();
    }
  }

  async function open(element, scenes) {
    const outcomes = await Promise.all(scenes.map((scene) => Outcome.load(scene.glb)));
    const root = add(element, "div", {className: "rv"});
    add(root, "style", {textContent: STYLE});
    const canvas = document.createElement("canvas");
    const context = outcomes.length > 0 && canvas.getContext("webgl", {alpha: false, antialias: true});
    if (!context) {
      add(root, "p", {textContent: outcomes.length > 0
        ? "The 3D view needs WebGL, which this browser lacks or has turned off."
        : "There is nothing to show in 3D."});
      return {show() {}, close: () => root.remove()};
    }
    const renderer = new THREE.WebGLRenderer({canvas, context});
    renderer.autoClear = false;
    renderer.setClearColor(0xffffff);
    return new Viewer(root, renderer, scenes.map((scene) => scene.heading), outcomes);
  }

  return {open};
})();
