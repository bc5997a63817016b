//! `qr`.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape, Size};
use peniko::Color;
use qrcodegen::{QrCode, QrCodeEcc};

use super::{Body, Kind, Picture, Primary, Sheet, Sizing, proportional};
use crate::display::{Brush, Item};
use crate::source::{Code, Diagnostic, Span};
use crate::value::{Prop, Property, Props};

/// The margin that scanners need, in modules.
const QUIET_ZONE: f64 = 4.0;

static TEXT: Property<Arc<str>> = Property::text("qr", "What it holds, such as a web address.").never_inherited();

pub static QR: Kind = Kind {
    names: &["qr"],
    doc: "A QR code, 300x300 unless told. It is black on a white card of its own, so that it scans on any background.",
    primary: Primary::Prop(&TEXT.prop),
    own: &[&TEXT.prop],
    body: Body::Picture(Picture {
        sizing: Sizing::Scale,
        check: Some(check),
        ..Picture::new(|props| proportional(Size::new(300.0, 300.0), props), paint)
    }),
};

/// The dark modules, one unit each, and how many there are to a side. `None` if the text is too long.
fn modules(props: &dyn Props) -> Option<(Arc<BezPath>, f64)> {
    let text = props.get(&TEXT);
    props.resources().cache.get_or_make(text.clone(), 2000 + 200 * text.len().min(3000), || {
        let code = QrCode::encode_text(&text, QrCodeEcc::Medium).ok()?;
        // One path for all of them leaves no seam between neighbours.
        let mut path = BezPath::new();
        for y in 0..code.size() {
            let row: Vec<i32> = (0..code.size()).filter(|x| code.get_module(*x, y)).collect();
            for run in row.chunk_by(|x, next| x + 1 == *next) {
                let corner = (f64::from(run[0]), f64::from(y));
                path.extend(Rect::from_origin_size(corner, (run.len() as f64, 1.0)).path_elements(1.0));
            }
        }
        Some((Arc::new(path), f64::from(code.size())))
    })
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let too_long = || {
        Diagnostic::error(Code::Limit, place(&TEXT), "this is too long for a QR code, which holds 2,331 bytes")
            .hint("give a short address that leads to it")
    };
    Vec::from_iter(modules(props).is_none().then(too_long))
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let Some((path, count)) = modules(props) else { return };
    let card = Rect::from_center_size(size.to_rect().center(), (size.min_side(), size.min_side()));
    let module = card.width() / (count + 2.0 * QUIET_ZONE);
    let placement =
        Affine::scale(module).pre_translate((QUIET_ZONE, QUIET_ZONE).into()).then_translate(card.origin().to_vec2());
    sheet.items().extend([
        Item::solid(card.to_rounded_rect(1.5 * module).to_path(0.01), Color::WHITE),
        Item::filled(path, placement, Brush::Solid(Color::BLACK)),
    ]);
}
