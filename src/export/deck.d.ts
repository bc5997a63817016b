// What the exported page defines before `deck.js`.

declare const fps: number;
declare const loops: boolean;
/** The frame at each stop. */
declare const stops: number[];
