// Many stops at once: the overview, and the pages that are printed.

/** @import { Recording } from "./recording.js" */
import { Picture, stopFrame } from "./recording.js";

export class Overview {
  #dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#overview"));
  /** @type {Map<number, HTMLElement>} By slide. */
  #links = new Map();

  /**
   * @param {Recording} recording
   * @param {Deck} deck
   * @param {(step: Step) => string} titleOf
   */
  constructor(recording, deck, titleOf) {
    /** @type {Map<Element, () => void>} A picture is drawn only once it is scrolled to. */
    const drawings = new Map();
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) drawings.get(target)?.();
    });
    // The last stop of each slide shows it.
    for (const [slide, step] of new Map(deck.steps.map((step) => [step.slide, step]))) {
      const picture = new Picture(recording, deck);
      const link = Object.assign(document.createElement("a"), { href: `#${slide}` });
      link.append(picture.element, `${slide}  ${titleOf(step)}`);
      drawings.set(link, () => picture.show(stopFrame(step)));
      observer.observe(this.#dialog.appendChild(link));
      this.#links.set(slide, link);
    }
    this.#dialog.addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("keydown", (event) => this.#move(event));
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {number} slide The one that is showing. */
  toggle(slide) {
    if (this.isOpen) return this.#dialog.close();
    this.#dialog.showModal();
    this.#links.get(slide)?.focus();
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const links = [...this.#links.values()];
    const columns = links.filter((link) => link.offsetTop === links[0].offsetTop).length;
    const by = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: columns, ArrowUp: -columns }[event.key];
    if (!by) return;
    event.preventDefault();
    links[links.findIndex((link) => link === document.activeElement) + by]?.focus();
  }
}

/** @type {(recording: Recording, deck: Deck) => void} */
export function listenForPrinting(recording, deck) {
  const sheets = /** @type {HTMLElement} */ (document.querySelector("#print"));
  /** @param {number} stop */
  const page = (stop) => {
    const picture = new Picture(recording, deck);
    picture.show(stopFrame(deck.steps[stop]));
    return picture.element;
  };
  addEventListener("beforeprint", () => sheets.replaceChildren(...deck.pages.map(page)));
  addEventListener("afterprint", () => sheets.replaceChildren());
}
