// A separable Gaussian blur: `across` on what vello drew, then `down` on that. The result is premultiplied.

struct Blur {
    // Premultiplied. If its alpha is not negative, it replaces the colours and keeps the blurred alpha.
    tint: vec4f,
    // The part of what vello drew that is to be blurred.
    corner: vec2f,
    size: vec2f,
    // An odd number, centred on the pixel.
    weights: array<f32>,
}

@group(0) @binding(1) var<storage> blur: Blur;

@fragment
fn across(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var tap = 0u; tap < arrayLength(&blur.weights); tap++) {
        sum += premultiply(texel(at.xy, vec2i(1, 0), tap, blur.corner)) * blur.weights[tap];
    }
    return sum;
}

@fragment
fn down(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var tap = 0u; tap < arrayLength(&blur.weights); tap++) {
        sum += texel(at.xy, vec2i(0, 1), tap, vec2f()) * blur.weights[tap];
    }
    return select(blur.tint * sum.a, sum, blur.tint.a < 0.0);
}

// What lies under one of the kernel's taps. Everything beyond the part's edges is transparent.
fn texel(centre: vec2f, direction: vec2i, tap: u32, corner: vec2f) -> vec4f {
    let at = vec2i(centre) + direction * (i32(tap) - i32(arrayLength(&blur.weights) / 2u));
    if any(at < vec2i()) || any(at >= vec2i(blur.size)) {
        return vec4f();
    }
    return textureLoad(source, vec2i(corner) + at, 0);
}
