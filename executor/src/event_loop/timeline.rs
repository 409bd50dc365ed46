//! When timers and tasks fell in an explored run, and which delays could therefore change its order.
//!
//! A delay moves all that follows from the work it holds up, so it matters only against what does
//! not move with it. The review errs towards saying that a delay matters.

use std::{cell::RefCell, time::Duration};

use super::{Chooser, OptionSet, Time};
use crate::runtime::{Order, SortedMap};

/// With more timers than this near each other, all their delays count as mattering.
const CROWD: usize = 200;

#[derive(Default)]
pub(super) struct Timeline(pub(super) RefCell<History>);

#[derive(Default)]
pub(super) struct History {
    /// How much of the slack the work now running has used.
    pub(super) lateness: Duration,
    /// Counts the stretches of work between two waits.
    pub(super) stretch: usize,
    /// By the millisecond at which timers are due, how late the last of them was set.
    pub(super) late_timers: SortedMap<u64, Duration>,
    pub(super) timers: Vec<TimerStart>,
    pub(super) tasks: Vec<TaskStart>,
    pub(super) reaches: Vec<Reach>,
}

pub(super) struct TimerStart {
    /// The choice of how long to delay it.
    pub(super) choice: Option<usize>,
    pub(super) start: Time,
    pub(super) delay: Duration,
    /// In whole milliseconds, like the other plain numbers for times here.
    pub(super) due: u64,
    pub(super) stretch: usize,
    /// Something from outside could come before it is due, or within the slack after.
    pub(super) meets_outside: bool,
}

pub(super) struct TaskStart {
    time: u64,
    stretch: usize,
    is_timer: bool,
}

/// The choice of whether a timer was due when the loop looked.
pub(super) struct Reach {
    pub(super) choice: usize,
    pub(super) time: u64,
    pub(super) tasks_before: usize,
}

impl Timeline {
    pub(super) fn note_task(&self, time: Time, is_timer: bool) {
        let history = &mut *self.0.borrow_mut();
        let stretch = history.stretch;
        history.tasks.push(TaskStart { time: time.whole_millis(), stretch, is_timer });
    }

    /// The loop slept until `time`, so it is now as late as the timer that woke it.
    pub(super) fn note_wait(&self, time: Time) {
        let history = &mut *self.0.borrow_mut();
        history.stretch += 1;
        history.lateness =
            history.late_timers.remove(time.whole_millis()).unwrap_or(history.lateness);
    }

    /// Narrows the timing choices of a finished run to the options that could change its order.
    pub(super) fn review(&self, chooser: &Chooser) {
        let history = &*self.0.borrow();
        let mut by_due: Vec<usize> = (0..history.timers.len()).collect();
        by_due.order_by_key(|&index| history.timers[index].due);
        let review = Review { history, by_due, window: chooser.slack.as_millis() as u64 };
        let mut made = chooser.made.borrow_mut();
        for (index, timer) in history.timers.iter().enumerate() {
            if let Some(choice) = timer.choice {
                made[choice].worth_trying = review.delays_that_matter(index);
            }
        }
        for reach in history.reaches.iter().filter(|reach| !review.reaching_matters(reach)) {
            made[reach.choice].worth_trying = OptionSet::default();
        }
    }
}

struct Review<'a> {
    history: &'a History,
    by_due: Vec<usize>,
    window: u64,
}

impl Review<'_> {
    fn timers_due(&self, from: u64, to: u64) -> impl Iterator<Item = (usize, &TimerStart)> {
        let timers = &self.history.timers;
        let first = self.by_due.partition_point(|&index| timers[index].due < from);
        let later = self.by_due[first..].iter().map(|&index| (index, &timers[index]));
        later.take_while(move |(_, timer)| timer.due <= to)
    }

    /// The delays that bring a timer level with, or just behind, something that stays where it is.
    fn delays_that_matter(&self, index: usize) -> OptionSet {
        let History { timers, tasks, .. } = self.history;
        let (timer, mut delays) = (&timers[index], OptionSet::default());
        if self.moves_everything_near(index) {
            return delays;
        }
        if self.is_crowded(timer.due) || self.can_overtake(timer.due) {
            return OptionSet::ALL;
        }
        let end = timer.due + self.window;
        let first = tasks.partition_point(|task| task.time < timer.due);
        let nearby = || tasks[first..].iter().take_while(|task| task.time <= end);
        // A stretch of work that this timer alone began moves with it.
        let own_stretch = nearby().next().filter(|task| {
            let begins = first == 0 || tasks[first - 1].stretch != task.stretch;
            begins && task.is_timer && self.timers_due(timer.due, timer.due).count() == 1
        });
        let own_stretch = own_stretch.map(|task| task.stretch);
        let rival_timers = self.timers_due(timer.due, end).filter(|&(other_index, other)| {
            let moves_too = other_index >= index && other.stretch == timer.stretch;
            let stays_ahead = other_index < index && other.delay == timer.delay;
            !moves_too && !stays_ahead && Some(other.stretch) != own_stretch
        });
        let rival_tasks =
            nearby().filter(|task| !task.is_timer && Some(task.stretch) != own_stretch);
        for time in
            rival_timers.map(|(_, other)| other.due).chain(rival_tasks.map(|task| task.time))
        {
            delays.insert(time - timer.due);
            delays.insert(time - timer.due + 1);
        }
        delays
    }

    /// Whether nothing older than a timer comes between its start and the slack after its deadline.
    fn moves_everything_near(&self, index: usize) -> bool {
        let timer = &self.history.timers[index];
        let between = self.timers_due(timer.start.whole_millis(), timer.due + self.window);
        let may_stay = |(count, (other_index, other)): (usize, (usize, &TimerStart))| {
            count == CROWD || other_index < index && other.start + other.delay > timer.start
        };
        !timer.meets_outside && !between.enumerate().any(may_stay)
    }

    /// Whether falling due sooner lets a timer pass other work.
    fn reaching_matters(&self, reach: &Reach) -> bool {
        let later = &self.history.tasks[reach.tasks_before..];
        let mut nearby = later.iter().take_while(|task| task.time <= reach.time + self.window);
        self.is_crowded(reach.time)
            || nearby.any(|task| !task.is_timer)
            || self.can_overtake(reach.time)
    }

    fn timers_near(&self, time: u64) -> impl Iterator<Item = &TimerStart> {
        self.timers_due(time.saturating_sub(self.window), time + self.window)
            .map(|(_, timer)| timer)
    }

    fn is_crowded(&self, time: u64) -> bool {
        self.timers_near(time).nth(CROWD).is_some()
    }

    /// Whether timers near `time` both share and differ in their delays. A host that serves timers
    /// by delay may then run them out of the order of their deadlines.
    fn can_overtake(&self, time: u64) -> bool {
        let mut delays: Vec<Duration> = self.timers_near(time).map(|timer| timer.delay).collect();
        let count = delays.len();
        delays.order_by(Ord::cmp);
        delays.dedup();
        delays.len() > 1 && delays.len() < count
    }
}
