//! A realm: the built-ins, global object and microtask queue of one loop.
//!
//! The current realm's state lives in a thread-local, where compiled code reaches it without a pointer. Entering a
//! realm swaps its state in.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::OnceLock;

use super::observe::Observer;
use super::{ErrorKind, Key, Member, global, shape, stack, symbol};
use crate::heap::InlineLocal;
use crate::heap::{JobQueue, Object, ObjectSlot, Slot, collect_if_foreign, lit, resume_held_panic};

/// The built-in objects that the language itself needs.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Intrinsic {
    ObjectPrototype,
    FunctionPrototype,
    ArrayPrototype,
    StringPrototype,
    NumberPrototype,
    BooleanPrototype,
    SymbolPrototype,
    PromisePrototype,
    IteratorPrototype,
    GeneratorPrototype,
    AsyncGeneratorPrototype,
    AsyncFunctionPrototype,
    GeneratorFunctionPrototype,
    AsyncGeneratorFunctionPrototype,
    /// The original `Array.prototype.values`.
    ArrayValues,
    /// The original `RegExp`.
    RegExpConstructor,
    /// The realm makes this one itself.
    Global,
    ErrorPrototype(ErrorKind),
}

const INTRINSICS: usize = 17 + ErrorKind::AggregateError as usize + 1;

impl Intrinsic {
    #[inline(always)]
    fn index(self) -> usize {
        match self {
            Intrinsic::ObjectPrototype => 0,
            Intrinsic::FunctionPrototype => 1,
            Intrinsic::ArrayPrototype => 2,
            Intrinsic::StringPrototype => 3,
            Intrinsic::NumberPrototype => 4,
            Intrinsic::BooleanPrototype => 5,
            Intrinsic::SymbolPrototype => 6,
            Intrinsic::PromisePrototype => 7,
            Intrinsic::IteratorPrototype => 8,
            Intrinsic::GeneratorPrototype => 9,
            Intrinsic::AsyncGeneratorPrototype => 10,
            Intrinsic::AsyncFunctionPrototype => 11,
            Intrinsic::GeneratorFunctionPrototype => 12,
            Intrinsic::AsyncGeneratorFunctionPrototype => 13,
            Intrinsic::ArrayValues => 14,
            Intrinsic::RegExpConstructor => 15,
            Intrinsic::Global => 16,
            Intrinsic::ErrorPrototype(kind) => 17 + kind as usize,
        }
    }

    /// The current realm's object.
    #[inline(always)]
    pub fn get(self) -> Object {
        with_state(|state| state.intrinsics[self.index()].get()).unwrap_or_else(|| self.create())
    }

    #[cold]
    #[inline(never)]
    #[expect(improper_ctypes_definitions, reason = "only so that callers need no unwinding code")]
    extern "C" fn create(self) -> Object {
        let object = if let Intrinsic::Global = self {
            global::create_global()
        } else {
            (realm_setup().intrinsic)(self)
        };
        with_state(|state| state.intrinsics[self.index()].replace(Some(object.clone())));
        object
    }

    /// Whether this is the direct prototype of `object`.
    #[inline(always)]
    pub fn is_prototype_of(self, object: &Object) -> bool {
        with_state(|state| state.intrinsics[self.index()].bits()) == object.prototype_bits()
    }
}

/// What a host puts in its realms.
pub struct RealmSetup {
    /// Finds the language's own built-ins. It is the same function for every host.
    pub intrinsic: fn(Intrinsic) -> Object,
    /// The globals. The first table that has a name wins.
    pub globals: &'static [&'static [Member]],
    /// The built-in modules, by their names without `node:`.
    pub modules: &'static [&'static [Member]],
    /// The global object's prototype, if not `Object.prototype`.
    pub global_prototype: Option<fn() -> Object>,
}

/// Everything that belongs to one realm.
pub(crate) struct State {
    pub microtasks: JobQueue,
    /// How many more microtasks may run.
    pub fuel: Cell<u64>,
    /// Whether an `await` may skip the queue when that is empty.
    pub may_skip_queue: Cell<bool>,
    pub halted: Cell<bool>,
    pub observed: Cell<bool>,
    pub calls_observed: Cell<bool>,
    pub has_rejections: Cell<bool>,
    tracks_origins: Cell<bool>,
    patched: Cell<bool>,
    /// What `then` and `await` carry over to their continuations.
    pub context: Slot,
    pub observer: RefCell<Option<Rc<dyn Observer>>>,
    intrinsics: [ObjectSlot; INTRINSICS],
    builtins: RefCell<Vec<Option<Object>>>,
    locals: RefCell<Vec<(TypeId, Rc<dyn Any>)>>,
    setup: Cell<Option<&'static RealmSetup>>,
}

impl State {
    const fn new(setup: Option<&'static RealmSetup>) -> State {
        State {
            microtasks: JobQueue::new(),
            fuel: Cell::new(u64::MAX),
            may_skip_queue: Cell::new(false),
            halted: Cell::new(false),
            observed: Cell::new(false),
            calls_observed: Cell::new(false),
            has_rejections: Cell::new(false),
            tracks_origins: Cell::new(false),
            patched: Cell::new(false),
            context: Slot::new(crate::heap::Value::UNDEFINED),
            observer: RefCell::new(None),
            intrinsics: [const { ObjectSlot::new() }; INTRINSICS],
            builtins: RefCell::new(Vec::new()),
            locals: RefCell::new(Vec::new()),
            setup: Cell::new(setup),
        }
    }

    fn swap(&self, other: &State) {
        macro_rules! swap {
            ($($field:ident),*) => {
                let State { $($field,)* context, intrinsics } = self;
                $($field.swap(&other.$field);)*
                context.set(other.context.replace(context.take()));
                for (mine, theirs) in intrinsics.iter().zip(&other.intrinsics) {
                    mine.replace(theirs.replace(mine.replace(None)));
                }
            };
        }
        swap!(
            microtasks,
            fuel,
            may_skip_queue,
            halted,
            observed,
            calls_observed,
            has_rejections,
            tracks_origins,
            patched,
            observer,
            builtins,
            locals,
            setup
        );
    }
}

thread_local! {
    static STATE: ManuallyDrop<State> = const { ManuallyDrop::new(State::new(None)) };
    /// Where the current realm's state goes when it is swapped out.
    static HOME: ManuallyDrop<RefCell<Option<Rc<State>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

/// For values that are used outside any loop: they get the language's built-ins and no globals.
static BARE_SETUP: OnceLock<RealmSetup> = OnceLock::new();

#[inline(always)]
pub(crate) fn with_state<R>(access: impl FnOnce(&State) -> R) -> R {
    STATE.with_inline(
        #[inline(always)]
        |state| access(state),
    )
}

/// One loop's world.
pub struct Realm(Rc<State>);

impl Realm {
    /// A realm in which nothing is made yet.
    pub fn new(setup: &'static RealmSetup) -> Realm {
        BARE_SETUP.get_or_init(|| {
            shape::guard_unlisted_keys();
            RealmSetup {
                intrinsic: setup.intrinsic,
                globals: &[],
                modules: &[],
                global_prototype: None,
            }
        });
        Realm(Rc::new(State::new(Some(setup))))
    }

    /// Has promises remember where they were made and what they wait for, at some cost in speed. Call it before entering.
    pub fn track_origins(&self) {
        self.0.tracks_origins.set(true);
    }

    /// Runs `body` with this as the thread's realm, on a large stack. Realms may nest, and entering the current one is free.
    pub fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        struct Leave(Option<Rc<State>>);
        impl Drop for Leave {
            fn drop(&mut self) {
                switch_to(self.0.take());
            }
        }
        if HOME.with(|home| home.borrow().as_ref().is_some_and(|home| Rc::ptr_eq(home, &self.0))) {
            return body();
        }
        // With no realm current, the thread's own state needs a home for the while.
        let has_home = HOME.with(|home| home.borrow().is_some());
        if !has_home {
            HOME.with(|home| home.replace(Some(Rc::new(State::new(None)))));
        }
        let _leave = Leave(switch_to(Some(self.0.clone())));
        let outcome = stack::with_large_stack(|| stack::with_empty_stack(body));
        resume_held_panic();
        outcome
    }
}

/// Returns the home of the state that was current.
fn switch_to(next: Option<Rc<State>>) -> Option<Rc<State>> {
    let next_is_realm = next.as_ref().is_some_and(|next| next.setup.get().is_some());
    let previous = HOME.with(|home| home.replace(next.clone().filter(|_| next_is_realm)));
    with_state(|state| previous.iter().chain(&next).for_each(|home| state.swap(home)));
    stack::refresh_limit();
    previous
}

impl Drop for Realm {
    fn drop(&mut self) {
        // Destructors may queue work or read the realm, so they run inside it, until nothing is left.
        let mut leftovers = true;
        let mut clear = || {
            while std::mem::take(&mut leftovers) {
                let old = State::new(with_state(|state| state.setup.get()));
                old.halted.set(true);
                with_state(|state| state.swap(&old));
                stack::refresh_limit();
                drop(old);
                collect_if_foreign();
                leftovers = with_state(|state| !state.microtasks.is_empty());
            }
        };
        let previous =
            HOME.with(|home| home.borrow().clone()).unwrap_or_else(|| Rc::new(State::new(None)));
        HOME.with(|home| home.replace(Some(previous)));
        let previous = switch_to(Some(self.0.clone()));
        clear();
        switch_to(previous);
        resume_held_panic();
    }
}

/// The current realm's setup.
///
/// # Panics
/// If no loop has been made yet.
pub fn realm_setup() -> &'static RealmSetup {
    with_state(|state| state.setup.get())
        .or(BARE_SETUP.get())
        .expect("JavaScript objects need an `EventLoop`")
}

/// The current realm's `T`, made on first use and dropped with the realm.
pub fn realm_local<T: Default + 'static>() -> Rc<T> {
    let id = TypeId::of::<T>();
    let find = |state: &State| {
        state.locals.borrow().iter().find(|local| local.0 == id).map(|local| local.1.clone())
    };
    with_state(find).and_then(|local| local.downcast().ok()).unwrap_or_else(|| {
        let local = Rc::new(T::default());
        with_state(|state| state.locals.borrow_mut().push((id, local.clone())));
        local
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn builtin(index: usize) -> Option<Object> {
    with_state(|state| state.builtins.borrow().get(index)?.clone())
}

#[cold]
pub(super) fn keep_builtin(index: usize, object: Object) -> Object {
    with_state(|state| {
        let mut builtins = state.builtins.borrow_mut();
        let length = builtins.len().max(index + 1);
        builtins.resize(length, None);
        builtins[index].get_or_insert(object).clone()
    })
}

/// Whether the program has left alone everything that shortcuts assume of built-ins: `then`, `constructor`, `resolve`,
/// species, the iteration protocol, elements on prototypes, and the prototypes' own prototypes.
#[inline(always)]
pub fn is_pristine() -> bool {
    with_state(|state| !state.patched.get())
}

#[cold]
pub(super) fn note_patch(key: Option<&Key>) {
    let names = [
        lit!("then"),
        lit!("constructor"),
        lit!("resolve"),
        lit!("next"),
        lit!("return"),
        lit!("exec"),
    ];
    let is_assumed = |key: &Key| {
        key.index().is_some() || key.is_symbol() || names.iter().any(|name| key.is(name))
    };
    if key.is_none_or(|key| {
        is_assumed(key) && !key.is(&symbol::TO_STRING_TAG) && !key.value().is_private_name()
    }) {
        with_state(|state| state.patched.set(true));
    }
}

/// Whether promises remember where they were made.
#[inline(always)]
pub fn tracks_origins() -> bool {
    with_state(|state| state.tracks_origins.get())
}
