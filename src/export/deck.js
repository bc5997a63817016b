// Plays the recording at the end of this page. `deck.d.ts` declares what the page gives it.

/** @typedef {SVGElement & { piece?: number }} Piece An element, and the index of the piece that it shows. */

const REWIND_SPEED = 4;
const LONGEST_REWIND_SECONDS = 0.5;
const POINTER_REST_MS = 2000;
const SWIPE_PIXELS = 50;

/** @type {string[]} */
const pieces = [];
/** @type {number[][]} For each frame, the first piece and the length of each of its runs. */
const frames = [];

/** @param {string} selector */
const part = (selector) => /** @type {SVGElement} */ (document.querySelector(selector));

async function load() {
  const packed = atob(part("#recording").textContent ?? "");
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = unpacked.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) (line[0] === "[" ? frames : pieces).push(JSON.parse(line));
  }
}

// Drawing. A piece is a whole element, or one end of a group. Only what differs from the last frame is parsed.

const stage = part("#stage");
const defs = part("defs");
const parser = document.createElementNS(stage.namespaceURI, "g");
/** @type {Map<number, Piece>} */
const defined = new Map();
/** @type {number[][]} */
const references = [];

/** @type {(piece: number) => Piece} */
function parse(piece) {
  parser.innerHTML = pieces[piece];
  return Object.assign(/** @type {SVGElement} */ (parser.firstChild), { piece });
}

/** @type {(piece: number, found: Set<number>) => void} */
function collectReferences(piece, found) {
  references[piece] ??= Array.from(pieces[piece].matchAll(/#d(\d+)[")]/g), (match) => Number(match[1]));
  for (const other of references[piece]) {
    if (!found.has(other)) collectReferences(other, found.add(other));
  }
}

/** @param {number[]} shown */
function define(shown) {
  const needed = new Set();
  for (const piece of shown) collectReferences(piece, needed);
  for (const [piece, element] of defined) {
    if (!needed.has(piece) && defined.delete(piece)) element.remove();
  }
  for (const piece of needed) {
    if (!defined.has(piece)) defined.set(piece, defs.appendChild(parse(piece)));
  }
}

/**
 * Makes the children of `group` the pieces up to its end.
 * @param {Piece} group
 * @param {Iterator<number, undefined>} shown
 */
function fill(group, shown) {
  let next = /** @type {Piece | null} */ (group.firstChild);
  for (let piece; (piece = shown.next().value) !== undefined && pieces[piece] !== "</g>"; ) {
    const opens = pieces[piece].startsWith("<g");
    let element = next;
    if (element?.piece !== piece) {
      const fresh = parse(piece);
      // A group that only fades or blurs keeps its children.
      if (opens && element?.localName === "g") {
        for (const name of element.getAttributeNames()) element.removeAttribute(name);
        for (const { name, value } of fresh.attributes) element.setAttribute(name, value);
        element.piece = piece;
      } else {
        if (element) element.replaceWith(fresh);
        else group.append(fresh);
        element = fresh;
      }
    }
    if (opens) fill(element, shown);
    next = /** @type {Piece | null} */ (element.nextSibling);
  }
  if (next) {
    while (next.nextSibling) next.nextSibling.remove();
    next.remove();
  }
}

// Playing. The story rests at `marks[mark]`, or is on its way there. Mark 0 is the beginning, and mark N is stop N.

const marks = [0, ...stops];
let mark = 0;
let frame = -1;
/** @type {{ origin: number, isForward: boolean } | null} */
let motion = null;
let request = 0;

/** @param {number} number */
function show(number) {
  if (number === frame) return;
  frame = number;
  const runs = frames[frame];
  const shown = [];
  for (let run = 0; run < runs.length; run += 2) {
    for (let count = 0; count < runs[run + 1]; count++) shown.push(runs[run] + count);
  }
  define(shown);
  fill(stage, shown.values());
}

/** @param {number} to */
function jump(to) {
  cancelAnimationFrame(request);
  motion = null;
  mark = Math.max(0, Math.min(to, stops.length));
  show(marks[mark]);
  history.replaceState(null, "", Object.assign(new URL(location.href), { hash: mark }));
}

/** @param {number} to */
function play(to) {
  const from = frame;
  const distance = marks[to] - from;
  const isForward = to > mark;
  const seconds = isForward ? distance / fps : Math.min(-distance / fps / REWIND_SPEED, LONGEST_REWIND_SECONDS);
  const start = performance.now();
  const advance = () => {
    const elapsed = (performance.now() - start) / 1000;
    const repeats = loops && isForward && to === stops.length && frames.length > 1;
    if (repeats && from === 0 && to === 1) {
      show(Math.floor(elapsed * fps) % frames.length);
    } else if (elapsed < seconds) {
      show(from + Math.round((distance * elapsed) / seconds));
    } else {
      return repeats ? restart() : jump(to);
    }
    request = requestAnimationFrame(advance);
  };
  motion = { origin: mark, isForward };
  mark = to;
  advance();
}

function restart() {
  jump(0);
  play(1);
}

/**
 * During a step, Next goes to its end and Back to its start.
 * @param {number} by
 */
function step(by) {
  if (motion) jump(motion.isForward === by > 0 ? mark : motion.origin);
  else if (marks[mark + by] !== undefined) play(mark + by);
  else if (loops && by > 0) restart();
}

function openAddress() {
  if (/^#[1-9]\d*$/.test(location.hash)) jump(Number(location.hash.slice(1)));
  else restart();
}

// Input.

const screen = document.body.classList;
const fullScreen = () => document.documentElement.requestFullscreen();
/** @type {Map<string, () => unknown>} */
const actions = new Map();
/** @type {(keys: string[], action: () => unknown) => void} */
const bind = (keys, action) => keys.forEach((key) => actions.set(key, action));
/** @param {number} by While the screen is black, a step only brings the picture back. */
const go = (by) => (screen.contains("black") ? screen.remove("black") : step(by));
let typed = "";

bind([" ", "ArrowRight", "ArrowDown", "PageDown"], () => go(1));
bind(["ArrowLeft", "ArrowUp", "PageUp", "Backspace"], () => go(-1));
bind(["Enter"], () => (typed ? jump(Number(typed)) : go(1)));
bind(["Home"], () => jump(1));
bind(["End"], () => jump(stops.length));
bind(["b", "B", "."], () => screen.toggle("black"));
bind(["F5"], fullScreen);
bind(["f", "F"], () => (document.fullscreenElement ? document.exitFullscreen() : fullScreen()));

await load();
openAddress();

addEventListener("hashchange", openAddress);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  if (actions.has(event.key)) {
    event.preventDefault();
    actions.get(event.key)?.();
  }
  typed = /^\d$/.test(event.key) ? typed + event.key : "";
});
document.addEventListener("click", () => getSelection()?.isCollapsed && go(1));

let touched = 0;
addEventListener("touchstart", (event) => (touched = event.changedTouches[0].clientX));
addEventListener("touchend", (event) => {
  const swipe = touched - event.changedTouches[0].clientX;
  if (Math.abs(swipe) > SWIPE_PIXELS && visualViewport?.scale === 1) go(Math.sign(swipe));
});

let resting = 0;
addEventListener("pointermove", () => {
  screen.remove("resting");
  clearTimeout(resting);
  resting = setTimeout(() => screen.add("resting"), POINTER_REST_MS);
});
