//! The part of a file that is played, and how.

use std::sync::Arc;

use super::Media;
use crate::display::FootageFrame;
use crate::motion::Ticks;
use crate::resources::Stretch;

/// Matroska rounds the times of frames to milliseconds. Without this leeway, every third would show a frame late.
const LEEWAY: Ticks = Ticks(Ticks::PER_SECOND / 2000);

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub media: Arc<Media>,
    /// In the file's time. It is before `to`.
    pub from: Ticks,
    pub to: Ticks,
    pub speed: f64,
    /// How often it plays. `None` for ever.
    pub rounds: Option<u32>,
}

impl Excerpt {
    pub fn whole(media: Arc<Media>) -> Self {
        Self { from: Ticks::ZERO, to: media.duration, speed: 1.0, rounds: Some(1), media }
    }

    /// How long so much of the file takes to play.
    pub fn time_for(&self, file_time: Ticks) -> Ticks {
        Ticks((file_time.0 as f64 / self.speed).round() as i64)
    }

    /// How long it plays, unless that is for ever.
    pub fn length(&self) -> Option<Ticks> {
        Some(self.time_for(self.to - self.from).times(self.rounds? as usize))
    }

    pub fn is_over(&self, age: Ticks) -> bool {
        self.length().is_some_and(|length| age >= length)
    }

    /// How many frames it shows in most seconds, up to 60.
    pub fn frame_rate(&self) -> f64 {
        let starts = self.media.video.as_ref().map_or(&[][..], |video| &video.starts);
        let mut gaps: Vec<Ticks> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        // Gaps that were rounded are longer and shorter in turn, so those around the middle one are averaged.
        let middle = &gaps[gaps.len() / 4..gaps.len() - gaps.len() / 4];
        let seconds: f64 = middle.iter().map(|gap| gap.seconds()).sum();
        if seconds > 0.0 { (self.speed * middle.len() as f64 / seconds).round().clamp(1.0, 60.0) } else { 1.0 }
    }

    /// The frame that shows once it has played for a time.
    pub fn frame(&self, age: Ticks, is_smooth: bool) -> Option<FootageFrame> {
        let video = self.media.video.as_ref()?;
        let frame_at = |time: Ticks| video.starts.partition_point(|start| *start <= time).saturating_sub(1);
        let first = frame_at(self.from + LEEWAY);
        let last = frame_at(self.to - LEEWAY).max(first);
        let played = (age.0.max(0) as f64 * self.speed).round() as i64;
        let time = self.from + Ticks(played % (self.to - self.from).0);
        Some(FootageFrame {
            footage: video.footage.clone(),
            index: if self.is_over(age) { last } else { frame_at(time + LEEWAY).min(last) },
            stretch: Stretch { units: first..last + 1, loops: self.rounds != Some(1) && !self.is_over(age) },
            is_smooth,
            run: None,
        })
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.media.id, it.from, it.to, it.speed, it.rounds);
        key(self) == key(other)
    }
}
