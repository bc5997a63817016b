//! How long frames and reloads take.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

/// Ten minutes of frames.
const MAX_KEPT: usize = 36_000;
/// The window shows the figures of this many of the latest.
const RECENT: usize = 120;

#[derive(Default)]
pub struct Stats {
    /// From the start of sampling until the picture is handed over, without the wait for the display, in milliseconds.
    pub frames: Samples,
    /// From the end of a save until its picture is handed over, in milliseconds.
    pub reloads: Samples,
    /// The entries of the morph cache after each frame.
    pub entries: Samples,
    /// How many alignments frames had to compute themselves.
    pub alignments: usize,
}

#[derive(Default)]
pub struct Samples {
    latest: VecDeque<f32>,
    count: usize,
}

impl Samples {
    pub fn add(&mut self, value: f32) {
        self.latest.truncate(MAX_KEPT - 1);
        self.latest.push_front(value);
        self.count += 1;
    }

    pub fn add_time(&mut self, time: Duration) {
        self.add(time.as_secs_f32() * 1000.0);
    }

    /// Percentiles of the latest `count` values, by nearest rank.
    fn percentiles<const N: usize>(&self, count: usize, ranks: [usize; N]) -> Option<[f32; N]> {
        let mut sorted: Vec<f32> = self.latest.iter().take(count).copied().collect();
        sorted.sort_by(f32::total_cmp);
        (!sorted.is_empty()).then(|| ranks.map(|rank| sorted[(sorted.len() * rank).div_ceil(100) - 1]))
    }
}

impl Stats {
    /// Names and figures, for the window.
    pub fn lately(&self) -> [(&'static str, String); 3] {
        let frames = self.frames.percentiles(RECENT, [50, 99]).map(|[p50, p99]| format!("{p50:.1} ms, p99 {p99:.1}"));
        let reload = self.reloads.latest.front().map(|time| format!("{time:.1} ms"));
        let cache = self.entries.latest.front().map(|held| format!("{held} held, {} aligned", self.alignments));
        [("frame", frames), ("reload", reload), ("cache", cache)].map(|(name, text)| (name, text.unwrap_or("–".into())))
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (name, samples) in
            [("frame ms", &self.frames), ("reload ms", &self.reloads), ("cache entries", &self.entries)]
        {
            write!(out, "{name:<14} count {:<7}", samples.count)?;
            if let Some([p50, p90, p99, max]) = samples.percentiles(MAX_KEPT, [50, 90, 99, 100]) {
                write!(out, " p50 {p50:<7.2} p90 {p90:<7.2} p99 {p99:<7.2} max {max:.2}")?;
            }
            writeln!(out)?;
        }
        writeln!(out, "alignments     count {}", self.alignments)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_of_the_latest_values() {
        let mut samples = Samples::default();
        assert_eq!(samples.percentiles(10, [50]), None);
        (1..=MAX_KEPT + 100).for_each(|value| samples.add((value % 100 + 1) as f32));
        assert_eq!(samples.percentiles(100, [50, 99, 100]), Some([50.0, 99.0, 100.0]));
        assert_eq!((samples.latest.len(), samples.count), (MAX_KEPT, MAX_KEPT + 100));
    }
}
