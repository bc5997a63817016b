// Plays the sounds, and each clip over its first frame, which the recording has as a picture.

import { segmentAt } from "./recording.js";

/** What plays in story time and is further than this from its place is moved there, while it plays and while it rests. */
const PLAYING_SLACK_SECONDS = 0.3;
const RESTING_SLACK_SECONDS = 0.02;

/** @type {SoundState} A browser blocks sound until the reader has done something. */
let soundState = "on";

/** @param {SoundState} state */
function setSound(state) {
  soundState = state;
  document.querySelector("#mute")?.setAttribute("aria-pressed", String(state !== "on"));
}

export const toggleSound = () => setSound(soundState === "on" ? "muted" : "on");

/** Is called when the reader has done something. */
export function unblockSound() {
  if (soundState === "blocked" && navigator.userActivation?.hasBeenActive !== false) setSound("on");
}

/** @type {Map<Element, string>} */
const fileAddresses = new Map();

/** @type {(source: Element, type: string) => string} The source holds a file in base 64. */
function fileAddress(source, type) {
  let address = fileAddresses.get(source);
  if (address === undefined) {
    const text = atob(source.textContent ?? "");
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    fileAddresses.set(source, (address = URL.createObjectURL(new Blob([bytes], { type }))));
  }
  return address;
}

/** Keeps a media element in step with the story, from the moment at which it appears. */
class Follower {
  /** The story time when it was last asked. */
  #story = Infinity;
  #isPastEnd = false;
  #hasBegun = false;

  /**
   * @param {HTMLMediaElement} element
   * @param {Timing} timing
   */
  constructor(element, timing) {
    this.element = Object.assign(element, { loop: timing.loops });
    this.timing = timing;
  }

  /** @type {(time: MediaTime, volume: number) => void} */
  follow({ story, held, state }, volume) {
    const { element } = this;
    const { start, seconds, loops, isStoryTime, isVoice } = this.timing;
    // A voice is heard from its first word, however its stop was reached.
    const age = isVoice ? 0 : Math.max(story - start + (isStoryTime ? 0 : held), 0);
    const wanted = loops ? age % seconds : Math.min(age, seconds);
    const plays = state === "playing" || (state === "holding" && !isStoryTime);
    const isAstray = Math.abs(element.currentTime - wanted) > (plays ? PLAYING_SLACK_SECONDS : RESTING_SLACK_SECONDS);
    const hasStoryLooped = state === "playing" && story < this.#story;
    if (!this.#hasBegun || hasStoryLooped || (isStoryTime && isAstray && !element.seeking)) {
      element.currentTime = wanted;
      this.#isPastEnd = wanted >= seconds;
    }
    this.#hasBegun = true;
    this.#story = story;
    element.volume = volume;
    element.muted = soundState !== "on" || volume === 0;
    const waits = soundState === "blocked" && element instanceof HTMLAudioElement;
    if (!plays) element.pause();
    else if (element.paused && !element.ended && !this.#isPastEnd && !waits) this.#play();
  }

  #play() {
    const { element } = this;
    // What cannot be played stays a picture, or silent.
    element.play().catch((error) => {
      if (error.name !== "NotAllowedError") return;
      if (soundState === "on") setSound("blocked");
      if (element.muted || element instanceof HTMLAudioElement) return;
      element.muted = true;
      this.#play();
    });
  }
}

class Clip {
  /** @type {HTMLVideoElement | undefined} */
  #video;
  /** @type {Follower | undefined} While it is shown. */
  #follower;
  #holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");

  /**
   * @param {Element} source
   * @param {ClipData} data
   */
  constructor(source, data) {
    this.source = source;
    this.data = data;
  }

  #load() {
    const src = fileAddress(this.source, this.data.type);
    const video = Object.assign(document.createElement("video"), { src, playsInline: true });
    video.style.cssText = "display:block;width:100%;height:100%;object-fit:fill";
    return this.#holder.appendChild(video);
  }

  /** @type {(picture: Element, time: MediaTime) => void} */
  show(picture, time) {
    const poster = [...picture.querySelectorAll(`image[data-value="${this.data.poster}"]`)].at(-1);
    if (!poster) {
      this.#video?.pause();
      this.#holder.remove();
      this.#follower = undefined;
      return;
    }
    this.#follower ??= new Follower((this.#video ??= this.#load()), this.data);
    if (this.#holder.parentNode !== poster.parentNode) poster.after(this.#holder);
    for (const side of ["x", "y", "width", "height"]) this.#holder.setAttribute(side, poster.getAttribute(side) ?? "0");
    // The first frame would show through one that has transparency.
    if (this.data.type === "video/webm") poster.setAttribute("opacity", "0");
    this.#follower.follow(time, this.data.volume);
  }
}

class Sound {
  /** @type {Follower | undefined} While it is there. */
  #follower;

  /**
   * @param {Element} source
   * @param {SoundData} data
   */
  constructor(source, data) {
    this.source = source;
    this.data = data;
  }

  /** @type {(frame: number, time: MediaTime) => void} */
  play(frame, time) {
    const [volume] = segmentAt(this.data.volumes, frame);
    if (volume >= 0) {
      this.#follower ??= new Follower(document.body.appendChild(new Audio(fileAddress(this.source, "audio/mp4"))), this.data);
      this.#follower.follow(time, volume);
    } else if (this.#follower) {
      // A browser has only so many players, and this gives one back.
      const { element } = this.#follower;
      element.removeAttribute("src");
      element.load();
      element.remove();
      this.#follower = undefined;
    }
  }
}

/** @type {<Data, Run>(selector: string, kind: new (source: Element, data: Data) => Run) => Run[]} Each file lists its playings. */
const runsOf = (selector, kind) =>
  [...document.querySelectorAll(selector)].flatMap((source) =>
    JSON.parse(source.getAttribute("data-runs") ?? "").map((/** @type {never} */ data) => new kind(source, data)),
  );

export const clips = runsOf(".clip", Clip);
export const sounds = runsOf(".sound", Sound);
export const hasSound = sounds.length > 0 || clips.some((clip) => clip.data.volume > 0);
