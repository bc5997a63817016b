// A second window for the speaker: this stop, the next, the notes and a timer.

/** @import { Recording } from "./recording.js" */
import { Picture, stopFrame } from "./recording.js";

const PRESENTER_PAGE = `<title>Presenter view</title><style>
body { display: grid; grid-template: auto minmax(0, 1fr) minmax(0, 1fr) / 3fr 2fr; gap: 16px; box-sizing: border-box; height: 100vh;
  margin: 0; padding: 16px; background: #141417; color: white; font: 22px/1.4 system-ui, sans-serif; }
header { grid-column: 1 / 3; font-variant-numeric: tabular-nums; }
time { float: right; }
#now { grid-row: 2 / 4; }
div > svg { width: 100%; max-height: 100%; }
article { overflow: auto; white-space: pre-wrap; }
</style><header><span></span><time></time></header><div id="now"></div><div id="then"></div><article></article>`;

export class PresenterView {
  /** @type {Window | null} */
  #window = null;
  #now;
  #then;

  /**
   * @param {Recording} recording
   * @param {Deck} deck
   */
  constructor(recording, deck) {
    this.deck = deck;
    this.#now = new Picture(recording, deck);
    this.#then = new Picture(recording, deck);
    addEventListener("pagehide", () => this.#window?.close());
  }

  /** @param {(event: KeyboardEvent) => void} press Gets the keys that are pressed in it. */
  open(press) {
    if (this.#window?.closed === false) return this.#window.focus();
    const opened = (this.#window = window.open("", "", "popup,width=1100,height=640"));
    if (!opened) return;
    opened.document.documentElement.innerHTML = PRESENTER_PAGE;
    opened.document.querySelector("#now")?.append(this.#now.element);
    opened.document.querySelector("#then")?.append(this.#then.element);
    opened.addEventListener("keydown", press);
    const start = Date.now();
    const tick = () => this.#write("time", new Date(Date.now() - start).toISOString().slice(11, 19));
    opened.setInterval(tick, 250);
  }

  /** @type {(stop: number, position: string) => void} */
  show(stop, position) {
    if (this.#window?.closed !== false) return;
    const [step, next] = this.deck.steps.slice(stop, stop + 2);
    this.#now.show(stopFrame(step));
    this.#then.show(stopFrame(next ?? step));
    this.#then.element.style.visibility = next ? "" : "hidden";
    this.#write("span", position);
    this.#write("article", step.notes ?? "");
  }

  /** @type {(selector: string, text: string) => void} */
  #write(selector, text) {
    this.#window?.document.querySelector(selector)?.replaceChildren(text);
  }
}
