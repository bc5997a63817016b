// Where playback is, and what the passing of time does to that. It must pass the same table of cases as the player's
// own transport: `tests/it/transport_cases.json`.

const SLOWEST_REWIND = 2;
const LONGEST_REWIND_SECONDS = 0.5;

export class Transport {
  /** The stop that it is at, or that ends the step that it is in. */
  stop = 0;
  /** How many seconds it is into that step. */
  elapsed = 0;
  /** For how many seconds it has held at the stop. */
  held = 0;
  /** @type {"paused" | "playing" | "holding" | "rewinding"} */
  state = "playing";

  /**
   * @param {number[]} lengths The seconds that each step takes.
   * @param {boolean} loops
   */
  constructor(lengths, loops) {
    this.lengths = lengths;
    this.loops = loops;
  }

  get length() {
    return this.lengths[this.stop];
  }

  get isMoving() {
    return this.state === "playing" || this.state === "rewinding";
  }

  get isInLastStep() {
    return this.stop === this.lengths.length - 1;
  }

  /** @param {number} seconds However many they are, no stop is skipped. */
  advance(seconds) {
    if (this.state === "holding") {
      this.held += seconds;
    } else if (this.state === "playing") {
      this.#playOn(seconds);
    } else if (this.state === "rewinding") {
      this.elapsed -= seconds * Math.max(SLOWEST_REWIND, this.length / LONGEST_REWIND_SECONDS);
      if (this.elapsed <= 0) this.#returnToStart();
    }
  }

  /** @param {number} seconds */
  #playOn(seconds) {
    const over = this.elapsed + seconds - this.length;
    if (over < 0) {
      this.elapsed += seconds;
      return;
    }
    const duration = this.lengths.reduce((sum, length) => sum + length);
    if (this.loops && this.isInLastStep && duration > 0) {
      this.stop = this.elapsed = 0;
      this.#playOn(over % duration);
    } else {
      this.jump(this.stop);
      this.held = over;
    }
  }

  /** @param {number} stop One past the last is the last. */
  jump(stop) {
    this.stop = Math.max(0, Math.min(stop, this.lengths.length - 1));
    this.elapsed = this.length;
    this.held = 0;
    this.state = "holding";
  }

  /** Plays the next step, or finishes the one that is under way. */
  next() {
    if (this.isMoving) return this.jump(this.stop);
    if (this.elapsed >= this.length && !this.isInLastStep) {
      this.stop += 1;
      this.elapsed = 0;
    } else if (this.state === "holding" && !this.loops) {
      return;
    }
    this.state = "playing";
    this.advance(0);
  }

  /** Plays the last step in reverse, or returns to the start of the one that is under way. */
  back() {
    if (this.isMoving || this.elapsed < this.length) {
      this.#returnToStart();
    } else if (this.stop > 0) {
      this.state = "rewinding";
      this.advance(0);
    }
  }

  #returnToStart() {
    if (this.stop > 0) return this.jump(this.stop - 1);
    this.elapsed = 0;
    this.state = "paused";
  }
}
