const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);

async function unpacked(text, Type) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

const runLengths = await unpacked(data.runLengths, Int32Array);
const runAtoms = await unpacked(data.runAtoms, Int32Array);
const parents = await unpacked(data.parents, Int32Array);
const levels = await unpacked(data.levels, Float32Array);
const atomSums = await unpacked(data.sums, Float32Array); // Red, green, blue and area.
const atomCount = atomSums.length / 4;
const [width, height] = data.size;
const [shownWidth, shownHeight] = data.shown;

const canvas = Object.assign(element("picture"), { width: shownWidth, height: shownHeight });
canvas.style.setProperty("--aspect", width / height);
const context = canvas.getContext("2d");
const photoImage = Object.assign(new Image(), { src: `data:image/jpeg;base64,${data.photo}` });
await photoImage.decode();
context.drawImage(photoImage, 0, 0);
const frame = context.getImageData(0, 0, shownWidth, shownHeight);
const pixels = new Int32Array(frame.data.buffer);
const photo = pixels.slice();

const rgb = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;
const OUTLINE = rgb(255, 255, 0);
const SELECTED = rgb(0, 120, 255);
const HOVERED = rgb(255, 255, 255);
const blend = (a, b) => 0xff000000 | (((a & 0xfefefe) + (b & 0xfefefe)) >> 1);

/** Calls visit(start, end, atom) for each run of the full-size photo. */
function forEachRun(visit) {
  for (let run = 0, start = 0; run < runAtoms.length; start += runLengths[run++]) {
    visit(start, start + runLengths[run], runAtoms[run]);
  }
}

/** The atom under each shown pixel, where each stretch of one atom ends, and the border pixels. */
function shownLayout() {
  const atoms = new Int32Array(pixels.length);
  const stretchEnds = [];
  const borders = [];
  let run = 0;
  let runEnd = runLengths[0];
  for (let y = 0, pixel = 0; y < shownHeight; y++) {
    const rowStart = Math.floor(((y + 0.5) * height) / shownHeight) * width;
    for (let x = 0; x < shownWidth; x++, pixel++) {
      const source = rowStart + Math.floor(((x + 0.5) * width) / shownWidth);
      while (runEnd <= source) runEnd += runLengths[++run];
      const atom = (atoms[pixel] = runAtoms[run]);
      if (pixel > 0 && atom !== atoms[pixel - 1]) stretchEnds.push(pixel);
      if (x > 0 && atom !== atoms[pixel - 1]) borders.push(pixel - 1, pixel);
      if (y > 0 && atom !== atoms[pixel - shownWidth]) borders.push(pixel - shownWidth, pixel);
    }
  }
  stretchEnds.push(pixels.length);
  return [atoms, Int32Array.from(stretchEnds), Int32Array.from(borders)];
}

const [shownAtoms, stretchEnds, borders] = shownLayout();
const regionOf = new Int32Array(atomCount + 1); // By atom, numbered as Hierarchy.cut numbers them.
const colorOf = new Int32Array(atomCount + 1).fill(rgb(0, 0, 0));
const selected = new Uint8Array(atomCount + 1);
let hoveredAtom = 0;

function cut() {
  const level = element("level").valueAsNumber;
  const top = new Int32Array(parents.length);
  for (let node = parents.length - 1; node >= 0; node--) {
    const parent = parents[node];
    top[node] = parent !== node && levels[parent] <= level ? top[parent] : node;
  }
  const numbers = new Int32Array(parents.length);
  const sums = new Float64Array(4 * (atomCount + 1));
  let count = 0;
  for (let atom = 0; atom < atomCount; atom++) {
    const region = (regionOf[atom + 1] = numbers[top[atom]] ||= ++count);
    for (let field = 0; field < 4; field++) sums[4 * region + field] += atomSums[4 * atom + field];
  }
  for (let atom = 1; atom <= atomCount; atom++) {
    const at = 4 * regionOf[atom];
    const area = sums[at + 3];
    colorOf[atom] = rgb(sums[at] / area + 0.5, sums[at + 1] / area + 0.5, sums[at + 2] / area + 0.5);
  }
  element("count").textContent = `${level.toFixed(2)}: ${count} region${count === 1 ? "" : "s"}`;
}

function draw() {
  const flat = element("mode").value === "colors";
  if (!flat) pixels.set(photo);
  for (let stretch = 0, start = 0; stretch < stretchEnds.length; start = stretchEnds[stretch++]) {
    const atom = shownAtoms[start];
    const end = stretchEnds[stretch];
    const hovered = atom > 0 && regionOf[atom] === regionOf[hoveredAtom];
    const tint = selected[atom] ? SELECTED : hovered ? HOVERED : 0;
    if (flat) {
      pixels.fill(tint ? blend(colorOf[atom], tint) : colorOf[atom], start, end);
    } else if (tint) {
      for (let pixel = start; pixel < end; pixel++) pixels[pixel] = blend(photo[pixel], tint);
    }
  }
  for (let pair = 0; !flat && pair < borders.length; pair += 2) {
    const apart = regionOf[shownAtoms[borders[pair]]] !== regionOf[shownAtoms[borders[pair + 1]]];
    if (apart) pixels[borders[pair]] = OUTLINE;
    if (apart && shownWidth > 800) pixels[borders[pair + 1]] = OUTLINE;
  }
  context.putImageData(frame, 0, 0);
}

function atomUnder(event) {
  const box = canvas.getBoundingClientRect();
  const along = (offset, extent, size) => Math.max(0, Math.min(size - 1, Math.floor((offset / extent) * size)));
  const x = along(event.clientX - box.left, box.width, shownWidth);
  return shownAtoms[along(event.clientY - box.top, box.height, shownHeight) * shownWidth + x];
}

function hover(atom) {
  const moved = regionOf[atom] !== regionOf[hoveredAtom];
  hoveredAtom = atom;
  if (moved) draw();
}

function toggle(clicked) {
  const state = clicked > 0 && !selected[clicked];
  regionOf.forEach((region, atom) => {
    if (region === regionOf[clicked]) selected[atom] = state;
  });
  draw();
}

function saveMask() {
  const mask = new ImageData(width, height);
  const values = new Int32Array(mask.data.buffer);
  forEachRun((start, end, atom) => values.fill(selected[atom] ? rgb(255, 255, 255) : rgb(0, 0, 0), start, end));
  const sheet = Object.assign(document.createElement("canvas"), { width, height });
  sheet.getContext("2d").putImageData(mask, 0, 0);
  sheet.toBlob((blob) => {
    if (!blob) return alert("This browser cannot draw a mask as large as the photo.");
    const download = `${document.title.replace(/\.[^.]*$/, "")}.mask.png`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download }).click();
  });
}

/** The full-size labels of the level on show, for scripts that drive the page. */
window.labels = () => {
  const labels = new Int32Array(width * height);
  forEachRun((start, end, atom) => labels.fill(regionOf[atom], start, end));
  return labels;
};

element("level").oninput = () => (cut(), draw());
element("mode").onchange = draw;
element("clear").onclick = () => (selected.fill(0), draw());
element("save").onclick = saveMask;
canvas.onpointermove = (event) => hover(atomUnder(event));
canvas.onpointerleave = () => hover(0);
canvas.onclick = (event) => toggle(atomUnder(event));
element("level").value = data.level;
cut();
draw();
