// Plays each clip over its first frame, which the recording has as a picture.

/** A clip in story time that is further than this from its place is moved there, while it plays and while it rests. */
const PLAYING_SLACK_SECONDS = 0.3;
const RESTING_SLACK_SECONDS = 0.02;

class Clip {
  /** @type {HTMLVideoElement | undefined} */
  #video;
  #holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
  #isShown = false;

  /** @param {Element} source It holds the file in base 64. */
  constructor(source) {
    this.source = source;
    /** @type {ClipData} */
    this.data = JSON.parse(source.getAttribute("data-clip") ?? "");
  }

  #load() {
    const text = atob(this.source.textContent ?? "");
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    const { type, loops, volume } = this.data;
    const src = URL.createObjectURL(new Blob([bytes], { type }));
    const video = Object.assign(document.createElement("video"), { src, loop: loops, volume, playsInline: true });
    video.style.cssText = "display:block;width:100%;height:100%;object-fit:fill";
    // A browser plays sound only once the reader has done something.
    for (const event of ["keyup", "pointerup"]) addEventListener(event, () => (video.muted = false));
    return this.#holder.appendChild(video);
  }

  /** @type {(picture: Element, time: ClipTime) => void} */
  show(picture, { story, held, state }) {
    const posters = [...picture.querySelectorAll(`image[data-value="${this.data.poster}"]`)];
    const poster = posters.at(-1);
    if (!poster) {
      this.#video?.pause();
      this.#holder.remove();
      this.#isShown = false;
      return;
    }
    const video = (this.#video ??= this.#load());
    if (this.#holder.parentNode !== poster.parentNode) poster.after(this.#holder);
    for (const side of ["x", "y", "width", "height"]) this.#holder.setAttribute(side, poster.getAttribute(side) ?? "0");
    const { start, seconds, loops, isStoryTime, type } = this.data;
    // The first frame would show through one that has transparency.
    if (type === "video/webm") poster.setAttribute("opacity", "0");
    const age = Math.max(story - start + (isStoryTime ? 0 : held), 0);
    const wanted = loops ? age % seconds : Math.min(age, seconds);
    const plays = state === "playing" || (state === "holding" && !isStoryTime);
    const isAstray = Math.abs(video.currentTime - wanted) > (plays ? PLAYING_SLACK_SECONDS : RESTING_SLACK_SECONDS);
    if (!this.#isShown || (isStoryTime && isAstray && !video.seeking)) video.currentTime = wanted;
    const isOver = !loops && (video.ended || wanted >= seconds);
    if (!plays) video.pause();
    else if (video.paused && !isOver) video.play().catch((error) => playMuted(video, error));
    this.#isShown = true;
  }
}

/** @type {(video: HTMLVideoElement, error: Error) => void} */
function playMuted(video, error) {
  if (error.name !== "NotAllowedError") return;
  video.muted = true;
  // A clip that cannot be played stays a picture.
  video.play().catch(() => {});
}

export const clips = [...document.querySelectorAll(".clip")].map((source) => new Clip(source));
