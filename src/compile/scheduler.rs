//! A queue of resumable cursors. Branches and the stories of sprite files interleave in time, with ties in file order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Compiler;
use super::action::{Rounds, Work};
use super::read::scope::Scope;
use super::syntax::Statements;
use crate::motion::Ticks;
use crate::timeline::{Cycle, InstanceId, Stop, Timeline};

/// Something that a cursor has yet to do.
pub enum Task {
    Actions {
        actions: Statements,
        next: usize,
        scope: Scope,
    },
    Rounds(Box<Rounds>),
    Sleep(Ticks),
    /// Waits for the finite animations of these sprites and of all that is in them.
    Await(Vec<InstanceId>),
    Stop(Option<Arc<str>>),
    /// Runs tasks side by side, each after its delay, and goes on when the last has ended.
    Fork(Vec<(Ticks, Task)>),
    /// The part of an action that comes after a stop.
    Later(Work),
}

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
    /// Whether the running cursor is the story's own, which alone may stop.
    pub may_stop: bool,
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
        self.is_dirty = false;
        self.run_until(Ticks::NEVER);
    }

    fn run_until(&mut self, last: Ticks) {
        while let Some(Reverse((ticks, _, index))) = self.scheduler.queue.pop().filter(|next| next.0.0 <= last) {
            match &self.scheduler.cursors[index] {
                Some(cursor) if self.timeline[cursor.owner].end.is_none() && !self.is_exhausted() => {
                    self.is_dirty |= ticks > self.now.ticks;
                    self.now.ticks = ticks;
                    self.resume(index);
                }
                _ => {}
            }
        }
    }

    /// Runs a cursor until it has to wait.
    fn resume(&mut self, index: usize) {
        while !self.is_exhausted()
            && let Some(cursor) = &mut self.scheduler.cursors[index]
        {
            let Some(task) = cursor.tasks.pop() else { return self.scheduler.finish(index, self.now.ticks) };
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
                Task::Stop(notes) => self.stop(notes),
                Task::Await(sprites) => {
                    match self.running_story(&sprites, owner).and_then(|story| self.scheduler.cursors[story].as_mut()) {
                        Some(story) => {
                            story.waiters.push(index);
                            (tasks, awaited) = (vec![Task::Await(sprites)], 1);
                        }
                        None => wakes_at = Some(self.busy_until(&sprites)),
                    }
                }
                Task::Fork(branches) => {
                    awaited = branches.len();
                    for ((delay, task), branch) in branches.into_iter().zip(0..) {
                        self.scheduler.spawn(
                            task,
                            self.now.ticks + delay,
                            branched(&order, branch),
                            owner,
                            Some(index),
                        );
                    }
                }
            }
            // A sprite's story gets its turn before the action that follows its creation.
            if self.begin_stories(&order) {
                wakes_at = Some(self.now.ticks);
            }
            let Some(cursor) = &mut self.scheduler.cursors[index] else { return };
            cursor.tasks.extend(tasks.into_iter().rev());
            cursor.awaited = awaited;
            if let Some(ticks) = wakes_at {
                return self.scheduler.queue.push(Reverse((ticks.max(self.now.ticks), order, index)));
            }
            if awaited > 0 {
                return;
            }
        }
    }

    pub fn stop(&mut self, notes: Option<Arc<str>>) {
        self.now.action = self.now.action.next();
        self.timeline.action_times.record(self.now);
        self.timeline.stops.push(Stop { moment: self.now, notes });
        self.is_dirty = false;
    }

    /// Takes over what a committed action has begun and ended.
    pub fn schedule_transaction(&mut self) {
        for (id, until) in self.transaction.awaited.drain(..) {
            self.timeline[id].awaited_until = self.timeline[id].awaited_until.max(until);
        }
        self.transaction.touched.sort_unstable();
        self.transaction.touched.dedup();
        for id in &self.transaction.touched {
            let instance = &self.timeline[*id];
            self.scheduler.busy.extend(Some((instance.busy_until(), *id)).filter(|(until, _)| *until > self.now.ticks));
            if let Some(story) = self.scheduler.stories.get(id).filter(|_| instance.end.is_some()) {
                self.scheduler.finish(*story, self.now.ticks);
            }
        }
        self.scheduler.begun.append(&mut self.transaction.stories);
    }

    /// The cursor of a sprite file's story that has to end before these sprites are still.
    fn running_story(&self, sprites: &[InstanceId], waiter: InstanceId) -> Option<usize> {
        let stories = &self.scheduler.stories;
        if stories.is_empty() || sprites == [Timeline::ROOT] {
            return stories.values().next().copied();
        }
        if self.are_crowded(sprites) {
            return stories
                .iter()
                .find(|(owner, _)| **owner != waiter && self.is_within(**owner, sprites))
                .map(|story| *story.1);
        }
        let mut members = sprites.iter().flat_map(|sprite| self.names.family(*sprite));
        members.find_map(|member| stories.get(&member).copied().filter(|_| member != waiter))
    }

    /// Whether it is quicker to ask of all that is moving whether it is in these sprites, than to visit all that is.
    fn are_crowded(&self, sprites: &[InstanceId]) -> bool {
        const CROWD: usize = 256;
        matches!(sprites, [layer] if self.names.in_layer(*layer).nth(CROWD).is_some())
    }

    fn is_within(&self, inner: InstanceId, sprites: &[InstanceId]) -> bool {
        self.timeline[inner].end.is_none() && self.timeline.lineage(inner).any(|id| sprites.contains(&id))
    }

    pub fn busy_until(&mut self, sprites: &[InstanceId]) -> Ticks {
        if sprites != [Timeline::ROOT] {
            let members: Vec<_> = if self.are_crowded(sprites) {
                self.scheduler.busy.retain(|(until, _)| *until > self.now.ticks);
                self.scheduler.busy.iter().map(|(_, id)| *id).filter(|id| self.is_within(*id, sprites)).collect()
            } else {
                sprites.iter().flat_map(|sprite| self.names.family(*sprite)).collect()
            };
            return members.into_iter().map(|member| self.timeline[member].busy_until()).max().unwrap_or_default();
        }
        // An entry is too late if a later action has cut the animation short.
        while let Some((until, id)) = self.scheduler.busy.peek().copied() {
            let actual = self.timeline[id].busy_until();
            if actual >= until {
                return actual;
            }
            self.scheduler.busy.pop();
            self.scheduler.busy.extend((actual > self.now.ticks).then_some((actual, id)));
        }
        Ticks::ZERO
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
                    self.now.ticks,
                    branched(order, branch),
                    owner,
                    None,
                );
                self.scheduler.stories.insert(owner, cursor);
                continue;
            };
            let is_inside = |inner: InstanceId| self.timeline.lineage(inner).any(|id| id == owner);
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
        let start = self.now;
        let outer = std::mem::replace(&mut self.scheduler, Scheduler { begun: stories, ..Scheduler::default() });
        let outer_times = std::mem::take(&mut self.timeline.action_times);
        self.begin_stories(&[0]);
        self.run_until(start.ticks + period);
        let action_times = std::mem::replace(&mut self.timeline.action_times, outer_times);
        let (cycle, last_action) = (self.timeline.cycles.len(), self.now.action);
        self.timeline.cycles.push(Cycle { start, last_action, period, action_times, outer: None });
        let mut members = vec![owner];
        while let Some(member) = members.pop() {
            let Timeline { instances, cycles, .. } = &mut self.timeline;
            let instance = &mut instances[member.0 as usize];
            members.extend(instance.children.iter().flat_map(|children| &children.all));
            instance.replay(start.action.next()..last_action.next());
            let outermost =
                std::iter::successors(Some(*instance.cycle.get_or_insert(cycle)), |inner| cycles[*inner].outer).last();
            if let Some(inner) = outermost.filter(|inner| *inner != cycle) {
                cycles[inner].outer = Some(cycle);
            }
        }
        self.scheduler = outer;
        (self.now.ticks, self.now.action) = (start.ticks, last_action.next());
        self.timeline.action_times.record(self.now);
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
