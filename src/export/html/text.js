// The real text of the stops, which lies unseen over the picture.

export class TextLayer {
  #element = /** @type {HTMLElement} */ (document.querySelector("#text"));
  #sections = [...this.#element.querySelectorAll("section")];
  /** How each is hidden: a search finds some. */
  #hidings = this.#sections.map((section) => section.getAttribute("hidden") ?? "");
  /** @type {Set<number>} */
  #fitted = new Set();
  #shown = -1;

  /**
   * @param {Deck} deck
   * @param {(stop: number) => void} found Is called when the browser's search has found words at another stop.
   */
  constructor(deck, found) {
    this.#sections.forEach((section, index) => {
      section.addEventListener("beforematch", () => found(deck.steps.findLastIndex((step) => step.section === index)));
    });
    const stage = /** @type {HTMLElement} */ (this.#element.parentElement);
    new ResizeObserver(() => {
      const { clientWidth, clientHeight } = stage;
      const scale = Math.min(clientWidth / deck.width, clientHeight / deck.height);
      const [x, y] = [(clientWidth - deck.width * scale) / 2, (clientHeight - deck.height * scale) / 2];
      this.#element.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    }).observe(stage);
  }

  /** @param {number} section */
  show(section) {
    if (section === this.#shown) return;
    this.#sections[this.#shown]?.setAttribute("hidden", this.#hidings[this.#shown]);
    this.#shown = section;
    this.#sections[section].removeAttribute("hidden");
    if (!this.#fitted.has(section)) fit(this.#sections[section]);
    this.#fitted.add(section);
  }

  /** @param {number} section */
  title(section) {
    return this.#sections[section].querySelector("h1")?.textContent ?? "";
  }
}

/** @param {HTMLElement} section Its runs are in the browser's fonts, and are spaced out to the width of their pictures. */
function fit(section) {
  const runs = [.../** @type {NodeListOf<HTMLElement>} */ (section.querySelectorAll("[data-w]"))];
  const spacings = runs.map((run) => (Number(run.dataset.w) - run.offsetWidth) / (run.textContent?.length || 1));
  runs.forEach((run, index) => (run.style.letterSpacing = `${spacings[index]}px`));
}
