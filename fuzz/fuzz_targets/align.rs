//! Aligning and blending any two figures.

#![no_main]

use kurbo::Size;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use segue::geometry::{Alignment, Contours, Figure, BoxedFigure, PointOrder, presets};
use segue_fuzz::geometry::{number, path};

fn figure(input: &mut Unstructured) -> Result<(Figure, Size, bool)> {
    let size = Size::new(number(input)?.abs(), number(input)?.abs());
    let figure = match input.int_in_range(0..=9)? {
        9 => presets::cube(size, number(input)?),
        8 => presets::donut(size, number(input)?),
        7 => presets::star(size, input.int_in_range(2..=40)?, number(input)?),
        _ => path(input)?.into(),
    };
    Ok((figure, size, input.arbitrary()?))
}

fn align(input: &mut Unstructured) -> Result<()> {
    let (order, t) = (*input.choose(&[PointOrder::Best, PointOrder::Written])?, number(input)?);
    let figures = [figure(input)?, figure(input)?];
    let [from, to] = figures.each_ref().map(|&(ref figure, size, even_odd)| BoxedFigure { figure, size, even_odd });
    let alignment = Alignment::new(from, to, order);
    for contours in [Contours::All, Contours::From, Contours::To] {
        let blend = alignment.blend(t, from.size, contours);
        assert!(blend.outline().is_finite() && blend.simplified(0.01).outline().is_finite(), "{figures:?} at {t}");
    }
    Ok(())
}

fuzz_target!(|data: &[u8]| {
    align(&mut Unstructured::new(data)).ok();
});
