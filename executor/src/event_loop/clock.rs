//! The one clock behind every time source, and the random numbers that go with it.

use std::{
    cell::{Cell, RefCell},
    fmt,
    ops::{Add, Sub},
    time::{Duration, Instant, SystemTime},
};

use super::{Config, Core, current, with_current};
use crate::runtime::Ranked;

/// What a task and a program's clock read cost in virtual time. Were they free, a busy-wait would
/// never end and a flood of tasks would never reach a timer.
const STEP_COST: Duration = Duration::from_micros(10);

/// How many readings of the clock in one turn make a busy-wait.
const BUSY_WAIT_READS: u64 = 16;

const NANOS_PER_MILLI: u64 = 1_000_000;

/// A moment on a loop's clock, counted from its start. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(u64);

impl Time {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const MAX: Self = Self(u64::MAX);

    pub(crate) fn from_millis(millis: u64) -> Self {
        Self(millis.saturating_mul(NANOS_PER_MILLI))
    }

    #[inline]
    pub(crate) fn after_millis(self, millis: impl Into<u64>) -> Self {
        Self(self.0.saturating_add(millis.into().saturating_mul(NANOS_PER_MILLI)))
    }

    pub(crate) fn whole_millis(self) -> u64 {
        self.0 / NANOS_PER_MILLI
    }

    pub(crate) fn as_millis_f64(self) -> f64 {
        self.0 as f64 / NANOS_PER_MILLI as f64
    }

    pub(crate) fn elapsed(self) -> Duration {
        Duration::from_nanos(self.0)
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    #[inline]
    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_nanos().try_into().unwrap_or(u64::MAX)))
    }
}

/// A time, and a serial number that breaks ties.
impl Ranked for (Time, u64) {
    fn rank(self) -> u128 {
        u128::from(self.0.0) << 64 | u128::from(self.1)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ms", self.whole_millis())
    }
}

impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}

pub(crate) struct Clock {
    /// When the real clock started; `None` under virtual time.
    started: Option<Instant>,
    virtual_now: Cell<Time>,
    /// How often the program has read the clock in this turn.
    reads: Cell<u64>,
    owes_task: Cell<bool>,
    /// The date at time zero, in milliseconds since 1970.
    origin: Cell<f64>,
    random: RefCell<fastrand::Rng>,
}

impl Clock {
    /// The date at which virtual time starts: 2025-01-01T00:00:00Z.
    const VIRTUAL_ORIGIN: f64 = 1_735_689_600_000.0;

    pub(super) fn new(config: &Config) -> Self {
        let (started, date, seed) = if config.is_virtual {
            (None, config.date, config.seed.or(Some(0)))
        } else {
            (Some(Instant::now()), config.date.or_else(|| Some(SystemTime::now())), config.seed)
        };
        Self {
            started,
            virtual_now: Cell::default(),
            reads: Cell::new(0),
            owes_task: Cell::new(false),
            origin: Cell::new(date.map_or(Self::VIRTUAL_ORIGIN, epoch_millis)),
            random: RefCell::new(seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)),
        }
    }

    /// A worker's clock: it starts where this one stands, and then moves on its own.
    pub(super) fn fork(&self) -> Self {
        Self {
            started: self.started,
            virtual_now: self.virtual_now.clone(),
            reads: Cell::new(0),
            owes_task: Cell::new(false),
            origin: self.origin.clone(),
            random: RefCell::new(self.random.borrow_mut().fork()),
        }
    }

    pub(crate) fn is_virtual(&self) -> bool {
        self.started.is_none()
    }

    #[inline]
    pub(crate) fn now(&self) -> Time {
        match self.started {
            Some(started) => Time::ZERO + started.elapsed(),
            None => self.virtual_now.get(),
        }
    }

    #[inline]
    pub(super) fn note_task(&self) {
        self.owes_task.set(true);
    }

    /// A task is paid for after its microtasks. A timer that either sets counts from the moment the
    /// task began, so a chain of timers does not drift.
    #[inline]
    pub(super) fn charge_for_last_task(&self) {
        if self.owes_task.take() {
            self.reads.set(0);
            self.charge_step();
        }
    }

    #[inline]
    fn charge_step(&self) {
        self.virtual_now.set(self.virtual_now.get() + STEP_COST);
    }

    /// Returns no earlier than `time`: virtual time jumps, and the real clock is waited for.
    #[inline]
    pub(crate) fn advance_to(&self, time: Time) {
        if self.is_virtual() {
            self.virtual_now.set(self.virtual_now.get().max(time));
        } else {
            std::thread::sleep(time - self.now());
        }
    }

    /// Makes the present moment have this date. Timers are not affected.
    pub(crate) fn set_date(&self, date: SystemTime) {
        self.origin.set(epoch_millis(date) - self.now().whole_millis() as f64);
    }

    pub(crate) fn set_seed(&self, seed: u64) {
        self.random.borrow_mut().seed(seed);
    }
}

fn epoch_millis(date: SystemTime) -> f64 {
    match date.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_micros() as f64 / 1e3,
        Err(before) => before.duration().as_micros() as f64 / -1e3,
    }
}

pub(crate) fn is_virtual() -> bool {
    current().clock.is_virtual()
}

/// The time, for the loop's own use: reading it is free.
pub(crate) fn now() -> Time {
    with_current(|core| core.clock.now())
}

/// The time, for a program: reading it costs a little virtual time.
pub(crate) fn read_clock() -> Time {
    let Core { clock, host, .. } = &*current();
    let now = clock.now();
    if clock.is_virtual() {
        clock.charge_step();
        clock.reads.set(clock.reads.get() + 1);
        if clock.reads.get() == BUSY_WAIT_READS {
            host.busy_wait_began();
        }
    }
    now
}

/// `Date.now()`: whole milliseconds since 1970.
pub(crate) fn read_date() -> f64 {
    (time_origin() + read_clock().as_millis_f64()).floor()
}

/// The date at time zero, in milliseconds since 1970.
pub(crate) fn time_origin() -> f64 {
    current().clock.origin.get()
}

/// `Math.random()`.
pub(crate) fn random() -> f64 {
    current().clock.random.borrow_mut().f64()
}

/// Lets time pass, running nothing, until it is `time`.
pub(crate) fn advance_to(time: Time) {
    current().clock.advance_to(time);
}

/// Blocks the loop for `duration`, as heavy work would.
pub(crate) fn busy(duration: Duration) {
    advance_to(now() + duration);
}
