// Clicks, taps, swipes and the wheel, as steps either way. Selecting, following a link and pinching are none.

const SWIPE_PIXELS = 40;
/** A pointer that moves further has dragged, not clicked. */
const CLICK_PIXELS = 8;
/** A click on text waits this long, in case it is the first of the two that select a word. */
const DOUBLE_CLICK_MS = 350;
/** A click in this part of the screen, from the left, goes back. */
const BACK_SHARE = 0.25;
/** The events of one turn of a wheel, or of one fling on a touchpad, are no further apart than this. */
const WHEEL_PAUSE_MS = 160;
const WHEEL_PIXELS = 20;

const isZoomed = () => (visualViewport?.scale ?? 1) > 1.01;
const hasSelection = () => getSelection()?.isCollapsed === false;

/** @type {(stage: HTMLElement, go: (by: number) => void) => void} */
export function listenForGestures(stage, go) {
  listenToPointers(stage, go);
  listenToWheel(stage, go);
  visualViewport?.addEventListener("resize", () => document.body.classList.toggle("zoomed", isZoomed()));
}

/** @type {(stage: HTMLElement, go: (by: number) => void) => void} */
function listenToPointers(stage, go) {
  /** @type {PointerEvent | null} The press that may still become a step. */
  let press = null;
  let waiting = 0;
  /** @type {(from: PointerEvent, to: MouseEvent) => number} The longer way, across or down. */
  const travel = (from, to) => {
    const [x, y] = [to.clientX - from.clientX, to.clientY - from.clientY];
    return Math.abs(x) > Math.abs(y) ? x : y;
  };
  stage.addEventListener("pointerdown", (event) => {
    clearTimeout(waiting);
    press = event.isPrimary && event.button === 0 && !hasSelection() && !isZoomed() ? event : null;
  });
  stage.addEventListener("pointercancel", () => (press = null));
  stage.addEventListener("pointerup", (event) => {
    if (press?.pointerType !== "touch" || Math.abs(travel(press, event)) < SWIPE_PIXELS) return;
    go(-Math.sign(travel(press, event)));
    press = null;
  });
  stage.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!press || Math.abs(travel(press, event)) > CLICK_PIXELS || hasSelection() || target.closest("a")) return;
    const step = () => go(event.clientX < innerWidth * BACK_SHARE ? -1 : 1);
    if (event.detail > 1) return;
    if (target.closest("#text") && press.pointerType !== "touch") waiting = setTimeout(step, DOUBLE_CLICK_MS);
    else step();
  });
}

/** @type {(stage: HTMLElement, go: (by: number) => void) => void} */
function listenToWheel(stage, go) {
  let latest = -Infinity;
  let sum = 0;
  /** The way in which this turn has stepped, if it has. */
  let stepped = 0;
  /** @param {WheelEvent} event */
  const turn = (event) => {
    // A touchpad reports a pinch as the wheel with Control.
    if (event.ctrlKey || isZoomed()) return;
    // A long swipe would otherwise go back in the browser's history.
    event.preventDefault();
    const delta = Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : event.deltaY;
    if (event.timeStamp - latest > WHEEL_PAUSE_MS || delta * stepped < 0) sum = stepped = 0;
    latest = event.timeStamp;
    sum += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * WHEEL_PIXELS;
    if (!stepped && Math.abs(sum) >= WHEEL_PIXELS) go((stepped = Math.sign(sum)));
  };
  stage.addEventListener("wheel", turn, { passive: false });
}
