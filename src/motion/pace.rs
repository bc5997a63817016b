//! The pace of a change of scale.

/// The share of its way that a quantity has gone at `t`, if it changes by the factor `ratio` at an even pace on a
/// logarithmic scale. A zoom from 1 to 9 is at 3 halfway, which is a quarter of its way.
///
/// A ratio that is not positive and finite has no logarithm, and gives `t`.
pub fn logarithmic_share(ratio: f64, t: f64) -> f64 {
    let rate = ratio.ln();
    let share = (rate * t).exp_m1() / rate.exp_m1();
    if rate.is_finite() && share.is_finite() { share } else { t }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_scale_is_even_and_exact_at_its_ends() {
        assert!((logarithmic_share(9.0, 0.5) - 0.25).abs() < 1e-12);
        for ratio in [1e-9, 0.5, 1.0, 1.0 + 1e-15, 50.0, 0.0, -2.0, f64::INFINITY, f64::NAN] {
            assert_eq!([0.0, 1.0].map(|t| logarithmic_share(ratio, t)), [0.0, 1.0], "{ratio}");
        }
    }
}
