// Draws the frames of the recording, as SVG. Only the attributes that differ from the last frame are touched.

const SVG = "http://www.w3.org/2000/svg";

/** @type {(curve: Curve, frame: number) => [value: number, since: number]} */
export function segmentAt(curve, frame) {
  if (typeof curve === "number") return [curve, 0];
  let low = 0;
  for (let high = curve.length / 2; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (curve[2 * middle] <= frame) low = middle;
    else high = middle;
  }
  return [curve[2 * low + 1], curve[2 * low]];
}

/**
 * Interpolates keys, which are rows of a time and `count` numbers, each as its difference from the row before.
 * @type {(keys: number[], count: number, time: number, goesOn: boolean) => number[]}
 */
function interpolate(keys, count, time, goesOn) {
  const row = keys.slice(0, count + 1);
  for (let next = count + 1; next < keys.length; next += count + 1) {
    const share = (time - row[0]) / keys[next];
    const part = goesOn ? share : Math.min(share, 1);
    for (let index = 0; index <= count; index++) row[index] += keys[next + index] * part;
    if (share <= 1) break;
  }
  return row.slice(1);
}

export class Recording {
  /** @type {Map<number, string>} The text of the values that take work to spell, and never change. */
  #spelled = new Map();
  /** @type {Map<number, HTMLImageElement>} */
  #prepared = new Map();
  #pictures = document.querySelectorAll(".picture");

  static async load() {
    const packed = atob(document.querySelector("#recording")?.textContent ?? "");
    const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Recording(await new Response(unpacked).json());
  }

  /** @param {RecordingData} data */
  constructor({ values, tracks }) {
    this.values = values;
    this.tracks = tracks;
  }

  /** @type {(curve: Curve, frame: number) => string} */
  attribute(curve, frame) {
    const [number, since] = segmentAt(curve, frame);
    const value = /** @type {AttributeValue} */ (this.values[number]);
    if (typeof value === "string") return value;
    if ("k" in value) return this.#moved(value, frame - since);
    let text = this.#spelled.get(number);
    if (text === undefined) {
      text = "picture" in value ? (this.#pictures[value.picture].textContent ?? "") : this.#outlines(value.glyphs);
      this.#spelled.set(number, text);
    }
    return text;
  }

  /** @type {(motion: Motion, frame: number) => string} */
  #moved({ f: form, k: keys, c: clock }, frame) {
    const { pattern, units } = /** @type {MotionForm} */ (this.values[form]);
    const parts = pattern.split("~");
    const time = clock === undefined ? frame : interpolate(/** @type {number[]} */ (this.values[clock]), 1, frame, false)[0];
    // A spring's clock runs past both ends.
    const numbers = interpolate(keys, parts.length - 1, time, clock !== undefined);
    const spell = (/** @type {number} */ index) => Math.round(numbers[index] * 10) / 10 / units[index % units.length];
    return parts.reduce((text, part, index) => text + spell(index - 1) + part);
  }

  /** @param {number[]} glyphs */
  #outlines(glyphs) {
    let data = "";
    for (let at = 0, x = 0, y = 0; at < glyphs.length; at += 3) {
      data += `M${(x += glyphs[at + 1])} ${(y += glyphs[at + 2])}${this.values[glyphs[at]]}`;
    }
    return data;
  }

  /** @type {(list: number) => number[]} The tracks that a value for children lists. */
  children(list) {
    const runs = /** @type {number[]} */ (this.values[list] ?? []);
    return runs.flatMap((first, at) => (at % 2 ? [] : Array.from({ length: runs[at + 1] }, (_, index) => first + index)));
  }

  /** @param {number[]} frames Their pictures are decoded now, so that none is late when it is shown. */
  prepare(frames) {
    const known = this.#prepared;
    this.#prepared = new Map();
    /** @type {(track: number, frame: number) => void} */
    const visit = (track, frame) => {
      const [form, children, ...attributes] = this.tracks[track];
      const curve = attributes[/** @type {string[]} */ (this.values[form]).indexOf("href") - 1];
      if (curve !== undefined) {
        const [number] = segmentAt(curve, frame);
        const image = known.get(number) ?? Object.assign(new Image(), { src: this.attribute(curve, frame) });
        // A picture that cannot be decoded is only missing.
        image.decode().catch(() => {});
        this.#prepared.set(number, image);
      }
      for (const child of this.children(segmentAt(children, frame)[0])) visit(child, frame);
    };
    if (this.#pictures.length) for (const frame of frames) visit(0, frame);
  }
}

/** The element of one track. */
class Shape {
  /** Definitions need names that are unique in the whole page, which may show one frame several times. */
  static count = 0;

  /** @type {string[]} The text that each attribute has now. */
  shown = [];
  /** @type {Map<number, Shape>} By track. */
  children = new Map();
  childList = -1;
  nameOfChildren = `d${Shape.count++}`;

  /**
   * @param {Recording} recording
   * @param {number} track
   * @param {string} name What `@` stands for in its attributes.
   */
  constructor(recording, track, name) {
    const [form, childLists, ...curves] = recording.tracks[track];
    const [tag, ...names] = /** @type {string[]} */ (recording.values[form]);
    this.recording = recording;
    this.name = name;
    this.childLists = childLists;
    this.curves = curves;
    this.names = names;
    this.element = document.createElementNS(SVG, tag);
  }

  /** @param {number} frame */
  show(frame) {
    this.curves.forEach((curve, index) => {
      const text = this.recording.attribute(curve, frame);
      if (text === this.shown[index]) return;
      this.shown[index] = text;
      // A clip finds its first frame by this.
      if (this.names[index] === "href") this.element.setAttribute("data-value", String(segmentAt(curve, frame)[0]));
      this.element.setAttribute(this.names[index], this.names[index] === "href" ? text : text.replace("@", this.name));
    });
    const [list] = segmentAt(this.childLists, frame);
    if (list !== undefined && list !== this.childList) this.#arrange(list);
    for (const child of this.children.values()) child.show(frame);
  }

  /** @param {number} list */
  #arrange(list) {
    const old = this.children;
    this.childList = list;
    this.children = new Map();
    for (const track of this.recording.children(list)) {
      this.children.set(track, old.get(track) ?? new Shape(this.recording, track, this.nameOfChildren));
      old.delete(track);
    }
    for (const { element } of old.values()) element.remove();
    let next = this.element.firstChild;
    for (const { element } of this.children.values()) {
      if (element === next) next = element.nextSibling;
      else this.element.insertBefore(element, next);
    }
  }
}

/** An `svg` element that shows a frame, fitted and centred. */
export class Picture {
  element = document.createElementNS(SVG, "svg");
  #frame = -1;
  #root;

  /**
   * @param {Recording} recording
   * @param {Deck} deck
   */
  constructor(recording, { width, height }) {
    this.#root = new Shape(recording, 0, "");
    this.#root.element.setAttribute("style", "isolation:isolate");
    this.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.element.setAttribute("aria-hidden", "true");
    // The inner one cuts off what lies beyond the canvas.
    const canvas = this.element.appendChild(document.createElementNS(SVG, "svg"));
    canvas.setAttribute("width", String(width));
    canvas.setAttribute("height", String(height));
    canvas.append(this.#root.element);
  }

  /** @param {number} frame */
  show(frame) {
    if (frame !== this.#frame) this.#root.show((this.#frame = frame));
  }
}

/** @type {(step: Step) => number} */
export const stopFrame = (step) => step.firstFrame + step.frames;
