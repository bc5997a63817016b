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
}

@group(1) @binding(0) var<uniform> segue_frame: SegueFrame;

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
    // A pixel that the edge of the box cuts may have its centre outside.
    let color = saturate(paint(saturate(segue_frame.corner + at.xy * pixel)));
    return vec4f(color.rgb * color.a, color.a);
}
