// The start of every shader that computes each pixel of its target from one texture.

@group(0) @binding(0) var source: texture_2d<f32>;

// One triangle that is large enough to cover the target.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2(corner == 1u, corner == 2u)), 0.0, 1.0);
}

// vello writes straight alpha.
fn premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}
