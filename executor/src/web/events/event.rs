//! `Event`. One Rust type serves every subclass, whose attributes are a list of named fields.

use std::cell::{Cell, RefCell};

use super::{arguments, interface};
use crate::{
    console::shows,
    event_loop::now,
    heap::{JsStr, List, Literal, Native, Obj, Object, Result, Slot, Value, traced},
    runtime::{Call, Class, Key, Member, accessor, array_of, constant, get_cached, getter, method},
};

#[derive(Clone, Copy)]
pub(crate) enum Flag {
    Bubbles = 1,
    Cancelable = 1 << 1,
    Composed = 1 << 2,
    Trusted = 1 << 3,
    Canceled = 1 << 4,
    Stopped = 1 << 5,
    StoppedAtOnce = 1 << 6,
    Dispatching = 1 << 7,
    InPassiveListener = 1 << 8,
    /// From `document.createEvent`, until `initEvent`.
    Uninitialized = 1 << 9,
}

pub(crate) struct Event {
    /// The built-in class that made it.
    class: &'static Class,
    kind: RefCell<JsStr>,
    flags: Cell<u16>,
    time_stamp: f64,
    pub(super) phase: Cell<u32>,
    pub(super) target: Slot,
    pub(super) current_target: Slot,
    pub(super) path: RefCell<Vec<Object>>,
    /// Each name, followed by its value.
    fields: RefCell<List>,
}
traced!(Event { target, current_target, path, fields });
impl Native for Event {}

impl Event {
    fn create(prototype: Object, class: &'static Class, kind: JsStr) -> Obj<Event> {
        let event = Event {
            class,
            kind: RefCell::new(kind),
            flags: Cell::new(0),
            time_stamp: now().as_millis_f64(),
            phase: Cell::new(0),
            target: Slot::new(Value::NULL),
            current_target: Slot::new(Value::NULL),
            path: RefCell::default(),
            fields: RefCell::default(),
        };
        Obj::new(prototype, event)
    }

    /// An event that the host fires. It neither bubbles nor can be cancelled until told so.
    pub(crate) fn trusted(class: &'static Class, kind: &str) -> Obj<Event> {
        Event::create(class.prototype(), class, kind.into()).flagged(&[Flag::Trusted])
    }

    /// The event's `type`.
    pub(crate) fn kind(&self) -> JsStr {
        self.kind.borrow().clone()
    }

    pub(crate) fn target(&self) -> Value {
        self.target.get()
    }

    pub(crate) fn is(&self, flag: Flag) -> bool {
        self.flags.get() & flag as u16 != 0
    }

    pub(crate) fn set_flag(&self, flag: Flag, on: bool) {
        self.flags.set(self.flags.get() & !(flag as u16) | if on { flag as u16 } else { 0 });
    }

    /// Whether it was made by `class` or a subclass.
    pub(crate) fn is_a(&self, class: &Class) -> bool {
        lineage(self.class).any(|ancestor| std::ptr::eq(ancestor, class))
    }

    /// An attribute of a subclass as it was given, or `undefined`.
    pub(crate) fn field(&self, name: &'static Literal) -> Value {
        let fields = self.fields.borrow();
        let found =
            fields.as_chunks().0.iter().rfind(|[key, _]| Key::from_canonical(key.clone()).is(name));
        found.map(|[_, value]| value.clone()).unwrap_or_default()
    }

    pub(super) fn set_field(&self, name: &'static Literal, value: Value) {
        self.fields.borrow_mut().extend_from_slice(&[name.into(), value]);
    }

    pub(super) fn cancel(&self) {
        if self.is(Flag::Cancelable) && !self.is(Flag::InPassiveListener) {
            self.set_flag(Flag::Canceled, true);
        }
    }
}

impl Obj<Event> {
    pub(crate) fn flagged(self, flags: &[Flag]) -> Self {
        flags.iter().for_each(|&flag| self.set_flag(flag, true));
        self
    }

    /// Sets an attribute that the event's class declares.
    pub(crate) fn with(self, name: &'static Literal, value: impl Into<Value>) -> Self {
        self.set_field(name, value.into());
        self
    }
}

fn lineage(class: &'static Class) -> impl Iterator<Item = &'static Class> {
    std::iter::successors(Some(class), |class| class.parent)
}

/// The constructor of `class`: each of its own members, and its parents', is read from the options.
pub(crate) fn construct(call: &Call, class: &'static Class) -> Result {
    let prototype = call.new_prototype(class)?;
    if call.args.is_empty() {
        arguments::require(call, &class.name().to_string(), &["type"])?;
    }
    let event = Event::create(prototype, class, call.arg(0).to_js_string()?);
    let options = call.arg(1);
    if options.is_nullish() {
        return Ok(event.into());
    }
    if options.as_object().is_none() {
        return Err(arguments::wrong_type(
            call,
            &class.name().to_string(),
            (1, "options"),
            "object",
        ));
    }
    event.set_flag(Flag::Bubbles, get_cached!(options, "bubbles")?.is_truthy());
    event.set_flag(Flag::Cancelable, get_cached!(options, "cancelable")?.is_truthy());
    event.set_flag(Flag::Composed, get_cached!(options, "composed")?.is_truthy());
    for member in lineage(class)
        .filter(|class| class.parent.is_some())
        .flat_map(|class| class.instance.members)
    {
        let value = options.get_quickly(&member.key.into())?;
        if !value.is_undefined() {
            event.set_field(member.key, value);
        }
    }
    Ok(event.into())
}

fn read_flag(call: &Call, flag: Flag) -> Result {
    Ok(call.receiver::<Event>()?.is(flag).into())
}

fn change(call: &Call, change: impl FnOnce(&Event)) -> Result {
    change(call.receiver::<Event>()?);
    Ok(Value::UNDEFINED)
}

/// `initEvent(type, bubbles, cancelable)`.
pub(super) fn initialize(call: &Call) -> Result {
    let kind = call.arg(0).to_js_string()?;
    change(call, |event| {
        if !event.is(Flag::Dispatching) {
            event.kind.replace(kind);
            event.flags.set(event.flags.get() & Flag::Composed as u16);
            event.set_flag(Flag::Bubbles, call.arg(1).is_truthy());
            event.set_flag(Flag::Cancelable, call.arg(2).is_truthy());
            event.target.set(Value::NULL);
        }
    })
}

static PHASES: &[Member] = &[
    constant!("NONE", 0),
    constant!("CAPTURING_PHASE", 1),
    constant!("AT_TARGET", 2),
    constant!("BUBBLING_PHASE", 3),
];

pub(crate) static EVENT: Class = interface!("Event", 1, |call| construct(call, &EVENT))
    .statics(PHASES)
    .mixins(&[PHASES])
    .members(&[
        getter!("type", |call| Ok(call.receiver::<Event>()?.kind().into())),
        getter!("target", |call| Ok(call.receiver::<Event>()?.target())),
        getter!("srcElement", |call| Ok(call.receiver::<Event>()?.target())),
        getter!("currentTarget", |call| Ok(call.receiver::<Event>()?.current_target.get())),
        getter!("eventPhase", |call| Ok(call.receiver::<Event>()?.phase.get().into())),
        getter!("timeStamp", |call| Ok(call.receiver::<Event>()?.time_stamp.into())),
        getter!("bubbles", |call| read_flag(call, Flag::Bubbles)),
        getter!("cancelable", |call| read_flag(call, Flag::Cancelable)),
        getter!("composed", |call| read_flag(call, Flag::Composed)),
        getter!("isTrusted", |call| read_flag(call, Flag::Trusted)),
        getter!("defaultPrevented", |call| read_flag(call, Flag::Canceled)),
        accessor!(
            "returnValue",
            |call| Ok((!call.receiver::<Event>()?.is(Flag::Canceled)).into()),
            |call| if call.arg(0).is_truthy() {
                Ok(Value::UNDEFINED)
            } else {
                change(call, Event::cancel)
            }
        ),
        accessor!("cancelBubble", |call| read_flag(call, Flag::Stopped), |call| change(
            call,
            |event| {
                event.set_flag(Flag::Stopped, event.is(Flag::Stopped) || call.arg(0).is_truthy());
            }
        )),
        method!("composedPath", 0, |call| Ok(array_of(
            call.receiver::<Event>()?.path.borrow().clone()
        ))),
        shows!("type", "defaultPrevented", "cancelable", "timeStamp"),
        method!("initEvent", 1, initialize),
        method!("preventDefault", 0, |call| change(call, Event::cancel)),
        method!("stopPropagation", 0, |call| change(call, |event| event
            .set_flag(Flag::Stopped, true))),
        method!("stopImmediatePropagation", 0, |call| change(call, |event| {
            event.set_flag(Flag::Stopped, true);
            event.set_flag(Flag::StoppedAtOnce, true);
        })),
    ]);
