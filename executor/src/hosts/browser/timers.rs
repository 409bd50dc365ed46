//! Delayed tasks, `setTimeout` and `setInterval`:
//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers>.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use super::{
    Browser, browser,
    task::{Action, Origin, Scheduled},
};
use crate::{
    event_loop::{Time, current, now},
    heap::{Gc, Result, Value, traced},
    runtime::{
        Call, Member, SortedMap, global_object, method,
        observe::{self, Cause, Event},
        throw,
    },
    web::events::arguments,
};

/// A timer set from deeper than this waits for at least [`CLAMPED_DELAY`].
const DEEPEST_UNCLAMPED_LEVEL: u8 = 5;
const CLAMPED_DELAY: u32 = 4;

#[derive(Default)]
pub(super) struct Timers {
    /// Every delayed task, by deadline and then by age.
    waiting: RefCell<SortedMap<(Time, u64), Gc<Scheduled>>>,
    /// How many of them keep the loop alive.
    alive: Cell<usize>,
    by_id: RefCell<SortedMap<i32, Gc<Scheduled>>>,
    last_id: Cell<i32>,
    /// The nesting level of the running task: 0 unless it is a timer.
    pub(super) level: Cell<u8>,
}

impl Timers {
    pub(super) fn first(&self) -> Option<Gc<Scheduled>> {
        self.waiting.borrow().first().map(|(_, task)| task.clone())
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        self.waiting.borrow().first().map(|((due, _), _)| due)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.alive.get() > 0
    }

    pub(super) fn remove(&self, task: &Scheduled) {
        if self.waiting.borrow_mut().remove((task.due.get(), task.serial.get())).is_some() {
            self.alive.set(self.alive.get() - usize::from(task.keeps_alive));
        }
    }

    /// The delay of a timer that the running task sets, and the level of that timer.
    fn nest(&self, millis: u32) -> (Duration, u8) {
        let level = self.level.get();
        let millis =
            if level > DEEPEST_UNCLAMPED_LEVEL { millis.max(CLAMPED_DELAY) } else { millis };
        (Duration::from_millis(millis.into()), level.saturating_add(1))
    }
}

impl Browser {
    pub(super) fn delay_until(&self, task: &Gc<Scheduled>, due: Time) {
        task.due.set(due);
        task.serial.set(self.ready.next_serial());
        self.timers.waiting.borrow_mut().insert((due, task.serial.get()), task.clone());
        self.timers.alive.set(self.timers.alive.get() + usize::from(task.keeps_alive));
        observe::emit(|| Event::Waiting { work: task.work(), due: Some(due.as_millis_f64()) });
    }

    pub(super) fn queue_due_timers(&self, now: Time) {
        while let Some(task) = self.timers.first().filter(|task| task.due.get() <= now) {
            self.timers.remove(&task);
            self.ready.push(task);
        }
    }

    /// When the loop will next be needed, idle callbacks aside.
    pub(super) fn next_timer_or_frame(&self) -> Option<Time> {
        self.timers.next_deadline().into_iter().chain(self.frames.due()).min()
    }
}

/// What a timeout or an interval does.
#[derive(Clone)]
pub(super) struct Callback {
    function: Value,
    arguments: Box<[Value]>,
    id: i32,
    level: u8,
    /// For an interval, in milliseconds.
    period: Option<u32>,
}
traced!(Callback { function, arguments });

impl Callback {
    pub(super) fn run(self, browser: &Browser, task: &Gc<Scheduled>) -> Result<()> {
        browser.timers.level.set(self.level);
        match self.period {
            Some(millis) => self.repeat(browser, task, millis),
            None => drop(browser.timers.by_id.borrow_mut().remove(self.id)),
        }
        if !self.function.is_function() {
            return Ok(());
        }
        self.function.call(&global_object(), &self.arguments).map(drop)
    }

    /// Chromium arms the next tick before the callback runs, for the next point of the original grid.
    fn repeat(&self, browser: &Browser, task: &Gc<Scheduled>, millis: u32) {
        let (period, level) = browser.timers.nest(millis);
        task.action.replace(Action::Timer(Callback { level, ..self.clone() }));
        if period.is_zero() {
            task.due.set(now());
            return browser.ready.push(task.clone());
        }
        let now = now();
        let lateness = (now - task.due.get()).as_nanos() % period.as_nanos();
        let due = now + (period - Duration::from_nanos(lateness as u64));
        current().make_way_for_timer(due);
        browser.delay_until(task, due);
    }
}

fn set(call: &Call, repeats: bool) -> Result {
    arguments::require(call, "Window", &["handler"])?;
    let function = call.arg(0);
    // Anything else is evaluated as code. `setTimeout(f(), 0)` usually passes `undefined`, which does nothing.
    if function.as_string().is_some_and(|code| !code.is_empty()) {
        let name = call.callee.info.name;
        return throw!(
            Error,
            "jsloop does not support a string of code in `{name}`: pass a function"
        );
    }
    let millis = call.arg(1).to_int32()?.max(0).unsigned_abs();
    let browser = browser();
    let (delay, level) = browser.timers.nest(millis);
    let id = browser.timers.last_id.get().checked_add(1).unwrap_or(1);
    browser.timers.last_id.set(id);
    let cause =
        if repeats { Cause::Interval(millis.into()) } else { Cause::Timeout(millis.into()) };
    let (arguments, period) = (call.args_from(2).into(), repeats.then_some(millis));
    let callback = Callback { function: function.clone(), arguments, id, level, period };
    let task = browser
        .schedule(Scheduled::new(Origin::calling(cause, function), Action::Timer(callback)), delay);
    browser.timers.by_id.borrow_mut().insert(id, task);
    Ok(id.into())
}

fn clear(call: &Call) -> Result {
    let (id, browser) = (call.arg(0).to_int32()?, browser());
    let task = browser.timers.by_id.borrow_mut().remove(id);
    task.iter().for_each(|task| browser.cancel(task));
    Ok(Value::UNDEFINED)
}

pub(super) static GLOBALS: &[Member] = &[
    method!("setTimeout", 1, |call| set(call, false)),
    method!("setInterval", 1, |call| set(call, true)),
    method!("clearTimeout", 0, clear),
    method!("clearInterval", 0, clear),
];
