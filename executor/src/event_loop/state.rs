//! One loop's state, and which loop is running on this thread.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    ops::Deref,
    rc::Rc,
};

use super::{
    Chooser, Config, Ending, Host, Settings,
    budget::{Allowance, Budget},
    clock::Clock,
    output::Output,
    outside::Outside,
    tasks::Tasks,
    timeline::Timeline,
};
use crate::{
    heap::{InlineLocal, Lent},
    runtime::Realm,
};

const NO_LOOP: &str = "no event loop is running on this thread: call this inside \
    `EventLoop::block_on`, a script, or `Running::enter`";

thread_local! {
    static CURRENT: Lent<Rc<Core>> = const { Lent::none() };
}

/// One event loop. Methods that run or queue anything must be called inside [`Core::enter`].
pub(crate) struct Core {
    pub(crate) host: Rc<dyn Host>,
    pub(crate) clock: Clock,
    pub(crate) output: Output,
    pub(super) chooser: Option<Rc<Chooser>>,
    pub(super) timeline: Timeline,
    /// Whether the task that was just picked is a timer's.
    pub(super) task_is_timer: Cell<bool>,
    pub(super) budget: Budget,
    pub(super) outside: Outside,
    pub(super) settings: Settings,
    pub(crate) ending: RefCell<Ending>,
    pub(super) end_hooks: RefCell<Vec<Box<dyn FnOnce()>>>,
    pub(super) tasks: Tasks,
    is_fuelled: Cell<bool>,
    pub(crate) has_written: Cell<bool>,
    pub(super) has_buffered: Cell<bool>,
    realm: OwnRealm,
}

impl Core {
    pub(crate) fn new(
        host: Rc<dyn Host>,
        config: &Config,
        chooser: Option<Rc<Chooser>>,
    ) -> Rc<Self> {
        let (clock, output) = (Clock::new(config), Output::new(config.captures));
        let budget = Allowance::of(config);
        let mut core = Self::assemble(host, clock, output, Outside::new(), chooser, budget);
        core.settings = config.settings.clone();
        if config.is_virtual {
            core.realm.track_origins();
        }
        Rc::new(core)
    }

    pub(super) fn assemble(
        host: Rc<dyn Host>,
        clock: Clock,
        output: Output,
        outside: Outside,
        chooser: Option<Rc<Chooser>>,
        budget: Allowance,
    ) -> Self {
        Self {
            realm: OwnRealm(Some(Realm::new(host.realm_setup()))),
            host,
            clock,
            output,
            chooser,
            timeline: Timeline::default(),
            task_is_timer: Cell::new(false),
            budget: Budget::new(budget),
            outside,
            settings: Settings::default(),
            ending: RefCell::default(),
            end_hooks: RefCell::default(),
            tasks: Tasks::default(),
            is_fuelled: Cell::new(false),
            has_written: Cell::new(false),
            has_buffered: Cell::new(false),
        }
    }

    /// Makes this the thread's current loop while `action` runs. Loops may nest.
    pub(crate) fn enter<R>(self: &Rc<Self>, action: impl FnOnce() -> R) -> R {
        let (mut action, mut result) = (Some(action), None);
        self.enter_erased(&mut || result = action.take().map(|action| action()));
        result.expect("the action ran")
    }

    fn enter_erased(self: &Rc<Self>, action: &mut dyn FnMut()) {
        super::flush_output();
        let inside = || {
            let _flush = FlushOnLeaving;
            self.realm.enter(|| {
                if !self.is_fuelled.replace(true) {
                    self.budget.fill_tank();
                }
                action()
            })
        };
        CURRENT.with(|current| current.lend(Some(self), inside));
    }
}

/// A realm runs its last destructors inside itself, where an enclosing loop must not seem current:
/// what they queued for that loop would be lost with the realm.
struct OwnRealm(Option<Realm>);

impl Deref for OwnRealm {
    type Target = Realm;

    fn deref(&self) -> &Realm {
        self.0.as_ref().expect("it is taken only when dropped")
    }
}

impl Drop for OwnRealm {
    fn drop(&mut self) {
        CURRENT.with(|current| current.lend(None, || self.0 = None));
    }
}

/// Also when a panic passes through.
struct FlushOnLeaving;

impl Drop for FlushOnLeaving {
    fn drop(&mut self) {
        super::flush_output();
    }
}

/// Like [`try_current`] for hot paths: it changes no count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn try_with_current<R>(action: impl FnOnce(Option<&Rc<Core>>) -> R) -> R {
    CURRENT.with_inline(|current| current.with(action))
}

/// Like [`current`] for hot paths: it changes no count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn with_current<R>(action: impl FnOnce(&Rc<Core>) -> R) -> R {
    try_with_current(|core| action(core.expect(NO_LOOP)))
}

#[inline]
pub(crate) fn try_current() -> Option<Rc<Core>> {
    try_with_current(|core| core.cloned())
}

/// The loop that is running on this thread.
///
/// # Panics
///
/// If there is none.
#[inline]
#[track_caller]
pub(crate) fn current() -> Rc<Core> {
    try_current().expect(NO_LOOP)
}

/// The current loop's host, if it is an `H`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn host<H: Host>() -> Option<Rc<H>> {
    let host: Rc<dyn Any> = try_with_current(|core| Some(core?.host.clone()))?;
    host.downcast().ok()
}
