// Connects the transport to the picture, the text, the controls and the address.

import { listenForGestures } from "./gestures.js";
import { clips, hasSound, sounds, toggleSound, unblockSound } from "./media.js";
import { PresenterView } from "./presenter.js";
import { Picture, Recording, stopFrame } from "./recording.js";
import { listenForPrinting, Overview } from "./sheets.js";
import { TextLayer } from "./text.js";
import { Transport } from "./transport.js";

const POINTER_REST_MS = 3000;

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const modes = document.body.classList;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Deck} */
const deck = JSON.parse(part("#deck").textContent ?? "");
const { steps } = deck;
const recording = await Recording.load().catch((error) => {
  part("#status").textContent = `This presentation cannot be loaded: the file is damaged, or this browser is too old (${error}).`;
  throw error;
});
const transport = new Transport(steps.map((step) => step.seconds), deck.loops);
const picture = new Picture(recording, deck);
const text = new TextLayer(deck, jump);
const overview = new Overview(recording, deck, (step) => text.title(step.section));
const presenter = new PresenterView(recording, deck);

// The address: `#7` for a slide's first stop, `#7.2` for its second, or `#name`.

/** @param {number} slide */
const firstStopOf = (slide) => steps.findIndex((step) => step.slide >= slide);

/** @param {number} stop */
function addressOf(stop) {
  const { slide } = steps[stop];
  const within = stop - firstStopOf(slide);
  return within ? `#${slide}.${within + 1}` : `#${slide}`;
}

/** @type {(address: string) => number | undefined} Numbers past the end are the end. */
function stopAt(address) {
  const named = deck.names.findIndex((name) => name !== null && new URL(`about:blank#${name}`).hash === address) + 1;
  const [, slide = named || NaN, within = 1] = /^#(\d+)(?:\.([1-9]\d*))?$/.exec(address) ?? [];
  if (Number.isNaN(slide)) return undefined;
  const first = firstStopOf(Number(slide));
  if (first < 0) return steps.length - 1;
  return Math.min(first + Number(within) - 1, steps.findLastIndex((step) => step.slide === steps[first].slide));
}

// Playing.

let request = 0;
let clock = performance.now();
/** The stop that the text, the controls and the address are for. */
let announced = -1;

function currentFrame() {
  const step = steps[transport.stop];
  if (transport.elapsed < step.seconds) return step.firstFrame + Math.round((step.frames * transport.elapsed) / step.seconds);
  if (!step.idle) return stopFrame(step);
  const { frames, seconds, yoyo } = step.idle;
  const count = Math.floor((frames * transport.held) / seconds);
  const returns = yoyo && Math.floor(count / frames) % 2;
  return stopFrame(step) + (returns ? frames - 1 - (count % frames) : count % frames);
}

/** @param {() => void} [command] Lets time pass up to now, does this to the transport, and shows the result. */
function update(command) {
  const now = performance.now();
  if (!reducedMotion.matches) transport.advance((now - clock) / 1000);
  clock = now;
  command?.();
  const stop = transport.stop - Number(transport.state === "rewinding");
  if (reducedMotion.matches) transport.jump(stop);
  picture.show(currentFrame());
  if (clips.length || sounds.length) playMedia();
  modes.toggle("moving", transport.isMoving && !deck.loops);
  if (stop !== announced) announce((announced = stop));
  cancelAnimationFrame(request);
  const runsOn = transport.isMoving || (steps[stop].idle && !reducedMotion.matches);
  if (runsOn) request = requestAnimationFrame(() => update());
}

function playMedia() {
  const story = steps.slice(0, transport.stop).reduce((sum, step) => sum + step.seconds, transport.elapsed);
  const time = { story, held: transport.state === "holding" ? transport.held : 0, state: transport.state };
  for (const clip of clips) clip.show(picture.element, reducedMotion.matches ? { ...time, state: "paused" } : time);
  for (const sound of sounds) sound.play(currentFrame(), time);
}

/** @param {number} stop */
function announce(stop) {
  const position = `${steps[stop].slide} / ${steps.at(-1)?.slide}`;
  text.show(steps[stop].section);
  presenter.show(stop, position);
  part("#position").textContent = position;
  part("#back").setAttribute("aria-disabled", String(stop === 0));
  part("#next").setAttribute("aria-disabled", String(stop === steps.length - 1 && !deck.loops));
  if (stop > 0) part("#hint").hidden = true;
  history.replaceState(null, "", Object.assign(new URL(location.href), { hash: addressOf(stop) }));
  recording.prepare(steps.slice(Math.max(stop - 1, 0), stop + 2).map(stopFrame));
}

/** @param {number | undefined} stop */
function jump(stop) {
  unblockSound();
  announced = -1;
  update(() => stop !== undefined && transport.jump(stop));
}

/** @param {number} by */
function go(by) {
  unblockSound();
  // While the screen is black, a step only brings the picture back.
  if (modes.contains("black")) modes.remove("black");
  else if (by > 0) update(() => transport.next());
  // Before the first stop there is mostly an empty screen.
  else if (transport.stop > 0) update(() => transport.back());
  if (announced > 0 || by > 0) part("#hint").hidden = true;
}

// Input.

const enterFullScreen = () => document.documentElement.requestFullscreen?.();
const toggleFullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : enterFullScreen());
const toggleOverview = () => overview.toggle(steps[announced].slide);
const toggleMute = () => update(toggleSound);
const hasNotes = steps[0].notes !== null;
let typed = "";

function openPresenter() {
  if (hasNotes) presenter.open(press);
  announce(announced);
}

/** @type {[keys: string[], action: () => unknown][]} */
const BINDINGS = [
  [[" ", "arrowright", "arrowdown", "pagedown"], () => go(1)],
  [["arrowleft", "arrowup", "pageup", "backspace"], () => go(-1)],
  [["enter"], () => (typed ? jump(stopAt(`#${typed}`)) : go(1))],
  [["home"], () => jump(0)],
  [["end"], () => jump(steps.length)],
  [["b", "."], () => modes.toggle("black")],
  [["g", "o"], toggleOverview],
  [["m"], toggleMute],
  [["p"], openPresenter],
  [["f"], toggleFullScreen],
  [["f5"], enterFullScreen],
];

/** @param {KeyboardEvent} event */
function press(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || key === "shift") return;
  const action = BINDINGS.find(([keys]) => keys.includes(key))?.[1];
  // These two press a control that has the focus.
  const control = { enter: "a, button", " ": "button" }[key];
  const isForControl = !typed && control && document.activeElement?.matches(control);
  if (action && !isForControl && (!overview.isOpen || action === toggleOverview)) {
    event.preventDefault();
    action();
  }
  typed = /^\d$/.test(key) ? typed + key : "";
}

let resting = 0;

function wake() {
  modes.remove("resting");
  clearTimeout(resting);
  resting = setTimeout(() => (part("#hint").hidden ? modes.add("resting") : wake()), POINTER_REST_MS);
}

const buttons = { back: () => go(-1), next: () => go(1), all: toggleOverview, mute: toggleMute, presenter: openPresenter, full: toggleFullScreen };
for (const [name, action] of Object.entries(buttons)) {
  part(`#${name}`).addEventListener("click", action);
  // A clicked button would keep the focus, and with it the space bar.
  part(`#${name}`).addEventListener("mousedown", (event) => event.preventDefault());
}
addEventListener("keydown", press);
addEventListener("pointermove", wake);
addEventListener("pointerdown", wake);
addEventListener("hashchange", () => jump(stopAt(location.hash)));
listenForGestures(part("main"), go);
listenForPrinting(recording, deck);

part("main").prepend(picture.element);
part("#status").remove();
part("#presenter").hidden = !hasNotes;
part("#mute").hidden = !hasSound;
part("#full").hidden = !document.fullscreenEnabled;
part("nav").hidden = false;
clock = performance.now();
jump(stopAt(location.hash));
part("#hint").hidden = steps.length === 1;
wake();
