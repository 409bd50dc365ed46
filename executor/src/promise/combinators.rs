//! `Promise.all`, `allSettled`, `any` and `race`: one algorithm (ECMAScript 27.2.4.1), which differs only in what each
//! does with an element's outcome.

use std::cell::{Cell, OnceCell, RefCell};

use super::constructor::{invoke_then, is_original};
use super::{Capability, Promise, context, promise_resolve};
use crate::heap::{Gc, Managed, Obj, Result, Throw, Trace, Tracer, Value, lit, traced};
use crate::runtime::microtasks::jobs_are_counted;
use crate::runtime::observe::{Cause, Work};
use crate::runtime::{
    Attributes, Call, ErrorKind, Iteration, Template, array_of, is_pristine, native, throw,
};

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    All,
    AllSettled,
    Any,
    Race,
}

impl Rule {
    /// Whether such an outcome is kept for the end. Any other settles the result at once.
    fn keeps(self, fulfilled: bool) -> bool {
        self == Rule::AllSettled || self == if fulfilled { Rule::All } else { Rule::Any }
    }
}

/// What is known of one element.
enum Element {
    /// A plain promise, whose reaction is the combination itself. Its outcome is read at the end.
    Watched(Obj<Promise>),
    /// Anything else, which has been given functions to call.
    Asked,
    Heard(Result),
}

impl Trace for Element {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Element::Watched(promise) => promise.trace(tracer),
            Element::Asked => {}
            Element::Heard(Ok(value)) => value.trace(tracer),
            Element::Heard(Err(thrown)) => thrown.trace(tracer),
        }
    }
}

struct Combination {
    rule: Rule,
    result: Capability,
    /// The `resolve` and `reject` that elements are given, if the result is plain and so has none of its own.
    functions: OnceCell<(Value, Value)>,
    is_decided: Cell<bool>,
    /// Empty for a race, which keeps nothing.
    elements: RefCell<Vec<Element>>,
    /// The elements not yet heard from, and one more until all are known.
    remaining: Cell<usize>,
    /// The watched promises that are still pending.
    pending: Cell<usize>,
}
traced!(Combination { result, functions, elements });

impl Managed for Combination {
    /// A watched promise has settled.
    fn run(this: Gc<Combination>, outcome: Result) -> Result<()> {
        if this.rule.keeps(outcome.is_ok()) {
            this.count_and_settle()
        } else {
            this.settle(outcome)
        }
    }
}

/// For a watched promise that has just settled: counts it now, if its job could do nothing more. That is so while another
/// watched promise is pending, because that one's job will come later.
#[inline]
pub(super) fn can_do_without_job(reaction: &Value, fulfilled: bool) -> bool {
    let Some(combination) = reaction.as_gc::<Combination>() else { return false };
    combination.pending.set(combination.pending.get() - 1);
    let is_counted =
        combination.pending.get() > 0 && combination.rule.keeps(fulfilled) && !jobs_are_counted();
    combination.remaining.set(combination.remaining.get() - usize::from(is_counted));
    is_counted
}

impl Combination {
    fn settle(&self, outcome: Result) -> Result<()> {
        if self.result.given_functions().is_none() && self.is_decided.replace(true) {
            Ok(())
        } else {
            self.result.settle(outcome)
        }
    }

    fn count_and_settle(&self) -> Result<()> {
        self.count_down().map_or(Ok(()), |outcome| self.settle(outcome))
    }

    /// The result, if that was the last element.
    fn count_down(&self) -> Option<Result> {
        self.remaining.set(self.remaining.get() - 1);
        if self.remaining.get() > 0 || self.rule == Rule::Race {
            return None;
        }
        let kept = array_of(self.elements.take().into_iter().map(|element| self.entry(element)));
        if self.rule != Rule::Any {
            return Some(Ok(kept));
        }
        let error = ErrorKind::AggregateError.create("All promises were rejected");
        error.define(lit!("errors"), kept, Attributes::HIDDEN);
        Some(Err(Throw::new(error)))
    }

    #[inline]
    fn entry(&self, element: Element) -> Value {
        static FULFILLED: Template = Template::new(&[lit!("status"), lit!("value")]);
        static REJECTED: Template = Template::new(&[lit!("status"), lit!("reason")]);
        let outcome = match element {
            Element::Watched(promise) => promise.outcome(),
            Element::Asked => None,
            Element::Heard(outcome) => Some(outcome),
        };
        match outcome.unwrap_or(Ok(Value::UNDEFINED)) {
            outcome if self.rule != Rule::AllSettled => outcome.unwrap_or_else(Throw::into_value),
            Ok(value) => FULFILLED.create([lit!("fulfilled").into(), value]),
            Err(thrown) => REJECTED.create([lit!("rejected").into(), thrown.into_value()]),
        }
    }

    /// What the functions that an element was given do. The second capture is its index, if the outcome is to be kept.
    fn hear(call: &Call, outcome: Result) -> Result {
        let this = call.captured::<Combination>(0);
        let Some(index) = call.capture(1).as_number() else {
            return this.settle(outcome).map(|()| Value::UNDEFINED);
        };
        match this.elements.borrow_mut().get_mut(index as usize) {
            Some(element @ Element::Asked) => *element = Element::Heard(outcome),
            _ => return Ok(Value::UNDEFINED),
        }
        this.count_and_settle().map(|()| Value::UNDEFINED)
    }
}

impl Gc<Combination> {
    fn hearing_functions(&self, index: Value) -> (Value, Value) {
        let captures = [self.value().clone(), index];
        (
            native!(
                "",
                1,
                |call| Combination::hear(call, Ok(call.arg(0).clone())),
                captures.clone()
            ),
            native!("", 1, |call| Combination::hear(call, Err(Throw::new(call.arg(0)))), captures),
        )
    }

    #[inline(always)]
    fn add(&self, element: impl FnOnce() -> Element) {
        self.remaining.set(self.remaining.get() + 1);
        if self.rule != Rule::Race {
            self.elements.borrow_mut().push(element());
        }
    }

    /// For when nobody could see the functions and the promise that `then` would involve.
    #[inline(always)]
    fn watch(&self, promise: &Obj<Promise>) {
        // A reaction that carries a context is not recognized when its promise settles.
        let is_pending = !promise.is_settled() && context::is_empty();
        self.pending.set(self.pending.get() + usize::from(is_pending));
        promise.subscribe(self.value().clone());
        self.add(|| Element::Watched(promise.clone()));
    }

    /// Watches the plain promises that `items` starts with, which runs no code, and returns how many those are.
    fn watch_leading(&self, items: &[Value]) -> usize {
        if self.rule != Rule::Race {
            self.elements.borrow_mut().reserve(items.len());
        }
        items
            .iter()
            .map_while(Value::as_plain_promise)
            .inspect(|promise| self.watch(promise))
            .count()
    }

    /// Has `promise`, which may be anything, report through its `then`.
    #[inline(never)]
    fn ask(&self, promise: &Value) -> Result<()> {
        let index = self.elements.borrow().len();
        self.add(|| Element::Asked);
        let (resolve, reject) = self.result.given_functions().unwrap_or_else(|| {
            self.functions.get_or_init(|| self.hearing_functions(Value::UNDEFINED))
        });
        let (keep_value, keep_reason) = self.hearing_functions(index.into());
        let on_fulfilled = if self.rule.keeps(true) { &keep_value } else { resolve };
        let on_rejected = if self.rule.keeps(false) { &keep_reason } else { reject };
        invoke_then(promise, on_fulfilled, on_rejected).map(drop)
    }

    /// `resolve` is the constructor's, unless that is known to be the original.
    fn add_item(&self, item: Value, constructor: &Value, resolve: Option<&Value>) -> Result<()> {
        let promise = match resolve {
            Some(resolve) => resolve.call(constructor, &[item])?,
            None => promise_resolve(item)?.into(),
        };
        match promise.as_plain_promise().filter(|_| is_original(constructor)) {
            Some(promise) => self.watch(promise),
            None => self.ask(&promise)?,
        }
        Ok(())
    }

    fn add_all(&self, constructor: &Value, iterable: &Value) -> Result<()> {
        let resolve = if is_original(constructor) && is_pristine() {
            None
        } else {
            Some(constructor.get(lit!("resolve"))?)
        };
        if resolve.as_ref().is_some_and(|resolve| !resolve.is_function()) {
            return throw!(TypeError, "Promise resolve or reject function is not callable");
        }
        let iteration = Iteration::start(iterable, "")?;
        if let Some(items) =
            iteration.array().filter(|_| resolve.is_none()).and_then(|array| array.dense())
        {
            iteration.skip(self.watch_leading(&items));
        }
        while let Some(item) = iteration.step()? {
            iteration.close_on_throw(self.add_item(item, constructor, resolve.as_ref()))?;
        }
        self.count_down().map_or(Ok(()), |outcome| self.settle(Ok(outcome?)))
    }
}

pub(super) fn describe(reaction: &Value) -> Option<Work> {
    let name = match reaction.as_gc::<Combination>()?.rule {
        Rule::All => "Promise.all",
        Rule::AllSettled => "Promise.allSettled",
        Rule::Any => "Promise.any",
        Rule::Race => "Promise.race",
    };
    Some(Work::new(Cause::Combinator).detail(name))
}

fn combine(call: &Call, rule: Rule) -> Result {
    let combination = Gc::new(Combination {
        rule,
        result: Capability::new(call.this)?,
        functions: OnceCell::new(),
        is_decided: Cell::new(false),
        elements: RefCell::default(),
        remaining: Cell::new(1),
        pending: Cell::new(0),
    });
    combination.result.promise.downcast().into_iter().for_each(Obj::<Promise>::note_origin);
    if let Err(thrown) = combination.add_all(call.this, call.arg(0)) {
        combination.settle(Err(thrown))?;
    }
    Ok(combination.result.promise.clone())
}

pub(super) fn all(call: &Call) -> Result {
    combine(call, Rule::All)
}

pub(super) fn all_settled(call: &Call) -> Result {
    combine(call, Rule::AllSettled)
}

pub(super) fn any(call: &Call) -> Result {
    combine(call, Rule::Any)
}

pub(super) fn race(call: &Call) -> Result {
    combine(call, Rule::Race)
}
