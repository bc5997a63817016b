// What an exported page says about its story. Stops are counted from 0, and slides from 1.

interface Deck {
  width: number;
  height: number;
  loops: boolean;
  /** One for each stop. */
  steps: Step[];
  /** Those of the slides. */
  names: (string | null)[];
  /** The stops that are printed. */
  pages: number[];
}

/** The stretch of the story that leads up to a stop. */
interface Step {
  firstFrame: number;
  /** How many frames come before that of the stop. */
  frames: number;
  seconds: number;
  /** The frames that repeat while the stop is held, from its own on. */
  idle: { frames: number; seconds: number; yoyo: boolean } | null;
  /** 0 before the first slide. In a story without slides, each stop counts as one. */
  slide: number;
  /** The index of the element that has its text. */
  section: number;
  /** Null unless the notes were exported. */
  notes: string | null;
}

/** When a clip or a sound plays. Its times are in seconds. */
interface Timing {
  /** In story time. */
  start: number;
  seconds: number;
  loops: boolean;
  /** Whether it stands still at a stop. */
  isStoryTime: boolean;
  isVoice?: boolean;
}

/** One playing of a video file in the page. */
interface ClipData extends Timing {
  /** The recording's value for its first frame. */
  poster: number;
  type: string;
  volume: number;
}

/** One playing of a sound file in the page. */
interface SoundData extends Timing {
  /** Frames, each followed by the volume from there on. That is negative while the sound is not there. */
  volumes: number[];
}

type SoundState = "on" | "muted" | "blocked";

/** The story time, the time held at the present stop, and the state of the transport. */
type MediaTime = { story: number; held: number; state: string };

// The recording, which `render/vector/svg/recording.rs` describes.

type Curve = number | number[];
type Motion = { f: number; k: number[]; c?: number };
type MotionForm = { pattern: string; units: number[] };
type AttributeValue = string | Motion | { picture: number } | { glyphs: number[] };

interface RecordingData {
  values: unknown[];
  tracks: [form: number, children: Curve, ...attributes: Curve[]][];
}
