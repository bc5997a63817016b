//! Has photos decoded and cut, and the decoders of clips started, before a window's frame asks for them.

use std::sync::Arc;

use kurbo::Rect;
use peniko::ImageData;

use super::loader::{PhotoJob, PhotoQueue, PhotoWork, Urgency};
use super::meet;
use super::photos::is_within_thumbnail;
use crate::display::{Command, DisplayList, FootageFrame, Footprint, Item, Procedural, Pyramid, Recipe};
use crate::resources::Reader;

/// Each holds a process and some frames.
const MAX_CLIPS: usize = 3;

/// The work for some frames that may come next. Dropping it cancels what has not begun.
pub struct PhotosAhead {
    queue: PhotoQueue,
    jobs: Vec<PhotoJob>,
    /// What the jobs put in the cache.
    bytes: usize,
    clips: Vec<Arc<Reader<ImageData>>>,
}

/// The work for the thumbnails of a whole story, which goes on while nothing else does.
pub struct Thumbnails(PhotoQueue);

impl Default for PhotosAhead {
    fn default() -> Self {
        Self { queue: PhotoQueue::new(Urgency::Next), jobs: Vec::new(), bytes: 0, clips: Vec::new() }
    }
}

impl PhotosAhead {
    /// A photo is cut where it first shows, and where the picture `is_still`. Elsewhere it is on the move, and it is
    /// enough that its levels are ready.
    pub fn add(&mut self, list: &DisplayList, is_still: bool) {
        let count = self.jobs.len();
        self.add_items(&list.items, list.rect(), is_still);
        if self.jobs.len() > count {
            self.queue.replace(self.jobs.iter().filter(|job| job.is_due()).cloned().collect());
        }
    }

    fn add_items(&mut self, items: &[Item], region: Rect, is_still: bool) {
        for item in items.iter().filter(|item| meet(item.bounds, region)) {
            match &item.command {
                Command::Procedural(picture @ Procedural { recipe: Recipe::Footage(frame), .. }) => {
                    self.add_clip(frame, frame.footage.level(picture.transform, region, 1.0));
                }
                Command::Procedural(picture) => self.add_photo(picture, region, is_still),
                Command::Group(group) => self.add_items(&group.items, region, is_still),
                Command::Mix(pictures) => {
                    pictures.iter().for_each(|(_, items)| self.add_items(items, region, is_still))
                }
                _ => {}
            }
        }
    }

    /// A clip that a step brings in will start at its first frame.
    fn add_clip(&mut self, FootageFrame { footage, stretch, .. }: &FootageFrame, level: usize) {
        let (sequence, first) = (&footage.levels[level], stretch.units.start);
        if self.clips.len() < MAX_CLIPS && sequence.fault(first).is_none() {
            let reader = sequence.reader(first, stretch, |_| false);
            self.clips.retain(|other| !Arc::ptr_eq(other, &reader));
            self.clips.push(reader);
        }
    }

    fn add_photo(&mut self, picture: &Procedural, region: Rect, is_still: bool) {
        let Recipe::Photo { pyramid, is_smooth } = &picture.recipe else { return };
        let Some(cut) = Footprint::new(pyramid.size, picture.transform, region, 1.0).cut(*is_smooth) else { return };
        let job = |work| PhotoJob { pyramid: pyramid.clone(), work };
        if is_within_thumbnail(pyramid, &cut) {
            return self.add_job(job(PhotoWork::Thumbnail), 0);
        }
        let is_first = !self.jobs.iter().any(|job| Arc::ptr_eq(&job.pyramid, pyramid));
        self.add_job(job(PhotoWork::Level(cut.halvings())), 4 * pyramid.area(cut.halvings()));
        // It stands in if a key comes before the level is ready.
        if !pyramid.is_small() {
            self.add_job(job(PhotoWork::Thumbnail), 0);
        }
        if is_first || is_still {
            let [width, height] = cut.size().map(|side| side as usize);
            self.add_job(job(PhotoWork::Cut(cut)), 4 * width * height);
        }
    }

    /// Work that would push earlier work out of the cache is left for later.
    fn add_job(&mut self, job: PhotoJob, bytes: usize) {
        if !self.jobs.contains(&job) && self.bytes + bytes <= job.pyramid.resources().cache.budget() / 8 * 5 {
            self.bytes += bytes;
            self.jobs.push(job);
        }
    }
}

impl Default for Thumbnails {
    fn default() -> Self {
        Self(PhotoQueue::new(Urgency::Later))
    }
}

impl Thumbnails {
    /// Makes those of these photos, in this order, in place of any that were asked for before.
    pub fn make(&self, photos: impl Iterator<Item = Arc<Pyramid>>) {
        let large = photos.filter(|pyramid| pyramid.thumbnail_halvings() > 0);
        let jobs = large.map(|pyramid| PhotoJob { pyramid, work: PhotoWork::Thumbnail });
        self.0.replace(jobs.filter(PhotoJob::is_due).collect());
    }
}
