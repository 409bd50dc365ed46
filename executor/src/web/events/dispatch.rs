//! Taking an event to its listeners: <https://dom.spec.whatwg.org/#dispatching-events>.

use super::{
    ERROR_EVENT, Event, Flag, TargetHooks,
    arguments::is_node,
    listeners::{Listener, may_listen, snapshot, snapshot_all},
};
use crate::{
    event_loop::run_callback,
    heap::{Obj, Object, Result, Slot, Throw, Value, lit},
    runtime::{global_object, is_halted, native, realm_local},
};

const CAPTURING: u32 = 1;
const AT_TARGET: u32 = 2;
const BUBBLING: u32 = 3;

#[derive(Default)]
struct CurrentEvent(Slot);

/// `window.event`.
pub(crate) fn current_event() -> Value {
    realm_local::<CurrentEvent>().0.get()
}

impl Obj<Event> {
    /// Dispatches the event, and says whether it was left uncancelled. What a listener throws goes
    /// to the host, so `Err` only means that the run has ended.
    pub(crate) fn fire(&self, target: &Object) -> Result<bool> {
        (TargetHooks::of(target).unwrap_or(TargetHooks::PLAIN).dispatch)(target, self)?;
        Ok(!self.is(Flag::Canceled))
    }

    /// Dispatches along `path`, which leads from the target to the outermost of its ancestors.
    pub(crate) fn dispatch_along(&self, path: Vec<Object>) -> Result<()> {
        self.dispatch_as(&path[0].clone(), path)
    }

    /// As [`Self::dispatch_along`], with another object shown as the event's `target`.
    pub(crate) fn dispatch_as(&self, target: &Object, path: Vec<Object>) -> Result<()> {
        self.target.set(target.clone().into());
        self.set_flag(Flag::Dispatching, true);
        let length = path.len();
        self.path.replace(path);
        if is_node() {
            self.visit_as_node(target);
        } else {
            let current = realm_local::<CurrentEvent>();
            let outer = current.0.replace(self.clone().into());
            let bubbles_to = if self.is(Flag::Bubbles) { length } else { 1 };
            (0..length).rev().for_each(|index| self.visit(index, true));
            (0..bubbles_to).for_each(|index| self.visit(index, false));
            current.0.set(outer);
            self.set_flag(Flag::Stopped, false);
            self.set_flag(Flag::StoppedAtOnce, false);
        }
        self.end_dispatch();
        if is_halted() { Err(Throw::HALT) } else { Ok(()) }
    }

    fn end_dispatch(&self) {
        self.set_flag(Flag::Dispatching, false);
        self.phase.set(0);
        self.current_target.set(Value::NULL);
        self.path.take();
    }

    #[inline]
    fn visit(&self, index: usize, capture: bool) {
        let target = self.path.borrow().get(index).filter(|target| may_listen(target)).cloned();
        if let Some(target) = target.filter(|_| !self.is(Flag::Stopped)) {
            self.visit_listeners(&target, index, capture);
        }
    }

    #[inline(never)]
    fn visit_listeners(&self, target: &Object, index: usize, capture: bool) {
        for listener in
            snapshot(target, &self.kind(), capture).iter().filter_map(Value::as_gc::<Listener>)
        {
            self.phase.set(match (index, capture) {
                (0, _) => AT_TARGET,
                (_, true) => CAPTURING,
                (_, false) => BUBBLING,
            });
            self.current_target.set(target.clone().into());
            self.notify(target, listener, |result| {
                // Only for a window's `onerror` is it `true` that cancels.
                if listener.is_handler() && result.as_bool() == Some(self.is_global_error(target)) {
                    self.cancel();
                }
                Ok(())
            });
        }
    }

    /// Node has one live list with no phases, and finds each listener's successor before calling it.
    fn visit_as_node(&self, target: &Object) {
        let listeners_from = |serial| {
            let newest_first = snapshot_all(target, &self.kind()).into_iter().rev();
            newest_first.take_while(|listener| listener.serial >= serial).collect::<Vec<_>>()
        };
        self.phase.set(AT_TARGET);
        self.current_target.set(target.clone().into());
        let mut waiting = listeners_from(0);
        while let Some(listener) = waiting.pop() {
            if waiting.is_empty() {
                waiting = listeners_from(listener.serial + 1);
            }
            self.notify(target, &listener, |result| {
                // In Node the event looks finished from the second listener on.
                self.end_dispatch();
                report_rejection(&result)
            });
        }
    }

    fn notify(
        &self,
        target: &Object,
        listener: &Listener,
        returned: impl FnOnce(Value) -> Result<()>,
    ) {
        let callback = listener.callback.get();
        if callback.is_undefined() || self.is(Flag::StoppedAtOnce) {
            return;
        }
        if listener.once {
            listener.remove_from(target);
        }
        self.set_flag(Flag::InPassiveListener, listener.passive);
        run_callback(|| {
            let event = std::slice::from_ref(self.value());
            returned(if !callback.is_function() {
                let method = if listener.is_handler() {
                    None
                } else {
                    callback.get_method(lit!("handleEvent"))?
                };
                method.map_or(Ok(Value::UNDEFINED), |method| method.call(&callback, event))?
            } else if listener.is_handler() && self.is_global_error(target) {
                let fields = [
                    lit!("message"),
                    lit!("filename"),
                    lit!("lineno"),
                    lit!("colno"),
                    lit!("error"),
                ];
                callback.call(target, &fields.map(|name| self.field(name)))?
            } else {
                callback.call(target, event)?
            })
        });
        self.set_flag(Flag::InPassiveListener, false);
    }

    fn is_global_error(&self, target: &Object) -> bool {
        self.is_a(&ERROR_EVENT) && self.kind() == *"error" && *target == global_object()
    }
}

/// Node treats the rejection of an async listener as if the listener had thrown.
fn report_rejection(result: &Value) -> Result<()> {
    let then = if result.is_nullish() { Value::UNDEFINED } else { result.get(lit!("then"))? };
    if then.is_function() {
        let rethrow = native!(
            "",
            1,
            |call| {
                run_callback(|| Err(Throw::new(call.arg(0))));
                Ok(Value::UNDEFINED)
            },
            []
        );
        then.call(result, &[Value::UNDEFINED, rethrow])?;
    }
    Ok(())
}
