//! What `ffprobe` says of a file: its streams, and the time of every packet. Nothing is decoded for that.

use std::io::{self, BufReader, ErrorKind};
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use super::packets::PacketsByStream;
use super::program::{HOW_TO_INSTALL, InputFile, cause};
use crate::display::MAX_SIDE;
use crate::motion::Ticks;
use crate::source::{Code, Diagnostic, Span};

const ENTRIES: &str = "packet=stream_index,pts,dts,duration,flags\
    :stream=index,codec_type,codec_name,width,height,pix_fmt,sample_aspect_ratio,color_range,color_space,color_transfer,\
    color_primaries,time_base,start_pts,channels\
    :stream_side_data=rotation:stream_tags=alpha_mode:stream_disposition=attached_pic\
    :format=format_name:program_version=version,configuration";
/// What the readers of MP4 and of Matroska say of a file that stops short. They report success all the same.
const CUT_SHORT: [&str; 3] = ["partial file", "ended prematurely", "moov atom not found"];

pub(super) struct MediaProbe {
    pub input: InputFile,
    found: Findings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Findings {
    program_version: ProgramVersion,
    packets: PacketsByStream,
    streams: Vec<Stream>,
    format: FileFormat,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProgramVersion {
    version: String,
    configuration: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileFormat {
    format_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Stream {
    pub index: usize,
    codec_type: String,
    pub codec_name: String,
    pub width: u32,
    pub height: u32,
    pub pix_fmt: String,
    sample_aspect_ratio: String,
    pub color_range: String,
    pub color_space: String,
    pub color_transfer: String,
    pub color_primaries: String,
    time_base: String,
    start_pts: Option<i64>,
    pub channels: u32,
    disposition: Disposition,
    tags: StreamTags,
    side_data_list: Vec<SideData>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Disposition {
    attached_pic: u8,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StreamTags {
    #[serde(alias = "ALPHA_MODE")]
    alpha_mode: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SideData {
    rotation: f64,
}

/// Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub(super) enum ProbeFault {
    #[error("needs `ffmpeg` and its `ffprobe`, which are not on the PATH")]
    NoFfmpeg,
    #[error("needs ffmpeg's `ffprobe`, which could not be started: {0}")]
    NotStarted(io::Error),
    #[error("is not a clip or a sound in a format that Segue reads")]
    Format,
    #[error("is cut short")]
    CutShort,
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("holds no frames and no sound")]
    Empty,
    #[error("is longer than 24 hours")]
    TooLong,
    #[error("is more than {MAX_SIDE} pixels a side, or more pixels than 8192x8192")]
    TooLarge,
}

impl MediaProbe {
    pub fn of(path: &Path, subject: &str) -> Result<Self, ProbeFault> {
        let input = InputFile::new(path, subject);
        let options = format!("-show_entries {ENTRIES} -of json=compact=1");
        let mut ffprobe = input.run("ffprobe", &options, "").map_err(|error| match error.kind() {
            ErrorKind::NotFound => ProbeFault::NoFfmpeg,
            _ => ProbeFault::NotStarted(error),
        })?;
        let found = serde_json::from_reader(BufReader::new(&mut ffprobe.output));
        _ = io::copy(&mut ffprobe.output, &mut io::sink());
        let (has_succeeded, complaints) = ffprobe.finish();
        let is_foreign = complaints.contains("whitelist") || cause(&complaints).contains("Invalid data found");
        match found {
            _ if CUT_SHORT.iter().any(|words| complaints.contains(words)) => Err(ProbeFault::CutShort),
            Ok(found) if has_succeeded => Ok(Self { input, found }),
            Err(error) if has_succeeded => Err(ProbeFault::Damaged(error.to_string())),
            _ if is_foreign => Err(ProbeFault::Format),
            _ => Err(ProbeFault::Damaged(cause(&complaints).to_owned())),
        }
    }

    /// The first stream of a type that is not an album's cover.
    pub fn stream(&self, codec_type: &str) -> Option<&Stream> {
        self.found.streams.iter().find(|stream| stream.codec_type == codec_type && stream.disposition.attached_pic == 0)
    }

    /// When each frame of a stream begins, in order, in the stream's units of time.
    pub fn timestamps(&self, stream: &Stream) -> Vec<i64> {
        let Some(packets) = self.found.packets.0.get(&stream.index) else { return Vec::new() };
        let mut timestamps = packets.timestamps.clone();
        // What is stored after the first key frame but shown before it needs frames that the file lacks.
        if let Some(&first) = timestamps.first().filter(|_| !packets.has_edits) {
            timestamps.retain(|timestamp| *timestamp >= first);
        }
        timestamps.sort_unstable();
        timestamps
    }

    /// From a stream's start to the end of its last packet.
    pub fn span(&self, stream: &Stream) -> Option<Range<Ticks>> {
        let packets = self.found.packets.0.get(&stream.index)?;
        let start = stream.start_pts.or(packets.timestamps.first().copied())?;
        Some(stream.time(start)..stream.time(packets.end?))
    }

    /// Whether the format has an index of its key frames, and the times at which frames are shown.
    pub fn is_seekable(&self) -> bool {
        ["mov", "matroska"].iter().any(|name| self.found.format.format_name.starts_with(name))
    }

    /// Whether ffmpeg was built with a library.
    pub fn has_library(&self, name: &str) -> bool {
        self.found.program_version.configuration.contains(&format!("--enable-{name}"))
    }

    /// The option that has ffmpeg neither drop nor repeat a frame. It was renamed in version 5.1.
    pub fn passthrough(&self) -> &'static str {
        let version = self.found.program_version.version.trim_start_matches('n');
        if ["3.", "4.", "5.0"].iter().any(|old| version.starts_with(old)) {
            "-vsync 0"
        } else {
            "-fps_mode passthrough"
        }
    }
}

/// The value of `1/600` or `4:3`, if it is more than zero.
fn ratio(text: &str) -> Option<f64> {
    let (over, under) = text.split_once(['/', ':'])?;
    Some(over.parse::<f64>().ok()? / under.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal() && *ratio > 0.0)
}

impl Stream {
    pub fn time(&self, timestamp: i64) -> Ticks {
        Ticks::from_seconds(timestamp as f64 * ratio(&self.time_base).unwrap_or(0.0))
    }

    /// How much wider than high its pixels are.
    pub fn pixel_aspect(&self) -> f64 {
        ratio(&self.sample_aspect_ratio).unwrap_or(1.0)
    }

    /// Whether it is shown a quarter turn from how it is stored.
    pub fn is_turned(&self) -> bool {
        self.side_data_list.iter().any(|data| (data.rotation.rem_euclid(180.0) - 90.0).abs() < 1.0)
    }

    /// Whether it is WebM with transparency, which is stored beside the picture.
    pub fn has_side_alpha(&self) -> bool {
        self.tags.alpha_mode == "1"
    }
}

impl ProbeFault {
    pub fn at(&self, span: Span, subject: &str) -> Diagnostic {
        let (code, hint) = match self {
            Self::NoFfmpeg | Self::NotStarted(_) => (Code::MissingFile, HOW_TO_INSTALL),
            Self::Format => (
                Code::BadValue,
                "use MP4, MOV, WebM or MKV, or for sound WAV, MP3, M4A, Ogg or FLAC; a playlist is never read",
            ),
            Self::CutShort | Self::Damaged(_) | Self::Empty => (Code::BadValue, "copy or export it again"),
            Self::TooLong => (Code::Limit, "cut it down"),
            Self::TooLarge => (Code::Limit, "scale it down"),
        };
        Diagnostic::error(code, span, format!("{subject} {self}")).hint(hint)
    }
}
