const rgba = (red, green, blue, alpha = 255) => (alpha << 24) | (blue << 16) | (green << 8) | red;
const OUTLINE = rgba(255, 255, 0);
const FAINT_OUTLINE = rgba(255, 255, 0, 110);
const SELECTED = rgba(0, 120, 255, 120);
const SELECTED_OUTLINE = rgba(0, 220, 255);
const HOVERED = rgba(255, 255, 255, 70);
const LEFT_OUT = rgba(17, 17, 17, 235);
const MOST_CELLS = 2.5e6; // Bounds the work of a frame, whatever the screen.
const CLOSEST = 48; // Screen pixels for one of the photo's.
const CROWDED = 150; // With fewer screen pixels for each region, outlines would hide the photo.

const halfway = (a, b) => rgba(0, 0, 0) | (((a & 0xfefefe) + (b & 0xfefefe)) >> 1);

/** A window on the photo. The browser scales the photo itself; the regions are drawn over it. */
class View {
  constructor(tree, canvas, photo) {
    Object.assign(this, { tree, canvas, photo, context: canvas.getContext("2d") });
    Object.assign(photo.style, { width: `${tree.width}px`, height: `${tree.height}px` });
    this.resize();
  }

  get fittingScale() {
    return Math.min(this.box.width / this.tree.width, this.box.height / this.tree.height);
  }

  resize() {
    const wasFitted = !this.box || this.scale === this.fittingScale;
    this.box = this.canvas.getBoundingClientRect();
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_CELLS / (this.box.width * this.box.height)));
    const [width, height] = [this.box.width, this.box.height].map((side) => Math.max(1, Math.round(side * density)));
    Object.assign(this.canvas, { width, height });
    this.frame = new ImageData(width, height);
    this.atoms = new Int32Array(width * height);
    if (wasFitted) this.fit();
    else this.place(this.left, this.top, this.scale);
  }

  fit() {
    this.place(0, 0, this.fittingScale);
  }

  /** Keeps the photo's point under (x, y) where it is. */
  zoom(factor, x = this.box.width / 2, y = this.box.height / 2) {
    const [least, most] = [Math.min(this.fittingScale, 1 / devicePixelRatio), Math.max(this.fittingScale, CLOSEST)];
    const scale = Math.max(least, Math.min(most, this.scale * factor));
    this.place(x - ((x - this.left) * scale) / this.scale, y - ((y - this.top) * scale) / this.scale, scale);
  }

  pan(across, down) {
    this.place(this.left + across, this.top + down, this.scale);
  }

  /** A side that fits is centred, and one that does not leaves no gap. */
  place(left, top, scale) {
    const held = (offset, spare) => (spare >= 0 ? spare / 2 : Math.max(spare, Math.min(0, offset)));
    this.left = held(left, this.box.width - scale * this.tree.width);
    this.top = held(top, this.box.height - scale * this.tree.height);
    this.scale = scale;
    this.moved = true;
  }

  atomAt(x, y) {
    return this.tree.atomAt((x - this.left) / this.scale, (y - this.top) / this.scale);
  }

  /** Finds the atom under each cell of the canvas that the photo covers. */
  layOut() {
    const { atoms, frame, box } = this;
    const { runLengths, runAtoms, firstRuns, width, height } = this.tree;
    const sources = (cells, extent, offset) =>
      Int32Array.from({ length: cells }, (_, cell) => Math.floor((((cell + 0.5) * extent) / cells - offset) / this.scale));
    const covered = (places, size) => [places.findIndex((at) => at >= 0), places.findLastIndex((at) => at < size) + 1];
    const columns = sources(frame.width, box.width, this.left);
    const rows = sources(frame.height, box.height, this.top);
    const [left, right] = (this.across = covered(columns, width));
    const [top, bottom] = (this.down = covered(rows, height));
    for (let y = top; y < bottom; y++) {
      const start = y * frame.width;
      if (rows[y] === rows[y - 1]) {
        atoms.copyWithin(start, start - frame.width, start);
        continue;
      }
      for (let x = left, run = firstRuns[rows[y]], end = runLengths[run]; x < right; x++) {
        while (end <= columns[x]) end += runLengths[++run];
        atoms[start + x] = runAtoms[run];
      }
    }
    frame.data.fill(0);
    Object.assign(this.photo.style, {
      transform: `translate(${this.left}px, ${this.top}px) scale(${this.scale})`,
      imageRendering: this.scale * devicePixelRatio >= 2 ? "pixelated" : "auto",
      visibility: "visible",
    });
    this.moved = false;
  }

  draw(mode, selected, hoveredAtom) {
    if (this.moved) this.layOut();
    const { atoms, frame, tree } = this;
    const { regionOf } = tree;
    const [[left, right], [top, bottom], stride] = [this.across, this.down, frame.width];
    const pixels = new Int32Array(frame.data.buffer);
    const means = mode === "colors" ? tree.meanColors : null;
    const [outlined, cutOut] = [mode === "outlines", mode === "cutout"];
    const hovered = hoveredAtom ? regionOf[hoveredAtom] : -1;
    const line = (this.scale ** 2 * tree.width * tree.height) / tree.count < CROWDED ? FAINT_OUTLINE : OUTLINE;
    // A key is a region and whether it is selected; outlines lie between unlike keys.
    const keysAbove = new Int32Array(stride);
    for (let y = top; y < bottom; y++) {
      for (let x = left, atom = -1, key = 0, fill = 0; x < right; x++) {
        const pixel = y * stride + x;
        const keyBefore = key;
        if (atoms[pixel] !== atom) {
          atom = atoms[pixel];
          const region = regionOf[atom];
          key = 2 * region + selected[atom];
          fill = key & 1 ? (cutOut ? 0 : SELECTED) : region === hovered ? HOVERED : cutOut || !atom ? LEFT_OUT : 0;
          if (means) fill = fill ? halfway(means[region], fill) : means[region];
        }
        const apart = (x > left ? key ^ keyBefore : 0) | (y > top ? key ^ keysAbove[x] : 0);
        keysAbove[x] = key;
        pixels[pixel] = apart && outlined ? (apart & 1 ? SELECTED_OUTLINE : line) : fill;
      }
    }
    this.context.putImageData(frame, 0, 0);
  }
}
