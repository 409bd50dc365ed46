//! Workers: loops of their own, with their own clocks.
//!
//! On the real clock a worker has a thread. Under virtual time it shares its parent's thread,
//! chooser and output: between the parent's tasks it catches up with the parent's clock, and a post
//! from one to the other arrives at the time it was sent. That makes every run the same.

use std::{
    cell::{Cell, RefCell},
    io,
    rc::Rc,
    thread,
};

use super::{Door, Outside, Remote};
use crate::{
    event_loop::{Core, Host, Limit, Time, Turn, budget::Allowance, current, fail, stop},
    heap::Result,
    runtime::closure_job,
};

type Start = Box<dyn FnOnce() -> Result<()> + Send>;

/// Takes the exit code.
type OnExit = Box<dyn FnOnce(i32)>;

/// The exit code of a worker that was terminated or panicked.
const ABORTED: i32 = 1;

/// The parent's view of a worker.
pub(crate) struct Worker {
    id: u64,
    remote: Remote,
    is_referenced: Cell<bool>,
    on_exit: Cell<Option<OnExit>>,
    /// Under virtual time, until it ends.
    local: RefCell<Option<Rc<Core>>>,
    /// Under virtual time, until it starts.
    start: RefCell<Option<Start>>,
}

/// Starts a loop under `host` whose first task is `start`. It ends when nothing keeps it alive, so
/// one that listens for messages holds a [`KeepAlive`](super::KeepAlive). `on_exit` is then called
/// with its exit code, as a posted action is, after all that the worker posted. The parent stays
/// alive while the worker has work, not while it merely listens.
pub(crate) fn spawn_worker(
    host: fn() -> Rc<dyn Host>,
    start: impl FnOnce() -> Result<()> + Send + 'static,
    on_exit: impl FnOnce(i32) + 'static,
) -> io::Result<Rc<Worker>> {
    let parent = current();
    let family = parent.outside.family;
    let door = Door::new(family);
    let worker = Rc::new(Worker {
        id: parent.outside.new_id(),
        remote: door.remote.clone(),
        is_referenced: Cell::new(true),
        on_exit: Cell::new(Some(Box::new(on_exit))),
        local: RefCell::new(None),
        start: RefCell::new(None),
    });
    let outside = move || Outside { family, door: door.into(), ..Outside::new() };
    let (clock, output) = (parent.clock.fork(), parent.output.clone());
    if clock.is_virtual() {
        let (chooser, budget) = (parent.chooser.clone(), parent.budget.allowance);
        let core = Rc::new(Core::assemble(host(), clock, output, outside(), chooser, budget));
        worker.local.replace(Some(core));
        worker.start.replace(Some(Box::new(start)));
    } else {
        let (id, remote) = (worker.id, parent.remote());
        worker.set_referenced(true);
        thread::Builder::new().name("jsloop worker".to_owned()).spawn(move || {
            let core = Rc::new(Core::assemble(
                host(),
                clock,
                output,
                outside(),
                None,
                Allowance::UNLIMITED,
            ));
            let mut exit = ExitNotice { id, code: ABORTED, parent: remote, own: core.remote() };
            exit.code = core.enter(|| run_on_thread(&core, Box::new(start)));
        })?;
    }
    parent.outside.workers.borrow_mut().push(worker.clone());
    Ok(worker)
}

/// Tells the parent that a worker's thread has ended, also if it panicked.
struct ExitNotice {
    id: u64,
    code: i32,
    parent: Remote,
    own: Remote,
}

impl Drop for ExitNotice {
    fn drop(&mut self) {
        announce_exit(&self.parent, self.id, self.code);
        self.own.set_parent(None);
    }
}

fn announce_exit(parent: &Remote, id: u64, code: i32) {
    parent.post(move || {
        let core = current();
        let ended =
            core.outside.workers.borrow_mut().extract_if(.., |worker| worker.id == id).next();
        if let Some(on_exit) = ended.and_then(|worker| worker.on_exit.take()) {
            on_exit(code);
        }
    });
}

fn run_on_thread(core: &Core, start: Start) -> i32 {
    begin(core, start);
    while core.run_out(Limit::None) == Turn::Stalled {
        core.remote().rest();
        core.park(None);
    }
    core.finish().exit_code.unwrap_or_default()
}

fn begin(core: &Core, start: Start) {
    core.run_task(closure_job(start));
    core.checkpoint();
}

impl Worker {
    /// Reaches the worker's loop.
    pub(crate) fn remote(&self) -> &Remote {
        &self.remote
    }

    /// Sets whether the worker's work keeps the current loop, its parent, alive.
    pub(crate) fn set_referenced(&self, is_referenced: bool) {
        self.is_referenced.set(is_referenced);
        let parent = current();
        if !parent.clock.is_virtual() {
            self.remote.set_parent(is_referenced.then(|| parent.remote()));
        }
    }

    /// Ends the worker after its current task. The exit is reported without waiting for that.
    pub(crate) fn terminate(&self) {
        announce_exit(&current().remote(), self.id, ABORTED);
        self.stop();
    }

    pub(super) fn stop(&self) {
        if let Some(core) = self.local.take() {
            core.enter(|| core.abandon());
        }
        self.remote.post(|| drop(stop(ABORTED)));
        self.remote.set_parent(None);
    }

    pub(super) fn keeps_parent_alive(&self) -> bool {
        self.is_referenced.get() && self.next_deadline().is_some()
    }

    /// Under virtual time, when the worker next has something to do.
    pub(super) fn next_deadline(&self) -> Option<Time> {
        let core = self.local.borrow().clone()?;
        if self.start.borrow().is_some() {
            return Some(core.clock.now());
        }
        core.enter(|| match core.is_alive() {
            true => core.next_deadline().map(|deadline| deadline.max(core.clock.now())),
            false => Some(core.clock.now()),
        })
    }

    /// Under virtual time, runs what the worker does up to the time on its parent's clock.
    fn catch_up(&self, parent: &Core) {
        let Some(core) = self.local.borrow().clone() else { return };
        let failure = core.enter(|| {
            if let Some(start) = self.start.take() {
                begin(&core, start);
            }
            let turn = core.run_out(Limit::Until(parent.clock.now()));
            if !matches!(turn, Turn::Idle | Turn::Stopped) {
                return None;
            }
            self.local.take();
            let ending = core.finish();
            announce_exit(&parent.remote(), self.id, ending.exit_code.unwrap_or_default());
            ending.failure
        });
        if let Some(report) = failure {
            fail(format!("a worker failed: {}", report.lines().next().unwrap_or_default()));
        }
    }
}

impl Core {
    pub(super) fn run_workers(&self) {
        if self.clock.is_virtual() {
            let workers = self.outside.workers.borrow().clone();
            workers.iter().for_each(|worker| worker.catch_up(self));
        }
    }
}
