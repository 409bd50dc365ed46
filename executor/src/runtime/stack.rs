//! The JavaScript call stack: what is running and where, and the limits on its depth.

use std::cell::Cell;

use super::observe::{self, Event};
use super::{ErrorKind, FunctionInfo, Position, Site, with_state};
use crate::heap::{InlineLocal, USES_SYSTEM_HEAP, stack_address, with_room_to_release};
use crate::heap::{Result, ScopedStack, Throw, Value};

/// Near what Node and Chromium allow for a small function.
const MAX_DEPTH: u32 = 10_400;
/// Only the pages that are touched cost memory. Debug builds have large frames. Valgrind pays for every page.
const STACK_BYTES: usize =
    if cfg!(target_pointer_width = "64") && !USES_SYSTEM_HEAP { 256 << 20 } else { 32 << 20 };
/// Left for the Rust code that runs after the last check.
const RED_ZONE: usize = 4 << 20;
/// A limit that every call fails, which sends it down the slow path.
const DIVERT: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Activation {
    function: &'static FunctionInfo,
    caller_position: Position,
}

struct Stack {
    activations: ScopedStack<Activation>,
    position: Cell<Position>,
    depth: Cell<u32>,
    /// The lowest address for a call; zero when not on a large stack.
    floor: Cell<usize>,
    /// `floor`, or [`DIVERT`].
    limit: Cell<usize>,
}

thread_local! {
    static STACK: Stack = const {
        Stack {
            activations: ScopedStack::empty(),
            position: Cell::new(Position { line: 0, column: 0 }),
            depth: Cell::new(0),
            floor: Cell::new(0),
            limit: Cell::new(DIVERT),
        }
    };
}

/// Notes the position that the running function has reached.
#[inline(always)]
pub fn at(line: u32, column: u32) {
    STACK.with_inline(|stack| stack.position.set(Position { line, column }));
}

/// The line and the column of an operation.
#[derive(Clone, Copy)]
pub enum At {
    /// In a function that is on the stack.
    Here(u32, u32),
    /// In a leaf: a function that calls nothing except from slow paths, and so is put on the stack only by those.
    InLeaf(&'static FunctionInfo, u32, u32),
}

/// Runs the slow path of an operation. Only that can throw or call anything, so only that notes the position.
#[inline(always)]
pub fn rarely<R>(place: At, slowly: impl FnOnce() -> Result<R>) -> Result<R> {
    #[cold]
    #[inline(never)]
    fn in_leaf<R>(
        leaf: &'static FunctionInfo,
        (line, column): (u32, u32),
        slowly: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        let noting = || {
            at(line, column);
            slowly()
        };
        let top = STACK.with_inline(|stack| stack.activations.top());
        if top.is_some_and(|top| std::ptr::eq(top.function, leaf)) {
            noting()
        } else {
            activate_in_room(leaf, noting)
        }
    }
    std::hint::cold_path();
    let outcome = match place {
        At::Here(line, column) => {
            at(line, column);
            slowly()
        }
        At::InLeaf(leaf, line, column) => in_leaf(leaf, (line, column), slowly),
    };
    // Otherwise LLVM merges this result with the quick path's, and then tests that for a throw as well.
    outcome.map_err(std::hint::black_box)
}

/// Call after anything that decides whether calls take the slow path.
pub(super) fn refresh_limit() {
    let divert = is_halted() || observe::wants_calls();
    STACK.with_inline(|stack| {
        stack.limit.set(if divert || stack.floor.get() == 0 { DIVERT } else { stack.floor.get() })
    });
}

/// Runs `body` on a stack large enough for JavaScript. Nested uses share one stack, and so cost nothing.
pub fn with_large_stack<R>(body: impl FnOnce() -> R) -> R {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            STACK.with_inline(|stack| stack.floor.set(self.0));
            refresh_limit();
        }
    }
    let floor = STACK.with_inline(|stack| stack.floor.get());
    if floor != 0 && (floor..floor + STACK_BYTES).contains(&stack_address()) {
        return body();
    }
    on_new_stack(|| {
        let _restore =
            Restore(STACK.with_inline(|stack| {
                stack.floor.replace(stack_address() + RED_ZONE - STACK_BYTES)
            }));
        refresh_limit();
        with_room_to_release(body)
    })
}

fn on_new_stack<R>(body: impl FnOnce() -> R) -> R {
    cfg_select! {
        any(target_arch = "x86_64", all(unix, target_arch = "aarch64")) => {
            let stack = corosensei::stack::DefaultStack::new(STACK_BYTES);
            corosensei::on_stack(stack.expect("there is address space for a stack"), body)
        }
        _ => { stacker::grow(STACK_BYTES, body) }
    }
}

/// Runs `body` as if no JavaScript were running, for a loop inside a callback of another.
pub(super) fn with_empty_stack<R>(body: impl FnOnce() -> R) -> R {
    STACK.with_inline(|stack| stack.activations.with_none(body))
}

#[cold]
pub(super) fn overflow() -> Throw {
    ErrorKind::RangeError.throw("Maximum call stack size exceeded")
}

/// Counts one more level of calls while it lives.
struct Deeper<'a>(&'a Stack, u32);

impl Deeper<'_> {
    #[inline(always)]
    fn new(stack: &Stack) -> Deeper<'_> {
        Deeper(stack, stack.depth.replace(stack.depth.get() + 1))
    }
}

impl Drop for Deeper<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.depth.set(self.1);
    }
}

impl Stack {
    fn check(&self) -> Result<()> {
        match self.depth.get() >= MAX_DEPTH || stack_address() < self.floor.get() {
            _ if is_halted() => Err(Throw::HALT),
            true => Err(overflow()),
            false => Ok(()),
        }
    }
}

/// Whether a call can be made on the stack as it is, with nobody to tell.
#[inline(always)]
pub fn has_room() -> bool {
    STACK.with_inline(|stack| stack.depth.get() < MAX_DEPTH && stack_address() >= stack.limit.get())
}

/// Runs `body` as a call of `function`. `arguments` are only for an observer.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn activate<R>(
    function: &'static FunctionInfo,
    arguments: &[Value],
    body: impl FnOnce() -> Result<R>,
) -> Result<R> {
    if has_room() {
        return activate_in_room(function, body);
    }
    std::hint::cold_path();
    divert(function, arguments, body)
}

/// As [`activate`], for a job of the loop while [`calls_are_plain`]. It has no caller, and all of the stack.
#[inline(always)]
pub fn activate_job<R>(function: &'static FunctionInfo, body: impl FnOnce() -> R) -> R {
    let activation = Activation { function, caller_position: Position::default() };
    STACK.with_inline(
        #[inline(always)]
        |stack| stack.activations.with_pushed(activation, body),
    )
}

/// [`activate`] without its checks.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn activate_in_room<R>(function: &'static FunctionInfo, body: impl FnOnce() -> R) -> R {
    STACK.with_inline(
        #[inline(always)]
        |stack| {
            let caller_position = stack.position.get();
            let deeper = Deeper::new(stack);
            let outcome =
                stack.activations.with_pushed(Activation { function, caller_position }, body);
            drop(deeper);
            stack.position.set(caller_position);
            outcome
        },
    )
}

#[cold]
#[inline(never)]
fn divert<R>(
    function: &'static FunctionInfo,
    arguments: &[Value],
    body: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let (mut body, mut outcome) = (Some(body), None);
    activate_slowly(function, arguments, &mut || {
        body.take().is_some_and(|body| outcome.insert(body()).is_err())
    })?;
    outcome.unwrap_or(Err(Throw::HALT))
}

/// `body` returns whether it threw.
#[cold]
#[inline(never)]
fn activate_slowly(
    function: &'static FunctionInfo,
    arguments: &[Value],
    body: &mut dyn FnMut() -> bool,
) -> Result<()> {
    with_large_stack(|| {
        STACK.with_inline(Stack::check)?;
        let observed = observe::wants_calls();
        if observed {
            observe::emit(|| Event::Call { function, arguments });
        }
        let threw = activate_in_room(function, body);
        if observed {
            observe::emit(|| Event::Return { threw });
        }
        Ok(())
    })
}

/// Runs one level of a built-in's own recursion, or throws the `RangeError` for too many.
pub fn recurse<R>(body: impl FnOnce() -> Result<R>) -> Result<R> {
    STACK.with_inline(|stack| {
        stack.check()?;
        let _deeper = Deeper::new(stack);
        body()
    })
}

/// How many calls may nest from here without [`activate`]: none if calls are being observed.
#[inline]
pub fn spare_depth() -> u32 {
    STACK.with_inline(|stack| {
        if stack.limit.get() == DIVERT { 0 } else { MAX_DEPTH.saturating_sub(stack.depth.get()) }
    })
}

/// Whether the run is neither halted nor observed, so that a call with no need of the stack can do without [`activate`].
#[inline(always)]
pub fn calls_are_plain() -> bool {
    STACK.with_inline(|stack| stack.limit.get() != DIVERT)
}

/// Whether no function, compiled or built in, is running.
#[inline]
pub fn stack_is_empty() -> bool {
    STACK.with_inline(|stack| stack.activations.top().is_none())
}

#[inline]
fn find_site<R>(mut visit: impl FnMut(Site) -> Option<R>) -> Option<R> {
    STACK.with_inline(|stack| {
        let mut reached = stack.position.get();
        stack.activations.find_map(|Activation { function, caller_position }| {
            let position = std::mem::replace(&mut reached, caller_position);
            function.source.and_then(|_| visit(Site { function, position }))
        })
    })
}

/// Where the innermost compiled function has got to.
#[inline]
pub fn current_site() -> Option<Site> {
    find_site(Some)
}

/// Up to `limit` compiled functions that are running, innermost first.
pub fn call_stack(limit: usize) -> Vec<Site> {
    let mut sites = Vec::new();
    find_site(|site| {
        sites.extend((sites.len() < limit).then_some(site));
        (sites.len() >= limit).then_some(())
    });
    sites
}

/// Ends the run: every later call fails, and so does the caller, with the throw that this returns.
pub fn halt() -> Throw {
    set_halted(true);
    Throw::HALT
}

/// Sets or lifts the halt. A host lifts it to run its exit listeners.
pub fn set_halted(halted: bool) {
    with_state(|state| state.halted.set(halted));
    refresh_limit();
}

/// Whether the run has ended.
#[inline]
pub fn is_halted() -> bool {
    with_state(|state| state.halted.get())
}

thread_local! {
    /// The identity of the value that a `throw` statement last threw, and where that was.
    static LAST_THROW: Cell<(u64, Option<Site>)> = const { Cell::new((0, None)) };
}

/// Remembers where `value` is being thrown, since only an error object knows its own place.
pub fn note_throw(value: &Value) -> Result<()> {
    LAST_THROW.set((value.bits(), current_site()));
    Ok(())
}

/// Where `value` was thrown, if it is what was thrown last.
pub fn throw_site(value: &Value) -> Option<Site> {
    let (thrown, site) = LAST_THROW.get();
    site.filter(|_| thrown == value.bits())
}
