// Converts a frame to planar 4:2:0 video: Y, then Cb and Cr, then alpha, in BT.709 with limited range.
//
// The target is only storage. Its texels, read in order, are the planes' bytes, and a row of it is as many texels as a
// row of the video is pixels. An odd width or height is made even by repeating the last pixels.

const LUMA = vec3f(0.2126, 0.7152, 0.0722);

fn color_at(at: vec2u, keeps_alpha: bool) -> vec4f {
    let color = textureLoad(source, min(at, textureDimensions(source) - 1u), 0);
    return select(premultiply(color), color, keeps_alpha);
}

// The byte at an offset into the planes, from 0 to 255.
fn byte_at(offset: u32, size: vec2u, keeps_alpha: bool) -> f32 {
    let area = size.x * size.y;
    let quarter = area / 4u;
    if offset < area {
        return 16.0 + 219.0 * dot(LUMA, color_at(vec2(offset % size.x, offset / size.x), keeps_alpha).rgb);
    }
    if offset >= area + 2u * quarter {
        let index = offset - area - 2u * quarter;
        return 255.0 * color_at(vec2(index % size.x, index / size.x), keeps_alpha).a;
    }
    let index = (offset - area) % quarter;
    let corner = 2u * vec2(index % (size.x / 2u), index / (size.x / 2u));
    var mean = vec3f(0.0);
    for (var pixel = 0u; pixel < 4u; pixel++) {
        mean += color_at(corner + vec2(pixel % 2u, pixel / 2u), keeps_alpha).rgb / 4.0;
    }
    let difference = (mean - dot(LUMA, mean)) / (2.0 - 2.0 * LUMA);
    return 128.0 + 224.0 * select(difference.r, difference.b, offset < area + quarter);
}

fn texel(at: vec2u, keeps_alpha: bool) -> vec4f {
    let size = (textureDimensions(source) + 1u) / 2u * 2u;
    var bytes: vec4f;
    for (var byte = 0u; byte < 4u; byte++) {
        bytes[byte] = byte_at((at.y * size.x + at.x) * 4u + byte, size, keeps_alpha);
    }
    return round(bytes) / 255.0;
}

@fragment
fn over_black(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return texel(vec2u(at.xy), false);
}

@fragment
fn with_alpha(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return texel(vec2u(at.xy), true);
}
