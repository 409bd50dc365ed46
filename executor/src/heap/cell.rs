//! The header that every cell starts with, and counted references to cells.

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem;
use std::num::NonZeroU64;
use std::ops::Deref;
use std::ptr::{self, NonNull};

use super::coroutine::Signal;
use super::object::ExoticHooks;
use super::pages::{self, WORD};
use super::release::release;
use super::{Result, Trace, Tracer, Value};

/// What a cell is, for the checks that are too frequent to go through its vtable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Kind {
    /// On a free list.
    Free,
    /// Being dropped.
    Released,
    /// A string that holds its own characters.
    FlatString,
    /// A part of a string, or two strings joined.
    LinkedString,
    /// Memory that another cell owns and traces.
    Buffer,
    /// A symbol or a private name.
    Symbol,
    /// The shared variables of a scope.
    Env,
    /// Runtime data that programs never see.
    Internal,
    /// An object of no kind below. This and the rest are objects.
    Object,
    /// An array or an `arguments` object.
    Array,
    /// A function.
    Function,
    /// A promise, which may also be an async call.
    Promise,
    /// A generator.
    Generator,
    /// An async generator.
    AsyncGenerator,
}

#[repr(C)]
pub(super) struct Header {
    pub count: Cell<u32>,
    pub shape: Cell<u16>,
    pub kind: Kind,
    /// The collector borrows the top bit.
    pub size_class: Cell<u8>,
    pub vtable: &'static VTable,
}

type Resume = unsafe fn(NonNull<Header>, Signal, Value, bool) -> (Signal, Value);

pub(super) struct VTable {
    /// The Rust data that the cell can be viewed as.
    pub payload: TypeId,
    /// Called when the count reaches zero. Each drop calls it from its own place, where it is usually the same function:
    /// many processors predict an indirect call only by where it last went.
    pub release: unsafe extern "C" fn(NonNull<Header>),
    pub trace: unsafe fn(NonNull<Header>, &mut Tracer),
    pub run: unsafe fn(CellRef, Result) -> Result<()>,
    pub resume: Option<Resume>,
    pub exotic: Option<&'static ExoticHooks>,
    /// For an object whose Rust data has nothing to drop: the size of the cell before its captures. Otherwise zero.
    pub simple_size: usize,
}

impl VTable {
    /// For a cell that refers to nothing that could be in a cycle.
    pub const fn leaf<C: Layout>() -> VTable {
        VTable {
            payload: TypeId::of::<C>(),
            release: release::<C>,
            trace: |_, _| {},
            run: |_, _| Ok(()),
            resume: None,
            exotic: None,
            simple_size: 0,
        }
    }
}

/// A `#[repr(C)]` cell that starts with a header.
pub(super) trait Layout: Sized + 'static {
    /// Drops the values that the cell owns outside the `Self`.
    ///
    /// # Safety
    /// `cell` is being released.
    #[inline(always)]
    unsafe fn drop_outlying(_cell: NonNull<Self>) {}
}

/// One count of a cell. It has the bits of the [`Value`] for that cell.
#[repr(transparent)]
pub(super) struct CellRef(NonZeroU64, PhantomData<*const Header>);

impl CellRef {
    /// Allocates a `C` followed by `extra` bytes. `write` is given the header, and where the cell is.
    ///
    /// # Safety
    /// `C` matches `vtable` and `kind`. `write` writes the header, and whatever else the vtable reads is written before the
    /// next allocation. Until then nothing panics.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn allocate<C: Layout>(
        kind: Kind,
        vtable: &'static VTable,
        extra: usize,
        write: impl FnOnce(Header, NonNull<C>),
    ) -> CellRef {
        const { assert!(align_of::<C>() <= WORD, "box data that needs more than 8-byte alignment") };
        let (memory, size_class) = pages::allocate(size_of::<C>() + extra);
        write(
            Header {
                count: Cell::new(1),
                shape: Cell::new(0),
                kind,
                size_class: Cell::new(size_class),
                vtable,
            },
            memory.cast(),
        );
        // SAFETY: an allocation's address is not zero.
        CellRef(
            unsafe { NonZeroU64::new_unchecked(memory.as_ptr().expose_provenance() as u64) },
            PhantomData,
        )
    }

    /// # Safety
    /// `header` is a live cell of this thread.
    #[inline(always)]
    pub unsafe fn retain(header: NonNull<Header>) -> CellRef {
        // SAFETY: the caller vouches for the cell, whose address is not zero.
        unsafe {
            let count = &header.as_ref().count;
            count.set(count.get().wrapping_add(1));
            if count.get() == 0 {
                too_many_references();
            }
            CellRef(
                NonZeroU64::new_unchecked(header.as_ptr().expose_provenance() as u64),
                PhantomData,
            )
        }
    }

    #[inline(always)]
    pub fn pointer(&self) -> NonNull<Header> {
        // SAFETY: the bits are an exposed address, and not zero.
        unsafe { NonNull::new_unchecked(ptr::with_exposed_provenance_mut(self.0.get() as usize)) }
    }

    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: our count keeps the cell alive.
        unsafe { self.pointer().as_ref() }
    }

    /// # Safety
    /// The cell starts with a `C`.
    #[inline(always)]
    pub unsafe fn view<C>(&self) -> &C {
        // SAFETY: our count keeps the cell alive, and the caller vouches for its type.
        unsafe { self.pointer().cast().as_ref() }
    }

    #[inline(always)]
    pub fn value(&self) -> &Value {
        // SAFETY: both are transparent over the same bits, and a cell's address is a valid value.
        unsafe { &*ptr::from_ref(self).cast() }
    }

    #[inline(always)]
    pub fn into_value(self) -> Value {
        // SAFETY: as in `value`; the count moves.
        unsafe { mem::transmute(self) }
    }
}

impl Clone for CellRef {
    #[inline(always)]
    fn clone(&self) -> CellRef {
        // SAFETY: our count keeps the cell alive. Told so, LLVM removes a clone that is dropped at once.
        unsafe {
            std::hint::assert_unchecked(self.header().count.get() != 0);
            CellRef::retain(self.pointer())
        }
    }
}

impl Drop for CellRef {
    #[inline(always)]
    fn drop(&mut self) {
        let count = &self.header().count;
        count.set(count.get() - 1);
        if count.get() == 0 {
            // SAFETY: that was the last count.
            unsafe { (self.header().vtable.release)(self.pointer()) };
        }
    }
}

#[cold]
extern "C" fn too_many_references() -> ! {
    std::process::abort()
}

/// Rust data that can live in a [`Gc`].
pub trait Managed: Trace + Sized + 'static {
    /// Whether the cell is a JavaScript symbol.
    const IS_SYMBOL: bool = false;

    /// What a [`Job`](super::Job) that targets the cell does. `Err` is an uncaught exception.
    fn run(_this: Gc<Self>, _input: Result) -> Result<()> {
        Ok(())
    }
}

#[repr(C)]
struct GcCell<T> {
    header: Header,
    data: T,
}

impl<T: 'static> Layout for GcCell<T> {}

/// A counted reference to runtime data that the collector can see. Programs never hold one.
#[repr(transparent)]
pub struct Gc<T>(CellRef, PhantomData<T>);

impl<T: Managed> Gc<T> {
    const VTABLE: &'static VTable = &VTable {
        // SAFETY: the vtable is only ever given cells of its own type.
        trace: |header, tracer| unsafe { header.cast::<GcCell<T>>().as_ref() }.data.trace(tracer),
        run: |cell, input| T::run(Gc(cell, PhantomData), input),
        ..VTable::leaf::<GcCell<T>>()
    };

    /// Moves `data` into a new cell.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(data: T) -> Gc<T> {
        let kind = if T::IS_SYMBOL { Kind::Symbol } else { Kind::Internal };
        // SAFETY: the vtable is that of `GcCell<T>`, and neither kind implies a layout.
        Gc(
            unsafe {
                CellRef::allocate(kind, Self::VTABLE, 0, |header, cell| {
                    cell.write(GcCell { header, data })
                })
            },
            PhantomData,
        )
    }
}

impl<T> Gc<T> {
    /// The cell as a value, to keep in a slot or a capture.
    #[inline]
    pub fn value(&self) -> &Value {
        self.0.value()
    }
}

impl<T> Clone for Gc<T> {
    #[inline]
    fn clone(&self) -> Gc<T> {
        Gc(self.0.clone(), PhantomData)
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: a `Gc<T>` is made only for a `GcCell<T>`.
        unsafe { &self.0.view::<GcCell<T>>().data }
    }
}

impl<T> From<Gc<T>> for Value {
    #[inline]
    fn from(cell: Gc<T>) -> Value {
        cell.0.into_value()
    }
}

impl Value {
    /// The internal cell that this value holds, if it holds a `T`.
    #[inline]
    #[doc(hidden)]
    pub fn as_gc<T: Managed>(&self) -> Option<&Gc<T>> {
        let cell =
            self.cell().filter(|cell| cell.header().vtable.payload == TypeId::of::<GcCell<T>>())?;
        // SAFETY: the type was just checked, and `Gc` is transparent.
        Some(unsafe { &*ptr::from_ref(cell).cast() })
    }
}
