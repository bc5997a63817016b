//! Decodes and cuts photos off the drawing thread, the most urgent first.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;

use super::yield_to_frames;
use crate::display::{Cut, Halvings, Pyramid};

/// The most quick jobs that are wanted and run at once. As many again may still run that are no longer wanted.
const MAX_JOBS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// A window is showing something else in its place.
    Shown,
    /// The next key may need it.
    Next,
    Later,
}

#[derive(Clone)]
pub struct PhotoJob {
    pub pyramid: Arc<Pyramid>,
    pub work: PhotoWork,
}

#[derive(Clone, PartialEq)]
pub enum PhotoWork {
    Thumbnail,
    Level(Halvings),
    Cut(Cut),
}

/// The jobs that one party wants done, in order. Dropping it cancels those that have not begun.
pub struct PhotoQueue(Arc<Waiting>);

struct Waiting {
    urgency: Urgency,
    /// A job stays here until it is done. One that runs and is in no queue is no longer wanted.
    jobs: Mutex<Vec<PhotoJob>>,
}

/// The resources have one, which all queues share. It has threads only while there are jobs.
#[derive(Default)]
struct Loader(Mutex<Schedule>);

#[derive(Default)]
struct Schedule {
    /// The most urgent first.
    queues: Vec<Weak<Waiting>>,
    running: Vec<PhotoJob>,
}

impl PartialEq for PhotoJob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pyramid, &other.pyramid) && self.work == other.work
    }
}

impl PhotoJob {
    /// Whether it is left undone and can still be done.
    pub fn is_due(&self) -> bool {
        let is_done = match &self.work {
            PhotoWork::Thumbnail => self.pyramid.thumbnail().is_some(),
            PhotoWork::Level(halvings) => self.pyramid.cached_level(*halvings).is_some(),
            PhotoWork::Cut(cut) => self.pyramid.cached_cut(cut).is_some(),
        };
        !is_done && self.pyramid.fault().is_none()
    }

    /// The pyramid keeps any fault, for the window that comes to show it.
    pub fn run(&self) {
        if !self.is_due() {
            return;
        }
        _ = match &self.work {
            PhotoWork::Thumbnail => self.pyramid.make_thumbnail(),
            PhotoWork::Level(halvings) => self.pyramid.level(*halvings).map(drop),
            PhotoWork::Cut(cut) => self.pyramid.cut(cut).map(drop),
        };
    }

    /// Such jobs run one at a time, each on several cores.
    fn is_slow(&self) -> bool {
        self.work != PhotoWork::Thumbnail && !self.pyramid.is_small()
    }
}

impl PhotoQueue {
    pub fn new(urgency: Urgency) -> Self {
        Self(Arc::new(Waiting { urgency, jobs: Mutex::default() }))
    }

    /// Asks for these jobs in place of those that have not begun.
    pub fn replace(&self, jobs: Vec<PhotoJob>) {
        let loader = jobs.first().map(|job| job.pyramid.resources().table::<Loader>());
        *self.0.jobs.lock() = jobs;
        let Some(loader) = loader else { return };
        let mut schedule = loader.0.lock();
        let own = Arc::downgrade(&self.0);
        if !schedule.queues.iter().any(|queue| queue.ptr_eq(&own)) {
            schedule.queues.retain(|queue| queue.strong_count() > 0);
            schedule.queues.push(own);
            schedule.queues.sort_by_cached_key(|queue| queue.upgrade().map(|queue| queue.urgency));
        }
        loader.start_jobs(&mut schedule);
    }
}

impl Loader {
    /// Slow and quick jobs run side by side, each kind in the order of urgency. But while a window waits for a quick
    /// job, nothing else starts.
    fn start_jobs(self: &Arc<Self>, schedule: &mut Schedule) {
        let Schedule { queues, running } = schedule;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let queues: Vec<_> = queues.iter().filter_map(Weak::upgrade).collect();
        let has_quick = |queue: &Waiting| queue.jobs.lock().iter().any(|job| !job.is_slow());
        let is_awaited = queues.iter().any(|queue| queue.urgency == Urgency::Shown && has_quick(queue));
        let mut quick_count = 0;
        for queue in queues.iter().filter(|queue| !is_awaited || queue.urgency == Urgency::Shown) {
            // What nobody waits for leaves half of the cores to the frames.
            let most = if is_awaited { cores.clamp(2, MAX_JOBS) } else { (cores / 2).clamp(1, MAX_JOBS - 1) };
            let jobs = queue.jobs.lock();
            quick_count += running.iter().filter(|job| !job.is_slow() && jobs.contains(job)).count();
            for job in jobs.iter() {
                let has_room = if job.is_slow() {
                    !is_awaited && !running.iter().any(PhotoJob::is_slow)
                } else {
                    quick_count < most && running.len() < 2 * MAX_JOBS
                };
                let threads = if job.is_slow() { cores.div_ceil(2) } else { 1 };
                if has_room && !running.contains(job) && self.spawn(job.clone(), queue.urgency, threads) {
                    quick_count += usize::from(!job.is_slow());
                    running.push(job.clone());
                }
            }
        }
    }

    /// Says whether the job could be started.
    fn spawn(self: &Arc<Self>, job: PhotoJob, urgency: Urgency, threads: usize) -> bool {
        // Each job has a pool of its own, so that no frame queues behind its work.
        let pool = ThreadPoolBuilder::new().num_threads(threads).start_handler(move |_| {
            if urgency != Urgency::Shown {
                yield_to_frames();
            }
        });
        let Ok(pool) = pool.build() else { return false };
        let loader = self.clone();
        pool.spawn(move || {
            job.run();
            let mut schedule = loader.0.lock();
            schedule.running.retain(|other| *other != job);
            for queue in schedule.queues.iter().filter_map(Weak::upgrade) {
                queue.jobs.lock().retain(|other| *other != job);
            }
            loader.start_jobs(&mut schedule);
        });
        true
    }
}
