//! Parsing, measuring and trimming any path.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use segue::geometry::{Measure, Trim, TrimMode, parse_path, to_path_data};
use segue_fuzz::geometry::{number, path};

fn trim(input: &mut Unstructured) -> Result<()> {
    let trim = Trim { start: number(input)? / 4.0, end: number(input)? / 4.0, offset: number(input)? };
    let path = if input.arbitrary()? { parse_path(input.arbitrary()?).unwrap_or_default() } else { path(input)? };
    assert!(path.is_finite(), "{path:?}");
    let measure = Measure::new(&path);
    assert!(measure.length().is_finite(), "{path:?}");
    assert!(measure.at(trim.end).is_none_or(|(point, heading)| point.is_finite() && heading.is_finite()), "{path:?}");
    for mode in [TrimMode::Sequential, TrimMode::Parallel] {
        let part = measure.trim(trim, mode);
        assert!(part.is_finite(), "{trim:?} of {path:?}");
        assert!(parse_path(&to_path_data(&part)).is_ok(), "{trim:?} of {path:?}");
    }
    Ok(())
}

fuzz_target!(|data: &[u8]| {
    trim(&mut Unstructured::new(data)).ok();
});
