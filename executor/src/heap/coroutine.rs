//! A suspended function: a Rust future, stored in one cell with the object that drives it.
//!
//! The future holds no values across a suspension. They sit in its [`Frame`], where the collector can see them.

use std::cell::{Cell, UnsafeCell};
use std::future::Future;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{Context, Poll, Waker};

use super::cell::{Header, VTable};
use super::instance::Instance;
use super::{Native, Obj, Object, Result, ShapeId, Slot, Throw, Trace, Tracer, Value};

/// What goes with a value into or out of a coroutine. Those that can go in come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Signal {
    /// In: carry on with this value.
    Next,
    /// In: throw this. Out: the body threw.
    Throw,
    /// In: return this from the `yield`. Out: the body returned.
    Return,
    /// Out: wait for this.
    Await,
    /// Out: wait for the next result of this async iteration.
    Pull,
    /// Out: yield this.
    Yield,
    /// Out: wait for this, and then yield its value.
    YieldAwaited,
    /// Out: yield this result object as it is, for `yield*`.
    Forward,
}

impl Signal {
    /// Whether the body has to wait for what it handed out.
    #[inline(always)]
    pub fn is_wait(self) -> bool {
        matches!(self, Signal::Await | Signal::Pull)
    }

    /// The input that continues a coroutine with `outcome`.
    #[inline]
    pub fn carrying(outcome: Result) -> (Signal, Value) {
        match outcome {
            Ok(value) => (Signal::Next, value),
            Err(thrown) => (Signal::Throw, thrown.into_raw()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Suspended,
    Running,
    RunningAsMicrotask,
    Ended,
}

/// The part of a frame that does not depend on its size.
pub struct Channel {
    signal: Cell<Signal>,
    state: Cell<State>,
    value: Slot,
    /// The function being run, and its receiver. Only the end of the body empties them, so the body may borrow from them.
    callee: Slot,
    this: Slot,
}

/// What the body of an async function or a generator works with.
#[repr(C)]
pub struct Frame<const N: usize> {
    channel: Channel,
    /// The arguments, then each value that lives across a suspension.
    pub slots: [Slot; N],
}

impl<const N: usize> std::ops::Deref for Frame<N> {
    type Target = Channel;

    #[inline(always)]
    fn deref(&self) -> &Channel {
        &self.channel
    }
}

impl Channel {
    #[inline(always)]
    fn new([callee, this]: [Value; 2]) -> Channel {
        Channel {
            signal: Cell::new(Signal::Next),
            state: Cell::new(State::Suspended),
            value: Slot::default(),
            callee: Slot::new(callee),
            this: Slot::new(this),
        }
    }

    /// Hands `value` to the driver. The future gives what the driver sends back.
    #[inline(always)]
    pub fn suspend(&self, signal: Signal, value: Value) -> Suspension<'_> {
        self.offer(signal, value);
        self.resumed()
    }

    /// The first half of [`Channel::suspend`]. Compiled code drops its temporaries between the two.
    #[inline(always)]
    pub fn offer(&self, signal: Signal, value: Value) {
        self.signal.set(signal);
        // Whoever was sent the last value took it, so there is nothing to drop.
        std::mem::forget(self.value.replace(value));
    }

    /// The second half of [`Channel::suspend`].
    #[inline(always)]
    pub fn resumed(&self) -> Suspension<'_> {
        Suspension(self)
    }

    /// Whether the last suspension ended with a request to return.
    #[inline]
    pub fn is_returning(&self) -> bool {
        self.signal.get() == Signal::Return
    }

    /// Whether the body runs as a microtask, with nothing else on the stack.
    #[inline(always)]
    pub(crate) fn is_microtask(&self) -> bool {
        self.state.get() == State::RunningAsMicrotask
    }

    /// Sets what [`Channel::is_returning`] says.
    pub(crate) fn set_returning(&self, returning: bool) {
        self.signal.set(if returning { Signal::Return } else { Signal::Next });
    }

    /// The function being run.
    #[inline(always)]
    pub fn callee(&self) -> &Value {
        // SAFETY: only the body can reach a channel, and the slot is not written until the body is dropped.
        unsafe { self.callee.peek() }
    }

    /// Its `this`.
    #[inline(always)]
    pub fn this(&self) -> &Value {
        // SAFETY: as for the function.
        unsafe { self.this.peek() }
    }
}

/// The future behind each `await` and `yield`.
pub struct Suspension<'a>(&'a Channel);

impl Future for Suspension<'_> {
    type Output = Result;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, _: &mut Context) -> Poll<Result> {
        // Not a `match`, which would become a jump table at every `await`.
        let signal = self.0.signal.get();
        if signal > Signal::Return {
            return Poll::Pending;
        }
        let value = self.0.value.take();
        Poll::Ready(if signal == Signal::Throw { Err(Throw::new(value)) } else { Ok(value) })
    }
}

/// It starts with its channel, whatever its type.
#[repr(C)]
struct Coroutine<F, const N: usize> {
    /// Holds no values once the body has ended.
    frame: ManuallyDrop<Frame<N>>,
    /// Initialized until the frame says that the body has ended.
    future: UnsafeCell<MaybeUninit<F>>,
}

impl<F, const N: usize> Drop for Coroutine<F, N> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        fn abandon<F, const N: usize>(this: &mut Coroutine<F, N>) {
            // SAFETY: the future is initialized, and goes before the frame that it borrows.
            unsafe {
                this.future.get_mut().assume_init_drop();
                ManuallyDrop::drop(&mut this.frame);
            }
        }
        if self.frame.state.get() != State::Ended {
            abandon(self);
        }
    }
}

impl<F, const N: usize> Trace for Coroutine<F, N> {
    fn trace(&self, tracer: &mut Tracer) {
        self.frame.callee().trace(tracer);
        self.frame.this().trace(tracer);
        self.frame.value.trace(tracer);
        self.frame.slots.trace(tracer);
    }
}

impl<F: Future<Output = Result> + 'static, const N: usize> Coroutine<F, N> {
    /// # Safety
    /// `header` is a live `Instance<T, Self>`.
    unsafe fn resume<T>(
        header: NonNull<Header>,
        signal: Signal,
        value: Value,
        is_microtask: bool,
    ) -> (Signal, Value) {
        // SAFETY: passed on from the caller.
        let Coroutine { future, frame } =
            unsafe { &header.cast::<Instance<T, Self>>().as_ref().extra };
        let running = if is_microtask { State::RunningAsMicrotask } else { State::Running };
        assert!(
            frame.state.get() == State::Suspended,
            "a coroutine was resumed while running, or after its end"
        );
        frame.state.set(running);
        frame.offer(signal, value);
        // SAFETY: it was suspended, so there is a future and this is its only borrow. A cell never moves.
        let body = unsafe { Pin::new_unchecked((*future.get()).assume_init_mut()) };
        match body.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => {
                frame.state.set(State::Suspended);
                (frame.signal.get(), frame.value.take())
            }
            Poll::Ready(outcome) => {
                frame.state.set(State::Ended);
                // SAFETY: it is dropped this once, since the frame now says so.
                unsafe { (*future.get()).assume_init_drop() };
                for slot in &frame.slots {
                    slot.take();
                }
                frame.callee.take();
                frame.this.take();
                outcome.map_or_else(
                    |thrown| (Signal::Throw, thrown.into_raw()),
                    |value| (Signal::Return, value),
                )
            }
        }
    }

    /// # Safety
    /// The future that `start` makes is the only thing that keeps the frame it is given. `start` allocates no cell.
    #[inline(always)]
    unsafe fn allocate<T: Native>(
        place: (ShapeId, Option<Object>),
        (data, constants, slots): (T, [Value; 2], [Value; N]),
        start: impl FnOnce(&'static Frame<N>) -> F,
    ) -> Obj<T> {
        let vtable =
            const { &VTable { resume: Some(Self::resume::<T>), ..Instance::<T, Self>::VTABLE } };
        // SAFETY: the extra part is written here. The frame stays in place until the future has been dropped.
        unsafe {
            let object =
                ManuallyDrop::new(Instance::<T, Self>::allocate(vtable, place, data, 0, []));
            let coroutine =
                &raw mut (*object.object().0.pointer().cast::<Instance<T, Self>>().as_ptr()).extra;
            let frame = (&raw mut (*coroutine).frame).cast::<Frame<N>>();
            (&raw mut (*frame).channel).write(Channel::new(constants));
            (&raw mut (*frame).slots).cast::<[Value; N]>().write(slots);
            (&raw mut (*coroutine).future).cast::<F>().write(start(&*frame));
            ManuallyDrop::into_inner(object)
        }
    }
}

impl<T: Native> Obj<T> {
    /// The slot of the function that the object's coroutine runs, until its end.
    #[inline(always)]
    fn callee_slot(&self) -> Option<&Slot> {
        self.0.0.header().vtable.resume?;
        // SAFETY: a cell that can be resumed has a coroutine as its extra part.
        Some(&unsafe { self.0.0.view::<Instance<T, Channel>>() }.extra.callee)
    }

    /// The function that the object's coroutine runs; `undefined` if it has none, or after its end.
    pub(crate) fn coroutine_callee(&self) -> Value {
        self.callee_slot().map(Slot::get).unwrap_or_default()
    }

    /// The Rust data of that function.
    #[inline(always)]
    pub(crate) fn coroutine_callee_data<F: Native + Copy>(&self) -> Option<F> {
        // SAFETY: copying runs no other code.
        unsafe { self.callee_slot()?.peek() }.downcast().map(|callee| **callee)
    }

    /// An object that carries a coroutine. `body` is an `async fn`, which starts at the first [`Object::resume`].
    #[inline(always)]
    pub(crate) fn with_coroutine<const N: usize>(
        place: (ShapeId, Option<Object>),
        data: T,
        callee_and_this: [Value; 2],
        slots: [Value; N],
        body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
    ) -> Obj<T> {
        // SAFETY: `body` works for any lifetime, so only its future can keep the frame. Calling it runs none of its code.
        unsafe {
            Coroutine::allocate(
                place,
                (data, callee_and_this, slots),
                #[inline(always)]
                |frame| body(frame),
            )
        }
    }
}

impl Object {
    /// Runs the object's coroutine to its next suspension or its end.
    ///
    /// # Panics
    /// If it has none, or that is running or has ended.
    #[inline(always)]
    pub(crate) fn resume(
        &self,
        signal: Signal,
        value: Value,
        is_microtask: bool,
    ) -> (Signal, Value) {
        let resume = self.0.header().vtable.resume.expect("the object carries a coroutine");
        // SAFETY: a cell is given to its own vtable, and `self` keeps it alive.
        unsafe { resume(self.0.pointer(), signal, value, is_microtask) }
    }
}
