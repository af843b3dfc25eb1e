const element = (id) => document.getElementById(id);
const facts = JSON.parse(element("facts").textContent);
element("photo").src = URL.createObjectURL(new Blob([payload("photo")]));
element("photo").decode(); // On another thread, while the tree is unpacked.
const tree = await Tree.load(facts);
const selection = new Selection(tree);
const canvas = element("picture");
const view = new View(tree, canvas, element("photo"));

// However many events come, each frame cuts and draws once.
let wanted = null;
let frameIsDue = false;
let hoveredAtom = 0;

function refresh() {
  if (!frameIsDue) requestAnimationFrame(draw);
  frameIsDue = true;
}

function draw() {
  frameIsDue = false;
  applyCut();
  view.draw(element("mode").value, selection.holds, hoveredAtom);
  element("zoom").textContent = `${Math.round(100 * view.scale * devicePixelRatio)}%`;
  element("undo").disabled = !selection.done.length;
  element("redo").disabled = !selection.undone.length;
}

// The slider is even in the logarithm of the count, which gives every scale of detail its share.
const span = Math.log(tree.atomCount / tree.fewestRegions) || 1;
const cutControls = {
  detail: { toCount: (place) => tree.fewestRegions * Math.exp(span * place), shown: () => Math.log(tree.count / tree.fewestRegions) / span },
  regions: { toCount: (count) => count, shown: () => tree.count },
  level: { toCount: (level) => tree.countAt(level), shown: () => Number(tree.level.toPrecision(3)) },
};

function applyCut() {
  if (!wanted) return;
  tree.cut(cutControls[wanted].toCount(element(wanted).valueAsNumber || 0));
  for (const id in cutControls) if (id !== wanted) element(id).value = cutControls[id].shown();
  wanted = null;
}

for (const id in cutControls) {
  element(id).oninput = () => {
    if (element(id).value) wanted = id;
    refresh();
  };
}

const actions = {
  fit: () => view.fit(),
  actual: () => view.zoom(1 / devicePixelRatio / view.scale),
  undo: () => selection.undo(),
  redo: () => selection.redo(),
  clear: () => selection.clear(),
  save: () => save(tree, selection.holds),
  "save-cutout": () => save(tree, selection.holds, element("photo")),
};
for (const id in actions) element(id).onclick = () => (actions[id](), refresh());
element("mode").onchange = refresh;

const keys = {
  0: actions.fit,
  1: actions.actual,
  "+": () => view.zoom(1.5),
  "=": () => view.zoom(1.5),
  "-": () => view.zoom(1 / 1.5),
  ArrowLeft: () => view.pan(80, 0),
  ArrowRight: () => view.pan(-80, 0),
  ArrowUp: () => view.pan(0, 80),
  ArrowDown: () => view.pan(0, -80),
};
let spaceIsDown = false;

function holdSpace(isDown) {
  spaceIsDown = isDown;
  canvas.style.cursor = isDown ? "grab" : "";
}

onkeydown = (event) => {
  const commands = { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo };
  const isTyping = event.target.matches("input[type=number], select") || (event.target.matches("input") && event.key.startsWith("Arrow"));
  let action = event.ctrlKey || event.metaKey ? commands[event.key.toLowerCase()] : !isTyping && keys[event.key];
  if (event.key === " " && canvas.matches(":hover")) action = () => holdSpace(true);
  if (!action) return;
  event.preventDefault();
  action();
  refresh();
};
onkeyup = (event) => event.key === " " && holdSpace(false);
onblur = () => holdSpace(false);

// One pointer selects or pans; two fingers pan and pinch.
const pointers = new Map();
let brush = null; // The state that the drag gives to regions, or null while it pans.
const pointOf = (event) => [event.clientX - view.box.left, event.clientY - view.box.top];

function brushAlong([x, y], [endX, endY]) {
  applyCut();
  const steps = Math.ceil(Math.hypot(endX - x, endY - y) / Math.min(1, view.scale)) || 1;
  const atomAt = (_, step) => view.atomAt(x + ((endX - x) * step) / steps, y + ((endY - y) * step) / steps);
  selection.set(Array.from({ length: steps + 1 }, atomAt), brush);
}

function moveView(id, from, to) {
  const other = [...pointers].find(([one]) => one !== id)?.[1];
  if (other) {
    const distance = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    view.zoom(distance(to) / distance(from), (from[0] + other[0]) / 2, (from[1] + other[1]) / 2);
  }
  view.pan((to[0] - from[0]) / pointers.size, (to[1] - from[1]) / pointers.size);
}

canvas.onpointerdown = (event) => {
  const point = pointOf(event);
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, point);
  selection.cancelStroke();
  const pans = event.button !== 0 || spaceIsDown || pointers.size > 1;
  brush = pans ? null : 1 - selection.holds[view.atomAt(...point)];
  if (!pans) brushAlong(point, point);
  hoveredAtom = 0;
  refresh();
};
canvas.onpointermove = (event) => {
  const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
  if (!from) {
    const before = hoveredAtom;
    hoveredAtom = view.atomAt(...to);
    if (tree.regionOf[before] !== tree.regionOf[hoveredAtom]) refresh();
    return;
  }
  if (brush === null) moveView(event.pointerId, from, to);
  else brushAlong(from, to);
  pointers.set(event.pointerId, to);
  refresh();
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  pointers.delete(event.pointerId);
  selection.endStroke();
  refresh();
};
canvas.onpointerleave = () => ((hoveredAtom = 0), refresh());
canvas.oncontextmenu = (event) => event.preventDefault();
canvas.onwheel = (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as small steps with Ctrl.
  const pixels = event.deltaY * (event.deltaMode ? 33 : event.ctrlKey ? 4 : 1);
  view.zoom(Math.exp(-Math.max(-400, Math.min(400, pixels)) / 400), ...pointOf(event));
  refresh();
};

element("level").value = Number(facts.level.toPrecision(3));
tree.cut(tree.countAt(facts.level));
for (const id of ["detail", "regions"]) element(id).value = cutControls[id].shown();
new ResizeObserver(() => {
  view.resize();
  draw();
  /** The full-size labels of the cut on show, for scripts that drive the page. */
  window.labels = () => (applyCut(), tree.labels());
}).observe(canvas);
