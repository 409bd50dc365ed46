//! Built-in objects and classes. A realm makes each from its table only when a program first looks at it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::property::WATCHED;
use super::shape::{EMPTY, LAZY_FUNCTION, LAZY_MEMBERS};
use super::{Attributes, Code, Function, FunctionInfo, FunctionKind, Intrinsic, Member};
use super::{get_cached, realm, symbol, throw};
use crate::heap::{Gc, JsStr, Literal, Managed, Native, Obj, Object, Result, Value, lit, traced};

/// Where each realm keeps its copy of one static thing. The place is assigned on first use.
#[derive(Default)]
pub struct RealmSlot(AtomicUsize);

impl RealmSlot {
    /// A place that is not yet assigned.
    pub const fn new() -> RealmSlot {
        RealmSlot(AtomicUsize::new(0))
    }

    /// The current realm's value, from `make` the first time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_or_init(&self, make: impl FnOnce() -> Object) -> Object {
        #[cold]
        #[inline(never)]
        fn init(slot: &RealmSlot, make: impl FnOnce() -> Object) -> Object {
            realm::keep_builtin(slot.place(), make())
        }
        // No realm keeps anything at zero.
        realm::builtin(self.0.load(Relaxed)).unwrap_or_else(|| init(self, make))
    }

    fn place(&self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        if self.0.load(Relaxed) == 0 {
            let _ = self.0.compare_exchange(0, NEXT.fetch_add(1, Relaxed), Relaxed, Relaxed);
        }
        self.0.load(Relaxed)
    }
}

/// A built-in object that is not a constructor: `Math`, a module, the prototype of an iterator.
pub struct Namespace {
    /// Its properties.
    pub members: &'static [Member],
    /// Further tables of properties.
    pub mixins: &'static [&'static [Member]],
    parent: Option<fn() -> Object>,
    tag: Option<&'static Literal>,
    enumerable: bool,
    slot: RealmSlot,
}

/// The inside of a namespace or a built-in prototype.
struct Lazy {
    table: &'static Namespace,
    class: Option<&'static Class>,
}
traced!(Lazy {});
impl Native for Lazy {}
impl Managed for Lazy {}

struct ClassRef(&'static Class);
traced!(ClassRef {});
impl Managed for ClassRef {}

impl Namespace {
    /// An object with these members.
    pub const fn new(members: &'static [Member]) -> Namespace {
        Namespace {
            members,
            mixins: &[],
            parent: None,
            tag: None,
            enumerable: false,
            slot: RealmSlot::new(),
        }
    }

    /// Adds further tables of members.
    pub const fn mixins(self, mixins: &'static [&'static [Member]]) -> Namespace {
        Namespace { mixins, ..self }
    }

    /// Sets the prototype, which is otherwise `Object.prototype`.
    pub const fn inherits(self, parent: fn() -> Object) -> Namespace {
        Namespace { parent: Some(parent), ..self }
    }

    /// Sets `Symbol.toStringTag`.
    pub const fn tag(self, tag: &'static Literal) -> Namespace {
        Namespace { tag: Some(tag), ..self }
    }

    /// Makes the members enumerable, as those of web interfaces and Node's modules are.
    pub const fn enumerable(self) -> Namespace {
        Namespace { enumerable: true, ..self }
    }

    /// Every member, mixins included.
    pub fn all_members(&self) -> impl Iterator<Item = &'static Member> + use<> {
        self.members.iter().chain(self.mixins.iter().copied().flatten())
    }

    /// The current realm's object.
    #[inline]
    pub fn object(&'static self) -> Object {
        self.slot.get_or_init(|| self.create(None, Some(self.parent())))
    }

    fn parent(&self) -> Object {
        self.parent.map_or_else(|| Intrinsic::ObjectPrototype.get(), |parent| parent())
    }

    fn create(&'static self, class: Option<&'static Class>, parent: Option<Object>) -> Object {
        Obj::allocate(LAZY_MEMBERS, parent, Lazy { table: self, class }, 0, []).into()
    }
}

/// A built-in constructor and its prototype.
pub struct Class {
    info: FunctionInfo,
    /// The constructor's own properties.
    pub statics: &'static [Member],
    /// The prototype's properties.
    pub instance: Namespace,
    /// The class that it extends.
    pub parent: Option<&'static Class>,
    is_root: bool,
    has_callable_prototype: bool,
    slot: RealmSlot,
}

impl Class {
    /// `construct` serves both `new` and a plain call, and makes its object with [`Call::new_prototype`].
    pub const fn new(name: &'static Literal, length: u32, construct: Code) -> Class {
        let info = FunctionInfo {
            kind: FunctionKind::Constructor,
            ..FunctionInfo::native(name, length, construct)
        };
        Class {
            info,
            statics: &[],
            instance: Namespace::new(&[]),
            parent: None,
            is_root: false,
            has_callable_prototype: false,
            slot: RealmSlot::new(),
        }
    }

    /// A class whose instances only the host can make.
    pub const fn illegal_constructor(name: &'static Literal) -> Class {
        Class::new(name, 0, |_| throw!(TypeError, "Illegal constructor"))
    }

    /// Sets the prototype's members.
    pub const fn members(mut self, members: &'static [Member]) -> Class {
        self.instance.members = members;
        self
    }

    /// Adds further tables of members to the prototype.
    pub const fn mixins(mut self, mixins: &'static [&'static [Member]]) -> Class {
        self.instance.mixins = mixins;
        self
    }

    /// Sets the constructor's members.
    pub const fn statics(self, statics: &'static [Member]) -> Class {
        Class { statics, ..self }
    }

    /// Sets the parent class.
    pub const fn extends(self, parent: &'static Class) -> Class {
        Class { parent: Some(parent), ..self }
    }

    /// For `Object`, whose prototype has no prototype.
    pub const fn root(self) -> Class {
        Class { is_root: true, ..self }
    }

    /// For `Function`, whose prototype is a function that does nothing.
    pub const fn callable_prototype(self) -> Class {
        Class { has_callable_prototype: true, ..self }
    }

    /// Gives instances the class's name as their `Symbol.toStringTag`.
    pub const fn tagged(mut self) -> Class {
        self.instance.tag = Some(self.info.name);
        self
    }

    /// Makes the members enumerable, as those of web interfaces are.
    pub const fn enumerable(mut self) -> Class {
        self.instance.enumerable = true;
        self
    }

    /// The constructor's name.
    pub const fn name(&self) -> &'static Literal {
        self.info.name
    }

    /// Whether `value` is this class's constructor.
    #[inline]
    pub fn is(&'static self, value: &Value) -> bool {
        value.as_function().is_some_and(|function| std::ptr::eq(function.info, &self.info))
    }

    /// The current realm's prototype.
    #[inline]
    pub fn prototype(&'static self) -> Object {
        self.instance.slot.get_or_init(|| {
            let parent = || self.parent.map_or_else(|| self.instance.parent(), Class::prototype);
            if !self.has_callable_prototype {
                return self.instance.create(Some(self), (!self.is_root).then(parent));
            }
            static NOTHING: FunctionInfo =
                FunctionInfo::native(lit!(""), 0, |_| Ok(Value::UNDEFINED));
            let members = Gc::new(Lazy { table: &self.instance, class: Some(self) });
            Obj::allocate(
                LAZY_MEMBERS,
                Some(parent()),
                Function { info: &NOTHING },
                0,
                [members.into()],
            )
            .into()
        })
    }

    /// The current realm's constructor.
    #[inline]
    pub fn constructor(&'static self) -> Object {
        self.slot.get_or_init(|| {
            let parent =
                self.parent.map_or_else(|| Intrinsic::FunctionPrototype.get(), Class::constructor);
            Obj::allocate(
                LAZY_MEMBERS,
                Some(parent),
                Function { info: &self.info },
                0,
                [Gc::new(ClassRef(self)).into()],
            )
            .into()
        })
    }

    /// SpeciesConstructor: the constructor for objects derived from `instance`, by default this class's.
    pub fn species_of(&'static self, instance: &Value) -> Result {
        let species = match get_cached!(instance, "constructor")? {
            constructor if constructor.is_undefined() => constructor,
            constructor if constructor.as_object().is_some() => {
                get_cached!(&constructor, &symbol::SPECIES)?
            }
            _ => return throw!(TypeError, "The .constructor property is not an object"),
        };
        match species {
            _ if species.is_nullish() => Ok(self.constructor().into()),
            _ if species.is_constructor() => Ok(species),
            _ => throw!(TypeError, "object.constructor[Symbol.species] is not a constructor"),
        }
    }
}

pub(super) fn materialize(object: &Object) {
    object.set_shape(EMPTY);
    if let Some(Lazy { table, class }) = object.lazy() {
        class.iter().for_each(|class| {
            object.define(lit!("constructor"), class.constructor(), Attributes::HIDDEN)
        });
        table
            .all_members()
            .for_each(|member| object.install(std::slice::from_ref(member), table.enumerable));
        table.tag.into_iter().for_each(|tag| {
            object.define(&symbol::TO_STRING_TAG, JsStr::from(tag), Attributes::CONFIGURABLE)
        });
    } else if let Some(ClassRef(class)) = object.first_capture() {
        object.define(lit!("length"), class.info.length, Attributes::CONFIGURABLE);
        object.define(lit!("name"), class.info.name, Attributes::CONFIGURABLE);
        object.define(lit!("prototype"), class.prototype(), Attributes::NONE);
        object.install(class.statics, class.instance.enumerable);
    }
    object.flags().set(object.flags().get() | WATCHED);
}

impl Object {
    /// Adds `members` as own properties.
    pub(crate) fn install(&self, members: &'static [Member], enumerable: bool) {
        members.iter().for_each(|member| {
            self.put_property(&member.key.into(), member.to_property(enumerable))
        });
    }

    /// Whether this is a function whose `length` and `name` are still those of its [`FunctionInfo`].
    #[inline]
    pub(crate) fn has_lazy_properties(&self) -> bool {
        self.shape() == LAZY_FUNCTION
    }

    pub(super) fn is_untouched_builtin(&self) -> bool {
        self.shape() == LAZY_MEMBERS && self.lazy().is_some_and(|lazy| !lazy.table.enumerable)
    }

    fn lazy(&self) -> Option<&Lazy> {
        self.downcast::<Lazy>().map(|lazy| &**lazy).or_else(|| self.first_capture())
    }

    fn first_capture<T: Managed>(&self) -> Option<&T> {
        self.as_function()?.captures().first()?.as_gc::<T>().map(|cell| &**cell)
    }
}
