//! Numbers and paths from bytes.

use kurbo::{BezPath, Point};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// Mostly on a coarse grid, so that points coincide and edges overlap. Otherwise anything finite.
pub fn number(input: &mut Unstructured) -> Result<f64> {
    Ok(match input.arbitrary::<u8>()? {
        byte @ ..250 => f64::from(byte % 50) / 8.0 - 1.0,
        _ => Some(input.arbitrary::<f64>()?).filter(|number| number.is_finite()).unwrap_or(f64::MAX),
    })
}

pub fn path(input: &mut Unstructured) -> Result<BezPath> {
    let point = |input: &mut Unstructured| Ok(Point::new(number(input)?, number(input)?));
    let mut path = BezPath::new();
    path.move_to(point(input)?);
    for _ in 0..input.int_in_range(0..=40)? {
        match input.int_in_range(0..=6)? {
            0 => path.close_path(),
            1 => path.move_to(point(input)?),
            2 => path.quad_to(point(input)?, point(input)?),
            3 => path.curve_to(point(input)?, point(input)?, point(input)?),
            _ => path.line_to(point(input)?),
        }
    }
    Ok(path)
}
