//! The `resolve` and `reject` functions of a promise (ECMAScript 27.2.1.3).

use std::cell::Cell;

use super::Promise;
use crate::heap::{InlineLocal, Obj, Result, Value};
use crate::runtime::{Call, native};

/// What the two functions of one pair share. The promise holds it until either is called.
pub(super) struct Ticket<'a>(&'a Obj<Promise>, f64);

impl Ticket<'_> {
    #[inline(always)]
    fn redeem(call: &Call, settle: impl FnOnce(&Obj<Promise>, Value)) -> Result {
        let promise = call.captured_object::<Promise>(0);
        if promise.second.bits() == call.capture(1).bits() {
            promise.second.take();
            promise.first.take();
            settle(promise, call.arg(0).clone());
        }
        Ok(Value::UNDEFINED)
    }

    #[inline(always)]
    fn captures(&self) -> [Value; 2] {
        [self.0.value().clone(), self.1.into()]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn resolve(&self) -> Value {
        native!("", 1, |call| Ticket::redeem(call, Obj::<Promise>::resolve), self.captures())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn reject(&self) -> Value {
        native!("", 1, |call| Ticket::redeem(call, Obj::<Promise>::reject), self.captures())
    }
}

impl Obj<Promise> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn issue_ticket(&self) -> Ticket<'_> {
        thread_local! {
            static NEXT: Cell<f64> = const { Cell::new(0.0) };
        }
        let number = NEXT.with_inline(|next| next.replace(next.get() + 1.0));
        self.second.set(number.into());
        self.note_origin();
        Ticket(self, number)
    }

    /// CreateResolvingFunctions: `[resolve, reject]`, of which only the first call counts.
    pub fn resolving_functions(&self) -> [Value; 2] {
        let ticket = self.issue_ticket();
        [ticket.resolve(), ticket.reject()]
    }
}
