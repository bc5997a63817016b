//! A clip's frames from ffmpeg: upright, in sRGB, and exactly those that were asked for.
//!
//! To start at a frame, ffmpeg seeks to the key frame before it, and a filter drops all that have an earlier timestamp.
//! Most clips come through the pipe as the planes that they were decoded to, which have 3/8 of the bytes of RGBA.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use kurbo::Size;
use peniko::ImageData;
use yuv::{YuvPlanarImage, YuvRange, YuvStandardMatrix};

use super::VideoTrack;
use super::probe::{MediaProbe, ProbeFault, Stream};
use super::program::InputFile;
use crate::display::{Footage, MAX_SIDE, premultiplied};
use crate::motion::Ticks;
use crate::render::premultiply_all;
use crate::resources::{Decoded, Sequence};

const MAX_AREA: u64 = 8192 * 8192;
/// A clip with more pixels than this has coarser levels. A change of level takes a seek, so smaller ones have none.
const ONE_LEVEL_AREA: u64 = 1920 * 1200;
/// About as many frames as come through the pipe in the time of a seek.
const REACH: usize = 60;
/// From any high dynamic range to standard video, with diffuse white at the 203 nits of BT.2408.
const TONE_MAP: &str = "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,\
    zscale=t=bt709:m=bt709:r=tv,format=yuv420p";

struct VideoDecoder {
    input: InputFile,
    timestamps: Vec<i64>,
    /// The length in seconds of a unit of the timestamps, if ffmpeg can seek by them.
    seek_unit: Option<f64>,
    /// The options for the input, and those for the output that come before the filters.
    options: [String; 2],
    colors: ColorPlan,
}

/// How a stream's colours get to sRGB.
struct ColorPlan {
    /// What ffmpeg does first, if the primaries or the dynamic range are not those of sRGB.
    conversion: Option<&'static str>,
    /// Of the frames after that.
    matrix: YuvStandardMatrix,
    is_full_range: bool,
    /// Whether 8-bit 4:2:0 holds all that shows of them.
    is_planar: bool,
    caveat: Option<&'static str>,
}

/// The first video stream, and when it begins and ends in the file's own time.
pub(super) fn track(id: u64, probe: &MediaProbe) -> Result<Option<(VideoTrack, Range<Ticks>)>, ProbeFault> {
    let Some(stream) = probe.stream("video").filter(|stream| stream.width.min(stream.height) > 0) else {
        return Ok(None);
    };
    let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    let mut size = [stream.width, stream.height];
    if stream.width.max(stream.height) > MAX_SIDE || area(size) > MAX_AREA {
        return Err(ProbeFault::TooLarge);
    }
    let mut shown = Size::new(f64::from(stream.width) * stream.pixel_aspect(), stream.height.into());
    if stream.is_turned() {
        size.reverse();
        shown = Size::new(shown.height, shown.width);
    }
    let timestamps = probe.timestamps(stream);
    let (Some(first), Some(span)) = (timestamps.first(), probe.span(stream)) else { return Ok(None) };
    let start = stream.time(*first);
    let starts: Vec<Ticks> = timestamps.iter().map(|timestamp| stream.time(*timestamp) - start).collect();
    // Not every file says how long its last frame is.
    let end = match starts[..] {
        [.., before, last] if span.end <= start + last => start + last + (last - before),
        [_] if span.end <= start => start + Ticks(Ticks::PER_SECOND / 30),
        _ => span.end,
    };
    let decoder = Arc::new(VideoDecoder::new(probe, stream, timestamps));
    let halved = |size: &[u32; 2]| (area(*size) > ONE_LEVEL_AREA).then(|| size.map(|side| side.div_ceil(2)));
    let level = |size: [u32; 2]| {
        let decoder = decoder.clone();
        Sequence::new(starts.len(), 4 * area(size) as usize, REACH, move |first| decoder.frames_from(first, size))
    };
    let footage =
        Arc::new(Footage { id, size, levels: std::iter::successors(Some(size), halved).map(level).collect() });
    Ok(Some((VideoTrack { footage, size: shown, starts, caveat: decoder.colors.caveat }, start..end)))
}

impl ColorPlan {
    fn new(probe: &MediaProbe, stream: &Stream) -> Self {
        let matrix = match &*stream.color_space {
            "bt709" => YuvStandardMatrix::Bt709,
            "bt470bg" | "smpte170m" => YuvStandardMatrix::Bt601,
            "bt2020nc" | "bt2020c" => YuvStandardMatrix::Bt2020,
            // Players guess by the size.
            _ if stream.width >= 1280 || stream.height > 576 => YuvStandardMatrix::Bt709,
            _ => YuvStandardMatrix::Bt601,
        };
        let plain = Self {
            conversion: None,
            matrix,
            is_full_range: stream.color_range == "pc" || stream.pix_fmt.starts_with("yuvj"),
            is_planar: ["yuv420p", "yuvj420p"].iter().any(|name| stream.pix_fmt.starts_with(name))
                && !stream.has_side_alpha(),
            caveat: None,
        };
        let is_hdr = matches!(&*stream.color_transfer, "smpte2084" | "arib-std-b67");
        let is_wide = matches!(&*stream.color_primaries, "bt2020" | "smpte432");
        let is_tagged = [&stream.color_space, &stream.color_transfer, &stream.color_primaries]
            .iter()
            .all(|tag| !matches!(tag.as_str(), "" | "unknown" | "reserved"));
        let converted = |conversion| Self {
            conversion: Some(conversion),
            matrix: YuvStandardMatrix::Bt709,
            is_full_range: false,
            is_planar: plain.is_planar || is_hdr,
            caveat: None,
        };
        match () {
            () if !is_tagged || !is_hdr && !is_wide => plain,
            () if !probe.has_library("libzimg") => {
                Self { caveat: Some("will look pale: this ffmpeg has no `zscale` to convert its colours"), ..plain }
            }
            () if is_hdr => converted(TONE_MAP),
            () => converted("zscale=p=bt709:m=bt709:r=tv"),
        }
    }

    fn filters(&self, [width, height]: [u32; 2]) -> String {
        let range = if self.is_full_range { "pc" } else { "tv" };
        let matrix = match self.matrix {
            YuvStandardMatrix::Bt709 => "bt709",
            YuvStandardMatrix::Bt2020 => "bt2020",
            _ => "bt601",
        };
        let scale = format!("scale={width}:{height}:in_range={range}:in_color_matrix={matrix}");
        let last = match (self.is_planar, self.is_full_range) {
            (true, true) => format!("{scale}:out_range=pc:out_color_matrix={matrix}:flags=area,format=yuvj420p"),
            (true, false) => format!("{scale}:out_range=tv:out_color_matrix={matrix}:flags=area,format=yuv420p"),
            (false, _) => format!("{scale}:flags=area+accurate_rnd+full_chroma_int,format=rgba"),
        };
        self.conversion.map_or_else(String::new, |conversion| format!("{conversion},")) + &last
    }

    /// How many bytes ffmpeg writes for a frame.
    fn frame_bytes(&self, [width, height]: [u32; 2]) -> usize {
        let (width, height) = (width as usize, height as usize);
        if self.is_planar { width * height + 2 * width.div_ceil(2) * height.div_ceil(2) } else { 4 * width * height }
    }

    fn pixels(&self, frame: &[u8], [width, height]: [u32; 2]) -> Result<ImageData, String> {
        if !self.is_planar {
            let mut pixels = frame.to_vec();
            premultiply_all(&mut pixels);
            return Ok(premultiplied(pixels, width, height));
        }
        let (y_plane, chroma) = frame.split_at(width as usize * height as usize);
        let (u_plane, v_plane) = chroma.split_at(chroma.len() / 2);
        let half = width.div_ceil(2);
        let planes = YuvPlanarImage {
            y_plane,
            y_stride: width,
            u_plane,
            u_stride: half,
            v_plane,
            v_stride: half,
            width,
            height,
        };
        let range = if self.is_full_range { YuvRange::Full } else { YuvRange::Limited };
        let mut pixels = vec![0; 4 * y_plane.len()];
        yuv::yuv420_to_rgba(&planes, &mut pixels, 4 * width, range, self.matrix).map_err(|error| error.to_string())?;
        Ok(premultiplied(pixels, width, height))
    }
}

impl VideoDecoder {
    fn new(probe: &MediaProbe, stream: &Stream, timestamps: Vec<i64>) -> Self {
        // ffmpeg's own decoders for WebM leave transparency out.
        let decoder = match &*stream.codec_name {
            _ if !stream.has_side_alpha() || !probe.has_library("libvpx") => "",
            "vp8" => "-c:v libvpx",
            "vp9" => "-c:v libvpx-vp9",
            _ => "",
        };
        Self {
            input: probe.input.clone(),
            timestamps,
            seek_unit: probe.is_seekable().then(|| stream.time(1 << 20).seconds() / f64::from(1 << 20)),
            // Without -xerror, a damaged frame would be patched up or left out, and all after it counted wrongly.
            options: [format!("-xerror {decoder}"), format!("-map 0:{} {}", stream.index, probe.passthrough())],
            colors: ColorPlan::new(probe, stream),
        }
    }

    fn frames_from(self: &Arc<Self>, first: usize, size: [u32; 2]) -> Result<Decoded<ImageData>, String> {
        let timestamp = self.timestamps[first];
        let (seek, trim, twins) = match self.seek_unit.filter(|_| first > 0) {
            Some(unit) => {
                let twins = first - self.timestamps.partition_point(|earlier| *earlier < timestamp);
                (Some(timestamp as f64 * unit), format!("start_pts={timestamp}"), twins)
            }
            None => (None, format!("start_frame={first}"), 0),
        };
        let [before, after] = &self.options;
        let after = format!("{after} -vf trim={trim},setpts=N/TB,{} -f rawvideo", self.colors.filters(size));
        let mut ffmpeg = self.input.decode(seek, before, &after)?;
        let (decoder, mut bytes) = (self.clone(), vec![0; self.colors.frame_bytes(size)]);
        let mut latest: Option<ImageData> = None;
        let next = move || {
            if ffmpeg.output.read_exact(&mut bytes).is_ok() {
                return Ok(latest.insert(decoder.colors.pixels(&bytes, size)?).clone());
            }
            // A few codecs have packets that show nothing, so there may be fewer frames than packets.
            let (has_succeeded, complaints) = ffmpeg.finish();
            latest.clone().filter(|_| has_succeeded).ok_or_else(|| decoder.input.damaged(&complaints))
        };
        Ok(Box::new(std::iter::repeat_with(next).skip(twins)))
    }
}
