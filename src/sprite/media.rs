//! `video` and `sound`, and what they share with an animated `image`.

use std::path::Path;
use std::sync::Arc;

use kurbo::{Affine, Size};

use super::common::{KEEP, RADIUS};
use super::file::{Asset, File};
use super::image::{IMAGE, PHOTO, PHOTO_FIT};
use super::{Body, Edited, Kind, Picture, Primary, Sheet, Sizing, proportional};
use crate::assets::media::{Excerpt, Media};
use crate::display::{FootageFrame, Item, Procedural, Recipe};
use crate::motion::Ticks;
use crate::source::{Code, Diagnostic, Node, Result, Sources, Span, number_text};
use crate::value::{Change, Context, FromValue, Prop, Property, Props, Target, Type, Unit, Value, read};

const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=20.0;

static CLIP: Property<Option<Arc<File<Media>>>> =
    Property::data("video", Type::Linked(read_clip), Change::Morph, "An MP4, MOV, WebM or MKV file.")
        .naming_a_file()
        .never_inherited();
pub static SOUND_FILE: Property<Option<Arc<File<Media>>>> = Property::data(
    "sound",
    Type::Linked(read_sound),
    Change::Switch,
    "A WAV, MP3, M4A, Ogg or FLAC file, or a clip that has sound.",
)
.naming_a_file()
.never_inherited();
static FROM: Property<f64> = Property::new(
    "from",
    Type::Plain(read_time),
    Value::Number(0.0),
    Change::Switch,
    "The time in the file at which it starts: `1.5s`, or `2:30`.",
)
.never_inherited();
static TO: Property<Option<f64>> = Property::new(
    "to",
    Type::Plain(read_time),
    Value::None,
    Change::Switch,
    "The time in the file at which it ends. Until set, the file's end.",
)
.never_inherited();
static SPEED: Property<f64> = Property::new(
    "speed",
    Type::Plain(read_speed),
    Value::Number(1.0),
    Change::Switch,
    "How fast it plays, from 0.05 to 20. Its sound keeps its pitch.",
);
static LOOP: Property<bool> = Property::switch("loop", false, "Whether it starts again when it ends.");
pub static VOLUME: Property<f64> =
    Property::number("volume", Unit::Fraction, 1.0, "What its sound is multiplied by. 0 is silent.");

// The compiler and the scene give these, and a story cannot name them.
pub static RUN: Property<Option<f64>> =
    Property::optional("run", Unit::Plain, "Which of the timeline's runs of media it is playing.");
pub static AGE: Property<Option<f64>> = Property::optional("age", Unit::Plain, "For how many seconds it has played.");

pub static VIDEO: Kind = Kind {
    names: &["video"],
    doc: "A clip, with its sound. It plays from its creation on, also while the story holds. It needs `ffmpeg`.",
    primary: Primary::Prop(&CLIP.prop),
    own: &[&CLIP.prop, &PHOTO_FIT.prop, &RADIUS.prop, &FROM.prop, &TO.prop, &SPEED.prop, &LOOP.prop, &VOLUME.prop],
    body: Body::Picture(Picture { sizing: Sizing::Scale, ..Picture::new(clip_size, paint_clip) }),
};

pub static SOUND: Kind = Kind {
    names: &["sound"],
    doc: "A sound. It draws nothing, and plays from its creation on, also while the story holds. It needs `ffmpeg`.",
    primary: Primary::Prop(&SOUND_FILE.prop),
    own: &[&SOUND_FILE.prop, &FROM.prop, &TO.prop, &SPEED.prop, &LOOP.prop, &VOLUME.prop, &KEEP.prop],
    body: Body::Nothing,
};

impl Kind {
    /// Whether sprites of this type can play a file at all.
    pub fn may_play(&self) -> bool {
        [&VIDEO, &SOUND, &IMAGE].contains(&self)
    }

    /// Whether a web page or a PPTX can hold what it plays as a video file.
    pub fn is_embedded(&self) -> bool {
        *self == VIDEO
    }

    /// What a sprite plays.
    pub fn excerpt(&self, props: &dyn Props) -> Option<Excerpt> {
        if *self == IMAGE {
            return props.get(&PHOTO)?.content.animation.clone();
        }
        let media = props.get(if *self == VIDEO { &CLIP } else { &SOUND_FILE })?.content.clone();
        let to = props.get(&TO).map_or(media.duration, Ticks::from_seconds).clamp(Ticks(1), media.duration);
        let from = Ticks::from_seconds(props.get(&FROM)).min(to - Ticks(1));
        Some(Excerpt { media, from, to, speed: props.get(&SPEED), rounds: (!props.get(&LOOP)).then_some(1) })
    }

    /// Refuses a `from` and a `to` that leave nothing to play.
    pub(super) fn check_excerpt(&self, sprite: &dyn Edited) -> Option<Diagnostic> {
        let (Primary::Prop(primary), true) = (self.primary, self.own.contains(&&FROM.prop)) else { return None };
        let is_time = |prop: &Prop| *prop == *FROM || *prop == *TO;
        let span = sprite.place(is_time).or_else(|| sprite.place(|prop| prop == primary))?;
        let file: Arc<File<Media>> = Option::from_value(sprite.model(primary))?;
        let (from, length) = (f64::from_value(sprite.model(&FROM)), file.content.duration.seconds());
        let (message, hint) = match Option::<f64>::from_value(sprite.model(&TO)) {
            _ if from >= length => (
                format!("`from` is past the end of `{}`", file.name),
                format!("it is {} s long", number_text((length * 100.0).round() / 100.0)),
            ),
            Some(to) if to <= from => (
                "`to` is not after `from`".to_owned(),
                "both are times in the file, and neither is a length".to_owned(),
            ),
            _ => return None,
        };
        Some(Diagnostic::error(Code::BadValue, span, message).hint(hint))
    }
}

/// The frame that a sprite has got to.
pub(super) fn current_frame(excerpt: &Excerpt, props: &dyn Props, is_smooth: bool) -> Option<FootageFrame> {
    excerpt.frame(Ticks::from_seconds(props.get(&AGE).unwrap_or(0.0)), is_smooth)
}

/// A frame that covers `size`.
pub(super) fn frame_item(frame: FootageFrame, size: Size) -> Item {
    let rect = frame.footage.rect();
    let transform = Affine::scale_non_uniform(size.width / rect.width(), size.height / rect.height());
    Procedural { recipe: Recipe::Footage(frame), rect, transform }.into()
}

fn own_size(props: &dyn Props) -> Option<Size> {
    Some(props.get(&CLIP)?.content.video.as_ref()?.size)
}

fn clip_size(props: &dyn Props) -> Size {
    own_size(props).map_or(Size::ZERO, |size| proportional(size, props))
}

fn paint_clip(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let Some((excerpt, own)) = VIDEO.excerpt(props).zip(own_size(props)) else { return };
    let Some(frame) = current_frame(&excerpt, props, true) else { return };
    let items = vec![frame_item(FootageFrame { run: props.get(&RUN).map(|run| run as usize), ..frame }, own)];
    sheet.items().extend(props.get(&PHOTO_FIT).place(items, own, size, props.get(&RADIUS)));
}

/// The file that a target of `video` or `sound` holds.
pub fn media_in(target: &Target) -> Option<&Arc<Media>> {
    let Target::Const(value) = target else { return None };
    Some(&value.as_data::<File<Media>>()?.content)
}

fn read_clip(node: &Node, context: &mut dyn Context) -> Result<Target> {
    Some(File::<Media>::read(node, context)?)
        .filter(|target| media_in(target).is_some_and(|media| media.video.is_some()))
        .ok_or_else(|| node.invalid("this file has no pictures").hint("play it with the type `sound`"))
}

fn read_sound(node: &Node, context: &mut dyn Context) -> Result<Target> {
    Some(File::<Media>::read(node, context)?)
        .filter(|target| media_in(target).is_some_and(|media| media.audio.is_some()))
        .ok_or_else(|| node.invalid("this file has no sound").hint("name another, or show it with the type `video`"))
}

/// A duration, or minutes and seconds, or hours too, as a player shows them.
fn read_time(node: &Node) -> Result<Value> {
    let Some(text) = node.text().filter(|text| text.contains(':')) else {
        return Ok(Value::Number(read::duration(node)?.seconds()));
    };
    let part = |part: &str| part.trim().parse().ok().filter(|number: &f64| (0.0..=read::LARGEST).contains(number));
    let seconds = text.splitn(3, ':').try_fold(0.0, |total, next| Some(total * 60.0 + part(next)?));
    seconds.map(Value::Number).ok_or_else(|| node.expected("a time in the file, such as `1.5s` or `2:30`"))
}

fn read_speed(node: &Node) -> Result<Value> {
    let speed = Some(read::number(node, Unit::Fraction)?).filter(|speed| SPEEDS.contains(speed));
    speed.map(Value::Number).ok_or_else(|| node.expected("a speed from 0.05 to 20"))
}

impl Asset for Media {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        Self::open(path, named_at, sources, warnings)
    }

    fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
