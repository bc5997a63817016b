//! Decodes and cuts photos off the drawing thread, the most urgent first.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;

use crate::display::{Cut, Halvings, Pyramid};

/// The most quick jobs that run at once.
const MAX_JOBS: usize = 4;

/// No job starts while a more urgent one runs.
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
    jobs: Mutex<VecDeque<PhotoJob>>,
}

/// The resources have one, which all queues share. It has threads only while there are jobs.
#[derive(Default)]
struct Loader(Mutex<Schedule>);

#[derive(Default)]
struct Schedule {
    /// The most urgent first.
    queues: Vec<Weak<Waiting>>,
    running: Vec<(Urgency, PhotoJob)>,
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
        *self.0.jobs.lock() = jobs.into();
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
    fn start_jobs(self: &Arc<Self>, schedule: &mut Schedule) {
        let Schedule { queues, running } = schedule;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for queue in queues.iter().filter_map(Weak::upgrade) {
            if running.iter().any(|(urgency, _)| *urgency < queue.urgency) {
                return;
            }
            // What nobody waits for leaves half of the cores to the frames.
            let most = if queue.urgency == Urgency::Shown {
                cores.clamp(2, MAX_JOBS)
            } else {
                (cores / 2).clamp(1, MAX_JOBS - 1)
            };
            let mut jobs = queue.jobs.lock();
            loop {
                let slow = running.iter().filter(|(_, job)| job.is_slow()).count();
                let has_room = |job: &PhotoJob| if job.is_slow() { slow == 0 } else { running.len() - slow < most };
                let may_start = |job: &PhotoJob| has_room(job) && running.iter().all(|(_, other)| other != job);
                let Some(job) = jobs.iter().position(may_start).and_then(|at| jobs.remove(at)) else { break };
                // Each job has a pool of its own, so that no frame queues behind its work.
                let threads = if job.is_slow() { cores.div_ceil(2) } else { 1 };
                let Ok(pool) = ThreadPoolBuilder::new().num_threads(threads).build() else { return };
                running.push((queue.urgency, job.clone()));
                let loader = self.clone();
                pool.spawn(move || {
                    job.run();
                    let mut schedule = loader.0.lock();
                    schedule.running.retain(|(_, other)| *other != job);
                    loader.start_jobs(&mut schedule);
                });
            }
        }
    }
}
