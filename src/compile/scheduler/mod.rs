//! A queue of resumable cursors. Branches and the stories of sprite files interleave in time, with ties in file order.

mod waiting;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Compiler;
use super::build::TimelineBuilder;
use super::read::scope::Scope;
use super::syntax::Statements;
use crate::motion::Ticks;
use crate::timeline::{InstanceId, Timeline};

/// Something that a cursor has yet to do.
pub enum Task {
    Actions {
        actions: Statements,
        next: usize,
        scope: Scope,
    },
    /// Tasks that run one after another, and are made as they are needed.
    Rounds(Box<dyn Iterator<Item = Task>>),
    Sleep(Ticks),
    /// Waits for the finite animations of these sprites and of all that is in them.
    Await(Vec<InstanceId>),
    Stop(Option<Arc<str>>),
    /// Runs tasks side by side, each after its delay, and goes on when the last has ended.
    Fork(Vec<(Ticks, Task)>),
    /// The part of an action that comes after a stop.
    Later(Work),
}

pub type Work = Box<dyn FnOnce(&mut Compiler) -> Vec<Task>>;

pub struct SpriteStory {
    pub owner: InstanceId,
    pub actions: Statements,
    pub scope: Scope,
    pub period: Option<Ticks>,
}

/// A cursor's place in the file: at each fork above it, how many tasks had run and which branch it is.
type Order = SmallVec<[u32; 6]>;

struct Cursor {
    /// The next is last.
    tasks: Vec<Task>,
    order: Order,
    /// The layer whose story this is a part of. When that ends, so does the cursor.
    owner: InstanceId,
    /// The cursors that wait for this one.
    waiters: SmallVec<[usize; 1]>,
    awaited: usize,
}

#[derive(Default)]
pub struct Scheduler {
    cursors: Vec<Option<Cursor>>,
    queue: BinaryHeap<Reverse<(Ticks, Order, usize)>>,
    /// The cursors of the sprite files' stories that have not ended.
    stories: BTreeMap<InstanceId, usize>,
    /// For each instance, at least one entry that is no earlier than the end of its finite animations.
    busy: BinaryHeap<(Ticks, InstanceId)>,
    /// Stories that the latest action began.
    begun: Vec<SpriteStory>,
    may_stop: bool,
}

impl Task {
    pub fn actions(actions: Statements, scope: Scope) -> Self {
        Self::Actions { actions, next: 0, scope }
    }
}

impl Scheduler {
    fn spawn(&mut self, task: Task, at: Ticks, order: Order, owner: InstanceId, waiter: Option<usize>) -> usize {
        self.queue.push(Reverse((at, order.clone(), self.cursors.len())));
        self.cursors.push(Some(Cursor {
            tasks: vec![task],
            order,
            owner,
            waiters: waiter.into_iter().collect(),
            awaited: 0,
        }));
        self.cursors.len() - 1
    }

    /// About how many bytes its cursors take.
    pub fn memory_estimate(&self) -> usize {
        /// Its tasks, its loop variables and its place in the queue.
        const WAITING_CURSOR: usize = 300;
        size_of::<Option<Cursor>>() * self.cursors.len() + WAITING_CURSOR * self.queue.len()
    }

    /// Whether the running cursor is the story's own, which alone may stop.
    pub fn may_stop(&self) -> bool {
        self.may_stop
    }

    /// Takes over the animations and the stories that a committed action has begun and ended.
    pub fn schedule(&mut self, builder: &TimelineBuilder, stories: &mut Vec<SpriteStory>) {
        let now = builder.now().ticks;
        for id in builder.touched() {
            let instance = &builder[*id];
            self.busy.extend(Some((instance.busy_until(), *id)).filter(|(until, _)| *until > now));
            if let Some(story) = self.stories.get(id).filter(|_| instance.end.is_some()) {
                self.finish(*story, now);
            }
        }
        self.begun.append(stories);
    }

    fn finish(&mut self, index: usize, now: Ticks) {
        let Some(cursor) = self.cursors[index].take() else { return };
        if self.stories.get(&cursor.owner) == Some(&index) {
            self.stories.remove(&cursor.owner);
        }
        for index in cursor.waiters {
            if let Some(waiter) = &mut self.cursors[index] {
                waiter.awaited -= 1;
                if waiter.awaited == 0 {
                    self.queue.push(Reverse((now, waiter.order.clone(), index)));
                }
            }
        }
    }
}

impl Compiler {
    /// Runs the story's own actions, after the stories of the sprites that exist from the start.
    pub fn run_story(&mut self, story: Task) {
        self.scheduler.spawn(story, Ticks::ZERO, [1].into_iter().collect(), Timeline::ROOT, None);
        self.begin_stories(&[0]);
        self.builder.set_needs_stop(false);
        self.run_until(Ticks::NEVER);
    }

    fn run_until(&mut self, last: Ticks) {
        while let Some(Reverse((ticks, _, index))) = self.scheduler.queue.pop().filter(|next| next.0.0 <= last) {
            match &self.scheduler.cursors[index] {
                Some(cursor) if self.builder[cursor.owner].end.is_none() && !self.budget.is_exhausted() => {
                    self.builder.advance_to(ticks);
                    self.resume(index);
                }
                _ => {}
            }
        }
    }

    /// Runs a cursor until it has to wait.
    fn resume(&mut self, index: usize) {
        while !self.budget.is_exhausted()
            && let Some(cursor) = &mut self.scheduler.cursors[index]
        {
            let Some(task) = cursor.tasks.pop() else { return self.scheduler.finish(index, self.builder.now().ticks) };
            if let Some(count) = cursor.order.last_mut() {
                *count += 1;
            }
            let (order, owner) = (cursor.order.clone(), cursor.owner);
            self.scheduler.may_stop = owner == Timeline::ROOT && order.len() == 1;
            let (mut tasks, mut wakes_at, mut awaited) = (Vec::new(), None, 0);
            match task {
                Task::Actions { actions, next, scope } => {
                    if let Some(action) = actions.get(next) {
                        tasks = self.act(action, &scope);
                        tasks.push(Task::Actions { actions, next: next + 1, scope });
                    }
                }
                Task::Rounds(mut rounds) => {
                    tasks = rounds.next().map_or_else(Vec::new, |round| vec![round, Task::Rounds(rounds)])
                }
                Task::Later(work) => tasks = work(self),
                Task::Sleep(until) => wakes_at = Some(until),
                Task::Stop(notes) => self.builder.stop(notes),
                Task::Await(sprites) => {
                    match self
                        .scheduler
                        .running_story(&self.builder, &sprites, owner)
                        .and_then(|story| self.scheduler.cursors[story].as_mut())
                    {
                        Some(story) => {
                            story.waiters.push(index);
                            (tasks, awaited) = (vec![Task::Await(sprites)], 1);
                        }
                        None => wakes_at = Some(self.scheduler.busy_until(&self.builder, &sprites)),
                    }
                }
                Task::Fork(branches) => {
                    awaited = branches.len();
                    for ((delay, task), branch) in branches.into_iter().zip(0..) {
                        self.scheduler.spawn(
                            task,
                            self.builder.now().ticks + delay,
                            branched(&order, branch),
                            owner,
                            Some(index),
                        );
                    }
                }
            }
            // A sprite's story gets its turn before the action that follows its creation.
            if self.begin_stories(&order) {
                wakes_at = Some(self.builder.now().ticks);
            }
            let Some(cursor) = &mut self.scheduler.cursors[index] else { return };
            cursor.tasks.extend(tasks.into_iter().rev());
            cursor.awaited = awaited;
            if let Some(ticks) = wakes_at {
                return self.scheduler.queue.push(Reverse((ticks.max(self.builder.now().ticks), order, index)));
            }
            if awaited > 0 {
                return;
            }
        }
    }

    /// Starts the stories of the sprite files that the latest action used, and says whether there were any.
    fn begin_stories(&mut self, order: &[u32]) -> bool {
        let mut stories = std::mem::take(&mut self.scheduler.begun).into_iter().zip(0..).peekable();
        let any = stories.peek().is_some();
        while let Some((story, branch)) = stories.next() {
            let SpriteStory { owner, period, .. } = story;
            let Some(period) = period else {
                let cursor = self.scheduler.spawn(
                    Task::actions(story.actions, story.scope),
                    self.builder.now().ticks,
                    branched(order, branch),
                    owner,
                    None,
                );
                self.scheduler.stories.insert(owner, cursor);
                continue;
            };
            let is_inside = |inner: InstanceId| self.builder.timeline().lineage(inner).any(|id| id == owner);
            let mut looped: Vec<_> = std::iter::from_fn(|| stories.next_if(|(next, _)| is_inside(next.owner)))
                .map(|(inner, _)| inner)
                .collect();
            looped.push(SpriteStory { period: None, ..story });
            self.run_loop(owner, period, looped);
        }
        any
    }

    /// Runs one period of a looping story ahead of time. The scene replays it on a clock of its own.
    fn run_loop(&mut self, owner: InstanceId, period: Ticks, stories: Vec<SpriteStory>) {
        let start = self.builder.now();
        let outer = std::mem::replace(&mut self.scheduler, Scheduler { begun: stories, ..Scheduler::default() });
        let open = self.builder.begin_cycle();
        self.begin_stories(&[0]);
        self.run_until(start.ticks + period);
        self.builder.end_cycle(open, owner, period);
        self.scheduler = outer;
    }
}

/// A branch comes before its cursor's next task, and after its earlier branches.
fn branched(order: &[u32], branch: u32) -> Order {
    let mut branched = Order::from_slice(order);
    if let Some(count) = branched.last_mut() {
        *count = count.saturating_sub(1);
    }
    branched.extend([branch, 0]);
    branched
}
