function payload(name) {
  const text = atob(document.getElementById(`${name}-bytes`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** The hierarchy, and one cut of it. A region is known by its node, from 1; 0 is outside the mask. */
class Tree {
  /** Unpacks the arrays that the page holds. */
  static async load(facts) {
    const types = { runLengths: Uint8Array, runAtoms: Int32Array, parents: Int32Array, levels: Float32Array, colors: Uint8Array };
    const unpack = async ([name, Type]) => {
      const stream = new Response(payload(name)).body.pipeThrough(new DecompressionStream("deflate"));
      return [name, new Type(await new Response(stream).arrayBuffer())];
    };
    return new Tree(facts, Object.fromEntries(await Promise.all(Object.entries(types).map(unpack))));
  }

  constructor({ width, height }, arrays) {
    Object.assign(this, { width, height }, arrays);
    this.atomCount = this.parents.length - this.levels.length;
    this.regionOf = new Int32Array(this.parents.length + 1);
    this.firstRuns = new Int32Array(height + 1);
    const { runLengths, firstRuns } = this;
    for (let y = 0, run = 0; y < height; firstRuns[++y] = run) {
      for (let x = 0; x < width; ) x += runLengths[run++];
    }
  }

  get fewestRegions() {
    return this.atomCount - this.levels.length;
  }

  /** The level of the last merge in the cut. */
  get level() {
    return this.levels[this.atomCount - this.count - 1] ?? 0;
  }

  countAt(level) {
    let [low, high] = [0, this.levels.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.levels[middle] <= level) low = middle + 1;
      else high = middle;
    }
    return this.atomCount - low;
  }

  cut(count) {
    this.count = Math.max(this.fewestRegions, Math.min(this.atomCount, Math.round(count)));
    const { parents, regionOf } = this;
    const nodes = 2 * this.atomCount - this.count;
    for (let node = nodes; node > 0; node--) {
      const parent = parents[node - 1] + 1;
      regionOf[node] = parent !== node && parent <= nodes ? regionOf[parent] : node;
    }
  }

  atomAt(x, y) {
    if (!(x >= 0 && x < this.width && y >= 0 && y < this.height)) return 0;
    let run = this.firstRuns[Math.floor(y)];
    for (let end = this.runLengths[run]; end <= x; ) end += this.runLengths[++run];
    return this.runAtoms[run];
  }

  /** Fills an array of the photo's size with a value for each atom. */
  paint(pixels, valueOf) {
    const { runLengths, runAtoms } = this;
    for (let run = 0, pixel = 0; run < runAtoms.length; run++) {
      const value = valueOf(runAtoms[run]);
      for (const end = pixel + runLengths[run]; pixel < end; ) pixels[pixel++] = value;
    }
    return pixels;
  }

  /** The cut as Hierarchy.cut numbers it. */
  labels() {
    const numbers = new Int32Array(this.regionOf.length);
    let count = 0;
    return this.paint(new Int32Array(this.width * this.height), (atom) => atom && (numbers[this.regionOf[atom]] ||= ++count));
  }

  /** Every node's mean colour, as an opaque pixel. */
  get meanColors() {
    if (this.means) return this.means;
    const { parents, runLengths, runAtoms, colors, atomCount } = this;
    const sums = new Float64Array(4 * this.regionOf.length); // Red, green, blue and area.
    for (let run = 0; run < runAtoms.length; run++) sums[4 * runAtoms[run] + 3] += runLengths[run];
    const means = new Uint8ClampedArray(sums.length).fill(255);
    means.fill(0, 0, 3);
    for (let node = 1; node <= parents.length; node++) {
      const area = sums[4 * node + 3];
      const parent = parents[node - 1] + 1;
      for (let field = 0; field < 4; field++) {
        if (field < 3 && node <= atomCount) sums[4 * node + field] = area * colors[3 * node - 3 + field];
        if (field < 3) means[4 * node + field] = sums[4 * node + field] / area;
        sums[4 * parent + field] += sums[4 * node + field];
      }
    }
    return (this.means = new Int32Array(means.buffer));
  }
}
