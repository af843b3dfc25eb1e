/** The selected atoms and their history, so that a selection outlasts the level it was made at. */
class Selection {
  constructor(tree) {
    this.tree = tree;
    this.holds = new Uint8Array(tree.atomCount + 1);
    this.done = []; // Each step is the atoms that it flipped.
    this.undone = [];
    this.stroke = [];
  }

  /** Gives the regions of these atoms a state, as part of the stroke in hand. */
  set(atoms, state) {
    const { regionOf } = this.tree;
    const hit = new Uint8Array(regionOf.length);
    for (const atom of atoms) hit[regionOf[atom]] = 1;
    this.flipWhere((atom) => hit[regionOf[atom]] && this.holds[atom] !== state);
  }

  clear() {
    this.flipWhere((atom) => this.holds[atom]);
    this.endStroke();
  }

  flipWhere(test) {
    for (let atom = 1; atom < this.holds.length; atom++) {
      if (!test(atom)) continue;
      this.holds[atom] ^= 1;
      this.stroke.push(atom);
    }
  }

  endStroke() {
    if (!this.stroke.length) return;
    this.done.push(Int32Array.from(this.stroke.splice(0)));
    this.undone = [];
  }

  cancelStroke() {
    this.replay([this.stroke.splice(0)], []);
  }

  undo() {
    this.endStroke();
    this.replay(this.done, this.undone);
  }

  redo() {
    this.endStroke();
    this.replay(this.undone, this.done);
  }

  replay(from, to) {
    if (!from.length) return;
    to.push(from.pop());
    for (const atom of to.at(-1)) this.holds[atom] ^= 1;
  }
}
