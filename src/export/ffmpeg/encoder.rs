//! Which of ffmpeg's encoders makes a video. Builds differ in which they have, mostly because of patents.

use std::io;
use std::process::{Command, Stdio};

use super::Video;

pub struct VideoEncoder {
    pub name: &'static str,
    /// `RATE` stands for a bit rate, which those with no constant quality need.
    options: &'static str,
    keeps_alpha: bool,
    /// What the user should know about a file in this codec.
    pub caveat: Option<&'static str>,
}

/// Enough for sharp text in motion. Encoders spend far less on a still slide.
const BITS_PER_PIXEL: f64 = 0.2;
const NOT_H264: Option<&str> =
    Some("ffmpeg has no H.264 encoder, so this video is AV1 or VP9, which older players cannot show");
const SVT_AV1: VideoEncoder = VideoEncoder::new("libsvtav1", "-preset 10 -crf 24");
const AOM_AV1: VideoEncoder = VideoEncoder::new("libaom-av1", "-usage realtime -cpu-used 8 -crf 24 -b:v 0 -row-mt 1");
/// On flat artwork the `good` deadline takes eight times as long for the same size and quality.
const VP9: VideoEncoder = VideoEncoder::new("libvpx-vp9", "-crf 24 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1");

const MP4: &[VideoEncoder] = &[
    // A constant quantiser keeps still text as sharp as it first was, and needs no look-ahead, which would take x264 as
    // long again as all the rest. The other options turn off what else looks ahead.
    VideoEncoder::new("libx264", "-preset veryfast -qp 21 -b_strategy 0 -sc_threshold 0 -weightp 0"),
    VideoEncoder::new("libopenh264", "-b:v RATE -qmin 18 -qmax 22 -g 250"),
    VideoEncoder::new("h264_videotoolbox", "-b:v RATE -allow_sw 1"),
    VideoEncoder::new("h264_mf", "-b:v RATE"),
    VideoEncoder::new("h264_nvenc", "-b:v RATE"),
    VideoEncoder { caveat: NOT_H264, ..SVT_AV1 },
    VideoEncoder { caveat: NOT_H264, ..AOM_AV1 },
    VideoEncoder { caveat: NOT_H264, ..VP9 },
    VideoEncoder {
        caveat: Some("ffmpeg has no H.264 encoder, so this video is MPEG-4 Part 2, which browsers cannot show"),
        ..VideoEncoder::new("mpeg4", "-q:v 2 -g 250")
    },
];
const WEBM: &[VideoEncoder] = &[
    VP9.with_alpha(),
    VideoEncoder::new("libvpx", "-crf 8 -b:v RATE -deadline realtime -cpu-used 6 -auto-alt-ref 0").with_alpha(),
    SVT_AV1,
    AOM_AV1,
    VideoEncoder::new("librav1e", "-speed 10 -qp 60"),
];
const MOV: &[VideoEncoder] =
    &[VideoEncoder::new("prores", "").with_alpha(), VideoEncoder::new("prores_ks", "").with_alpha()];

fn listing() -> io::Result<String> {
    let listing = Command::new("ffmpeg").args(["-v", "quiet", "-encoders"]).stdin(Stdio::null()).output()?.stdout;
    Ok(String::from_utf8_lossy(&listing).into_owned())
}

fn lists(listing: &str, encoder: &str) -> bool {
    listing.lines().any(|line| line.split_whitespace().nth(1) == Some(encoder))
}

/// The options that encode a video's sound. Every build has these encoders but libopus.
pub fn audio_encoder(video: Video) -> io::Result<&'static str> {
    Ok(match video {
        Video::Mp4 => "-c:a aac -b:a 192k",
        Video::WebM if lists(&listing()?, "libopus") => "-c:a libopus -b:a 128k",
        Video::WebM => "-c:a opus -strict experimental -b:a 160k",
        Video::Mov => "-c:a pcm_s16le",
    })
}

impl VideoEncoder {
    const fn new(name: &'static str, options: &'static str) -> Self {
        Self { name, options, keeps_alpha: false, caveat: None }
    }

    const fn with_alpha(self) -> Self {
        Self { keeps_alpha: true, ..self }
    }

    /// Those that can make such a video, the best first.
    pub fn suiting(video: Video, has_alpha: bool) -> impl Iterator<Item = &'static Self> {
        let all = match video {
            Video::Mp4 => MP4,
            Video::WebM => WEBM,
            Video::Mov => MOV,
        };
        all.iter().filter(move |encoder| encoder.keeps_alpha || !has_alpha)
    }

    /// The best that this ffmpeg has. It also lists encoders whose hardware or library is missing, so all but the
    /// usual one must pass `works`.
    pub fn choose(video: Video, has_alpha: bool, works: impl Fn(&Self) -> bool) -> io::Result<Option<&'static Self>> {
        let listing = listing()?;
        let is_listed = |name| lists(&listing, name);
        let mut encoders = Self::suiting(video, has_alpha);
        // An ffmpeg that lists nothing is broken, and will say how when it is run.
        let usual = encoders.next().filter(|usual| listing.is_empty() || is_listed(usual.name));
        Ok(usual.or_else(|| encoders.find(|other| is_listed(other.name) && works(other))))
    }

    /// The options that select it, for a video of this many pixels a second.
    pub fn arguments(&self, pixel_rate: f64) -> String {
        let rate = (BITS_PER_PIXEL * pixel_rate).clamp(1e6, 2e8).round();
        format!("-c:v {} {}", self.name, self.options.replace("RATE", &rate.to_string()))
    }
}
