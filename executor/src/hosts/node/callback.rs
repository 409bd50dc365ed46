//! What a `Timeout` or an `Immediate` calls, in two words.

use std::cell::RefCell;

use crate::{
    heap::{Gc, Job, Managed, Result, Slot, Value, prefetch, traced},
    runtime::array_of,
};

pub(super) struct Callback {
    /// A function, a [`HeldJob`], or `undefined` once cleared.
    target: Slot,
    /// A hole for none, the argument itself for one, and otherwise a list.
    arguments: Slot,
}
traced!(Callback { target, arguments });

struct ArgumentList(Box<[Value]>);
traced!(ArgumentList { 0 });
impl Managed for ArgumentList {}

struct HeldJob(RefCell<Option<Job>>);
traced!(HeldJob { 0 });
impl Managed for HeldJob {}

impl Callback {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(function: &Value, arguments: &[Value]) -> Self {
        let arguments = match arguments {
            [] => Value::HOLE,
            [only] => only.clone(),
            several => Gc::new(ArgumentList(several.into())).into(),
        };
        Self { target: Slot::new(function.clone()), arguments: Slot::new(arguments) }
    }

    pub(super) fn for_job(job: Job) -> Self {
        Self::new(Gc::new(HeldJob(RefCell::new(Some(job)))).value(), &[])
    }

    /// The function, if it calls one.
    pub(super) fn function(&self) -> Value {
        Some(self.target.get()).filter(Value::is_function).unwrap_or_default()
    }

    /// The arguments as an array, or `undefined` if there are none.
    pub(super) fn arguments(&self) -> Value {
        let as_array = |arguments: &[Value]| (!arguments.is_empty()).then(|| array_of(arguments));
        self.with_arguments(as_array).filter(|_| !self.is_cleared()).unwrap_or_default()
    }

    #[inline]
    fn with_arguments<R>(&self, read: impl FnOnce(&[Value]) -> R) -> R {
        let arguments = self.arguments.get();
        read(match arguments.as_gc::<ArgumentList>() {
            Some(list) => &list.0,
            None if arguments.is_hole() => &[],
            None => std::slice::from_ref(&arguments),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn call(&self, this: &Value) -> Result<()> {
        let target = self.target.get();
        match target.as_function() {
            Some(function) => {
                self.with_arguments(|arguments| function.call_as_job(this, arguments)).map(drop)
            }
            None => {
                target.as_gc::<HeldJob>().and_then(|held| held.0.take()).map_or(Ok(()), Job::run)
            }
        }
    }

    /// Starts to load what it calls into the processor's cache.
    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch(self.target.bits());
    }

    #[inline]
    pub(super) fn is_cleared(&self) -> bool {
        self.target.is_empty()
    }

    #[inline]
    pub(super) fn clear(&self) {
        self.target.take();
        self.arguments.take();
    }
}
