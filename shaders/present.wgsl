// Copies a frame to a window, over black. vello cannot draw there itself: few surfaces can be storage textures.

@fragment
fn present(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(premultiply(textureLoad(source, vec2i(at.xy), 0)).rgb, 1.0);
}
