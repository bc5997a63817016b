//! Finding a boundary by halving.

/// The least number found between `low` and `high` at which `holds` is no longer true.
pub fn bisect(mut low: f64, mut high: f64, halvings: u32, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..halvings {
        let middle = f64::midpoint(low, high);
        (low, high) = if holds(middle) { (middle, high) } else { (low, middle) };
    }
    high
}
