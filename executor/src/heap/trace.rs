//! How the collector sees the references that a cell holds.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ptr::NonNull;

use super::cell::Header;
use super::{Gc, JsStr, Kind, Obj, Object, Throw, Value};

/// Shows the collector each value that `self` owns, once, and does nothing else.
///
/// A value left out acts as a root, so a cycle through it leaks. Values behind an `Rc` are shared, not owned: leave
/// them out. Mutable values belong in a [`Slot`](super::Slot) or a `RefCell`, which the collector empties to break cycles.
pub trait Trace {
    /// Visits the owned values.
    fn trace(&self, tracer: &mut Tracer);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Takes away the counts that cells hold of each other.
    Subtract,
    /// Gives them back, and lists the cells met.
    Reach,

    /// Empties mutable places.
    Clear,
}

/// One pass of the collector.
pub struct Tracer {
    pub(super) pass: Pass,
    pub(super) reached: Vec<NonNull<Header>>,
    /// Values visited: a measure of the buffers that cells own.
    pub(super) visited: usize,
}

pub(super) const MARK: u8 = 0x80;

impl Kind {
    /// Strings and symbols cannot be part of a cycle, so the collector passes them by.
    #[inline]
    pub(super) fn is_traced(self) -> bool {
        self > Kind::Symbol
    }
}

impl Header {
    /// Returns whether it is.
    #[inline]
    pub(super) fn uncount_if_traced(&self) -> bool {
        if self.kind.is_traced() {
            self.count.set(self.count.get().wrapping_sub(1));
        }
        self.kind.is_traced()
    }

    /// Returns whether the cell was unmarked.
    #[inline]
    pub(super) fn mark(&self) -> bool {
        self.size_class.replace(self.size_class.get() | MARK) & MARK == 0
    }
}

impl Tracer {
    /// Whether mutable places are to be emptied instead of visited.
    #[inline]
    pub fn is_clearing(&self) -> bool {
        self.pass == Pass::Clear
    }
}

impl Trace for Value {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visited += 1;
        let Some(cell) = self.cell() else { return };
        let header = cell.header();
        match tracer.pass {
            Pass::Subtract => _ = header.uncount_if_traced(),
            Pass::Reach if header.kind.is_traced() => {
                header.count.set(header.count.get().wrapping_add(1));
                if header.mark() {
                    tracer.reached.push(cell.pointer());
                }
            }
            _ => {}
        }
    }
}

/// Implements [`Trace`] by visiting the listed fields: `traced!(Timer { callback, arguments });`.
macro_rules! traced {
    ($type:ty { $($field:tt),* $(,)? }) => {
        impl $crate::heap::Trace for $type {
            #[inline]
            fn trace(&self, _tracer: &mut $crate::heap::Tracer) {
                $($crate::heap::Trace::trace(&self.$field, _tracer);)*
            }
        }
    };
}
pub(crate) use traced;

traced!(() {});
traced!(bool {});
traced!(u32 {});
traced!(u64 {});
traced!(usize {});
traced!(f64 {});
traced!(String {});
traced!(JsStr {});

impl Trace for Object {
    fn trace(&self, tracer: &mut Tracer) {
        self.value().trace(tracer);
    }
}

impl Trace for Throw {
    fn trace(&self, tracer: &mut Tracer) {
        self.raw().trace(tracer);
    }
}

impl<T> Trace for Obj<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.value().trace(tracer);
    }
}

impl<T> Trace for Gc<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.value().trace(tracer);
    }
}

impl<T: Copy> Trace for Cell<T> {
    fn trace(&self, _: &mut Tracer) {}
}

impl<T: Trace + Default> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.is_clearing() {
            let contents = self.try_borrow_mut().map(|mut contents| std::mem::take(&mut *contents));
            drop(contents);
        } else if let Ok(contents) = self.try_borrow() {
            contents.trace(tracer);
        }
    }
}

impl<T: Trace> Trace for OnceCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.get().into_iter().for_each(|item| item.trace(tracer));
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &mut Tracer) {
        (**self).trace(tracer);
    }
}

macro_rules! trace_each_item {
    ($($collection:ty),*) => {$(
        impl<T: Trace> Trace for $collection {
            fn trace(&self, tracer: &mut Tracer) {
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}
trace_each_item!([T], Vec<T>, VecDeque<T>, Option<T>);

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}
