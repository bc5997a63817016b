//! Opens the system's default sound device, for stereo at [`SAMPLE_RATE`](crate::assets::media::SAMPLE_RATE).
//!
//! cpal needs ALSA's headers to build on Linux, and maudio does not build for Windows with the GNU toolchain.

use crate::assets::media::Sample;

/// Has `fill` called for each block, until the result is dropped. `None` if there is no device.
#[cfg(not(windows))]
pub fn start_device(mut fill: impl FnMut(&mut [Sample]) + Send + 'static) -> Option<impl Sized> {
    use maudio::audio::sample_rate::SampleRate;
    use maudio::backend::Backend;
    use maudio::context::ContextBuilder;
    use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

    // Those that the system has are tried in this order. Left to itself, miniaudio would fall back on a silent one.
    let backends = [Backend::CoreAudio, Backend::PulseAudio, Backend::Alsa, Backend::Sndio, Backend::Oss];
    let context = ContextBuilder::new().preferred_backends(backends).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .period_size_frames(crate::mixer::BLOCK as u32)
        .with_callback(move |_, out: &mut [f32]| fill(out.as_chunks_mut().0))
        .ok()?;
    device.device_start().ok()?;
    Some(device)
}

/// The same on Windows, which converts the samples to the device's own format.
#[cfg(windows)]
pub fn start_device(mut fill: impl FnMut(&mut [Sample]) + Send + 'static) -> Option<impl Sized> {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

    let sample_rate = crate::assets::media::SAMPLE_RATE;
    let config = cpal::StreamConfig { channels: 2, sample_rate, buffer_size: cpal::BufferSize::Default };
    let write = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| {
        out.fill(0.0);
        fill(out.as_chunks_mut().0);
    };
    let stream = cpal::default_host().default_output_device()?.build_output_stream(config, write, drop, None).ok()?;
    stream.play().ok()?;
    Some(stream)
}
