// Panning and zooming. `view.camera` is [zoom, x, y]: how many times closer than the whole scene,
// and the scene's point in the middle. It is null while the whole scene is in view.

const MARGIN = 18;
const ZOOM_STEP = 1.6;
const DRAG_START = 4;
const KEY_MOVES = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function frameOf(scene) {
  const { clientWidth: width, clientHeight: height } = byId("drawing");
  const room = [width - 2 * MARGIN, height - 2 * MARGIN];
  const fit = Math.min(...room.map((length, axis) => length / scene.size[axis]), scene.largestFit);
  const [zoom, x, y] = view.camera ?? [1, scene.size[0] / 2, scene.size[1] / 2];
  const scale = fit * zoom;
  return {
    width,
    height,
    zoom,
    x,
    y,
    scale,
    left: width / 2 - x * scale,
    top: height / 2 - y * scale,
  };
}

// Move by `shift` pixels, then zoom about `pivot`, which is measured from the middle.
function moveCamera(shift, factor = 1, pivot = [0, 0]) {
  const { zoom, x, y, scale } = frameOf(scene);
  const change = Math.max(Math.min(factor, (3 * scene.largestFit) / scale), 1 / zoom);
  const middle = [x, y].map((old, axis) => {
    const moved = old + (pivot[axis] * (1 - 1 / change) - shift[axis]) / scale;
    return Math.min(Math.max(moved, 0), scene.size[axis]);
  });
  setCamera(factor < 1 && zoom * change < 1.001 ? null : [zoom * change, ...middle]);
}

const waiting = { frame: 0, address: 0 };

function setCamera(camera) {
  view.camera = camera;
  cancelAnimationFrame(waiting.frame);
  waiting.frame = requestAnimationFrame(paintScene);
  // Browsers limit how often the address may change.
  clearTimeout(waiting.address);
  waiting.address = setTimeout(writeAddress, 200);
}

function setUpCamera() {
  const stage = byId("drawing");
  const pointers = new Map();
  const place = (event) => {
    const { left, top, width, height } = stage.getBoundingClientRect();
    return [event.clientX - left - width / 2, event.clientY - top - height / 2];
  };

  stage.onpointerdown = (event) => {
    if (event.isPrimary) pointers.clear();
    if (!event.button) pointers.set(event.pointerId, place(event));
  };
  stage.onpointerup = stage.onpointercancel = (event) => pointers.delete(event.pointerId);
  stage.onpointermove = (event) => {
    const [id, before, now] = [event.pointerId, pointers.get(event.pointerId), place(event)];
    if (!before || !event.buttons) return;
    if (!stage.hasPointerCapture(id) && distance(before, now) < DRAG_START) return;
    stage.setPointerCapture(id);
    const [, other] = [...pointers].find(([finger]) => finger !== id) ?? [];
    const shift = now.map((value, axis) => (value - before[axis]) / pointers.size);
    const pivot = other?.map((value, axis) => (value + now[axis]) / 2);
    moveCamera(shift, other ? distance(now, other) / (distance(before, other) || 1) : 1, pivot);
    pointers.set(id, now);
  };
  stage.onwheel = (event) => {
    // With the whole scene in view, scrolling down goes on down the page.
    if (!event.deltaY || (!view.camera && event.deltaY > 0)) return;
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode ? 3 : event.ctrlKey ? 30 : 120);
    moveCamera([0, 0], ZOOM_STEP ** -Math.min(Math.max(notches, -2), 2), place(event));
  };
  stage.onkeydown = (event) => {
    const [move, zoom] = [KEY_MOVES[event.key], { "+": 1, "=": 1, "-": -1 }[event.key]];
    if ((!move && !zoom) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    moveCamera(
      (move ?? [0, 0]).map((way) => 60 * way),
      ZOOM_STEP ** (zoom ?? 0),
    );
  };
  byId("zoom-in").onclick = () => moveCamera([0, 0], ZOOM_STEP);
  byId("zoom-out").onclick = () => moveCamera([0, 0], 1 / ZOOM_STEP);
  byId("fit").onclick = () => setCamera(null);
  new ResizeObserver(paintScene).observe(stage);
}
