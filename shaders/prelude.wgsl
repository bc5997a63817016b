// Added to the file of every `shader` sprite, which defines `fn paint(uv: vec2f) -> vec4f`.

// Seconds since the story began, with the time spent holding at stops.
var<private> time: f32;
// The width and height of the box, in the pixels of the story.
var<private> size: vec2f;
// How much `uv` changes from one pixel of the output to the next.
var<private> pixel: vec2f;

struct SegueFrame {
    // `uv` at the top left corner of the target.
    corner: vec2f,
    pixel: vec2f,
    size: vec2f,
    time: f32,
    // How often all the loops of one pixel may go round.
    max_rounds: f32,
}

@group(1) @binding(0) var<uniform> segue_frame: SegueFrame;
// Raised by the first pixel that loops for too long, so that the others need not find that out for themselves.
@group(1) @binding(1) var<storage, read_write> segue_is_endless: atomic<u32>;
var<private> segue_rounds: f32;

// The renderer makes each loop ask this before every round.
fn segue_must_stop() -> bool {
    segue_rounds += 1.0;
    return segue_rounds > segue_frame.max_rounds;
}

// One triangle that is large enough to cover the target.
@vertex
fn segue_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn segue_fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    time = segue_frame.time;
    size = segue_frame.size;
    pixel = segue_frame.pixel;
    segue_rounds = select(0.0, segue_frame.max_rounds, atomicLoad(&segue_is_endless) != 0u);
    // A pixel that the edge of the box cuts may have its centre outside.
    let color = saturate(paint(saturate(segue_frame.corner + at.xy * pixel)));
    if segue_rounds > segue_frame.max_rounds {
        atomicStore(&segue_is_endless, 1u);
        return vec4f();
    }
    return vec4f(color.rgb * color.a, color.a);
}
