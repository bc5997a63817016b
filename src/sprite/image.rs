//! `image` and `svg`.

use std::path::Path;
use std::sync::Arc;

use kurbo::{Affine, Rect, Size};

use super::artwork::Outlines;
use super::common::{COLOR, RADIUS};
use super::file::{Asset, File};
use super::media::{current_frame, frame_item};
use super::{Body, Kind, Picture, Primary, Sheet, Sizing, proportional};
use crate::assets::photo::Photo;
use crate::assets::svg::{PlainPaths, SvgPicture};
use crate::display::{Clip, Item, transform_all};
use crate::geometry::presets;
use crate::source::{Diagnostic, Result, Sources, Span};
use crate::value::{Change, Choice, Property, Props, Type, Value, choice};

pub(super) static PHOTO: Property<Option<Arc<File<Photo>>>> = Property::data(
    "image",
    Type::Linked(File::<Photo>::read),
    Change::Morph,
    "A PNG, JPEG, WebP or GIF file, or a `data:` URL that holds one.",
)
.naming_a_file()
.never_inherited();
static DRAWING: Property<Option<Arc<File<SvgPicture>>>> = Property::data(
    "svg",
    Type::Linked(File::<SvgPicture>::read),
    Change::Morph,
    "An SVG file, or a `data:` URL that holds one.",
)
.naming_a_file()
.never_inherited();
pub(super) static PHOTO_FIT: Property<Fit> = fit(Fit::Cover);
static SMOOTH: Property<bool> =
    Property::switch("smooth", true, "Whether its pixels blend when it is enlarged. Otherwise they stay square.")
        .morphs();
static DRAWING_FIT: Property<Fit> = fit(Fit::Contain);

choice! {
    pub(super) enum Fit { Cover = "cover", Contain = "contain", Fill = "fill" }
}

const fn fit(default: Fit) -> Property<Fit> {
    let doc = "In a box of other proportions, whether it is cropped (`cover`), shown whole (`contain`) or stretched (`fill`).";
    Property::new("fit", Type::Choice(Fit::NAMES), Value::Choice(default as u8), Change::Morph, doc)
}

pub static IMAGE: Kind = Kind {
    names: &["image"],
    doc: "A PNG, JPEG, WebP or GIF file. Given only `w` or `h`, it keeps its proportions. An animated one plays.",
    primary: Primary::Prop(&PHOTO.prop),
    own: &[&PHOTO.prop, &PHOTO_FIT.prop, &SMOOTH.prop, &RADIUS.prop],
    body: Body::Picture(Picture { sizing: Sizing::Scale, ..Picture::new(photo_size, paint_photo) }),
};

pub static SVG: Kind = Kind {
    names: &["svg"],
    doc: "An SVG file. Given only `w` or `h`, it keeps its proportions. `color` is its `currentColor`.",
    primary: Primary::Prop(&DRAWING.prop),
    own: &[&DRAWING.prop, &DRAWING_FIT.prop, &RADIUS.prop, &COLOR.prop],
    body: Body::Picture(Picture {
        sizing: Sizing::Scale,
        outlines: Some(drawing_outlines),
        ..Picture::new(drawing_size, paint_drawing)
    }),
};

fn photo_size(props: &dyn Props) -> Size {
    props.get(&PHOTO).map_or(Size::ZERO, |file| proportional(file.content.size(), props))
}

fn drawing_size(props: &dyn Props) -> Size {
    props.get(&DRAWING).map_or(Size::ZERO, |file| proportional(file.content.size, props))
}

fn drawing_outlines(props: &dyn Props) -> Option<Outlines> {
    /// About as many paths as a detailed icon has.
    const FEW_PATHS: usize = 64;
    let PlainPaths { ids, segments } = props.get(&DRAWING)?.content.plain.clone()?;
    Some(Outlines { ids: ids.clone(), ..Outlines::counted(ids.len(), FEW_PATHS, segments)? })
}

fn paint_photo(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let Some(file) = props.get(&PHOTO) else { return };
    let (photo, is_smooth) = (&file.content, props.get(&SMOOTH));
    let frame = photo.animation.as_ref().and_then(|excerpt| current_frame(excerpt, props, is_smooth));
    let items = vec![frame.map_or_else(|| photo.item(Affine::IDENTITY, is_smooth), |it| frame_item(it, photo.size()))];
    sheet.items().extend(props.get(&PHOTO_FIT).place(items, file.content.size(), size, props.get(&RADIUS)));
}

fn paint_drawing(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let Some(file) = props.get(&DRAWING) else { return };
    let items = file.content.items(props.get(&COLOR).plain_color(), props.resources()).to_vec();
    sheet.items().extend(props.get(&DRAWING_FIT).place(items, file.content.size, size, props.get(&RADIUS)));
}

impl Fit {
    /// Centres a picture whose size is `own` in a box of `size`.
    pub(super) fn place(self, mut items: Vec<Item>, own: Size, size: Size, radius: f64) -> Vec<Item> {
        let (across, down) = (size.width / own.width, size.height / own.height);
        let scaled = match self {
            Self::Cover => own * across.max(down),
            Self::Contain => own * across.min(down),
            Self::Fill => size,
        };
        let whole = Rect::from_center_size(size.to_rect().center(), scaled);
        let scale = Affine::scale_non_uniform(scaled.width / own.width, scaled.height / own.height);
        transform_all(&mut items, scale.then_translate(whole.origin().to_vec2()));
        round(&mut items, whole.intersect(size.to_rect()), radius, (scaled - size).max_side() > 1e-6);
        items
    }
}

/// Cuts a picture to a rounded frame, unless that would change nothing.
pub(super) fn round(items: &mut Vec<Item>, frame: Rect, radius: f64, overflows: bool) {
    if overflows || radius > 0.0 {
        Clip::to(presets::rect(frame.size(), radius).body, Affine::translate(frame.origin().to_vec2())).apply(items, 0);
    }
}

impl Asset for Photo {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, _: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        Self::open(path, named_at, sources).map(Arc::new)
    }

    fn is(&self, other: &Self) -> bool {
        self == other
    }
}

impl Asset for SvgPicture {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        Self::load(path, named_at, sources, warnings)
    }
}
