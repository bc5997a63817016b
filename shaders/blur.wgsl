// A separable Gaussian blur: `across` on what vello drew, then `down` on that. The result is premultiplied.

struct Blur {
    // Premultiplied. If its alpha is not negative, it replaces the colours and keeps the blurred alpha.
    tint: vec4f,
    // An odd number, centred on the pixel.
    weights: array<f32>,
}

@group(0) @binding(1) var<storage> blur: Blur;

@fragment
fn across(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var tap = 0u; tap < arrayLength(&blur.weights); tap++) {
        sum += premultiply(texel(at.xy, vec2i(1, 0), tap)) * blur.weights[tap];
    }
    return sum;
}

@fragment
fn down(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var tap = 0u; tap < arrayLength(&blur.weights); tap++) {
        sum += texel(at.xy, vec2i(0, 1), tap) * blur.weights[tap];
    }
    return select(blur.tint * sum.a, sum, blur.tint.a < 0.0);
}

// What lies under one of the kernel's taps. Everything beyond the source's edges is transparent.
fn texel(centre: vec2f, direction: vec2i, tap: u32) -> vec4f {
    let at = vec2i(centre) + direction * (i32(tap) - i32(arrayLength(&blur.weights) / 2u));
    if any(at < vec2i()) || any(at >= vec2i(textureDimensions(source))) {
        return vec4f();
    }
    return textureLoad(source, at, 0);
}
