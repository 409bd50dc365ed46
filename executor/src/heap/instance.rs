//! The cell of a JavaScript object: a prototype, numbered slots, and Rust data.

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};
use std::slice;

use super::cell::{CellRef, Header, Layout, VTable};
use super::{Kind, Native, Obj, Object, Result, ShapeId, Slot, Trace, Tracer, Value};

#[repr(C)]
pub(super) struct Base {
    pub header: Header,
    /// An object, or anything else for none.
    pub prototype: Slot,
    /// Room for `capacity` slots, of which `len` are written: after the cell, or in a box once `spilled`.
    pub slots: Cell<NonNull<Slot>>,
    pub counts: Counts,
}

/// The small fields of a [`Base`], in one word.
#[derive(Default)]
#[repr(C, align(8))]
pub(super) struct Counts {
    pub len: Cell<u8>,
    pub capacity: Cell<u8>,
    spilled: Cell<bool>,
    pub flags: Cell<u8>,
    pub state: Cell<u8>,
    /// For a prototype: the most slots that objects inheriting from it have turned out to need, within limits.
    pub heirs_need: Cell<u8>,
    /// How many unchanging values follow the cell.
    captures: u16,
}

#[repr(C)]
pub(super) struct Instance<T, Extra = ()> {
    pub base: Base,
    pub data: T,
    pub extra: Extra,
}

impl Base {
    /// # Safety
    /// No slot is added or removed while the result lives.
    #[inline(always)]
    pub unsafe fn slots(&self) -> &[Slot] {
        // SAFETY: the first `len` slots are written.
        unsafe {
            slice::from_raw_parts(self.slots.get().as_ptr(), usize::from(self.counts.len.get()))
        }
    }

    #[inline(always)]
    pub fn slot(&self, index: usize) -> Option<Value> {
        // SAFETY: cloning runs no other code.
        unsafe { self.slots() }.get(index).map(Slot::get)
    }

    /// # Safety
    /// The prototype is not replaced while the result lives.
    #[inline(always)]
    pub unsafe fn parent(&self) -> Option<&Base> {
        // SAFETY: the only cells stored as prototypes are objects.
        unsafe { self.prototype.peek().cell().map(|cell| cell.view()) }
    }

    #[inline]
    pub fn pop(&self) -> Option<Value> {
        self.counts.len.set(self.counts.len.get().checked_sub(1)?);
        // SAFETY: the slot was written, and no longer counts as such.
        Some(unsafe { self.slots.get().add(usize::from(self.counts.len.get())).cast().read() })
    }

    #[cold]
    pub extern "C" fn grow(&self) {
        /// More would waste too much where only a few of the objects need them.
        const MOST_FORESEEN: u8 = 32;
        // SAFETY: the reference ends here.
        if let Some(prototype) = unsafe { self.parent() }.filter(|_| !self.counts.spilled.get()) {
            let need = self.counts.len.get().saturating_add(1).min(MOST_FORESEEN);
            prototype.counts.heirs_need.set(prototype.counts.heirs_need.get().max(need));
        }
        let capacity = self.counts.capacity.get().saturating_mul(2).max(4);
        assert!(
            capacity > self.counts.len.get(),
            "an object with this many properties keeps them in a table"
        );
        let larger =
            NonNull::from(Box::leak(Box::<[Slot]>::new_uninit_slice(usize::from(capacity)))).cast();
        // SAFETY: the written slots move to the new room, and the old room is not used again.
        unsafe {
            self.slots.get().copy_to_nonoverlapping(larger, usize::from(self.counts.len.get()));
            self.free_spill();
        }
        self.slots.set(larger);
        self.counts.capacity.set(capacity);
        self.counts.spilled.set(true);
    }

    /// # Safety
    /// The slots have been dropped or moved.
    #[inline(always)]
    pub unsafe fn free_spill(&self) {
        if self.counts.spilled.get() {
            let room = self.slots.get().cast::<MaybeUninit<Slot>>().as_ptr();
            // SAFETY: `grow` leaked a box of this length.
            drop(unsafe {
                Box::from_raw(ptr::slice_from_raw_parts_mut(
                    room,
                    usize::from(self.counts.capacity.get()),
                ))
            });
        }
    }
}

impl Base {
    /// # Safety
    /// The object is being released.
    #[inline(always)]
    unsafe fn drop_slots(&self) {
        let len = usize::from(self.counts.len.get());
        // SAFETY: the written slots are dropped once, here.
        unsafe {
            ptr::slice_from_raw_parts_mut(self.slots.get().as_ptr(), len).drop_in_place();
            self.free_spill();
        }
    }

    /// The captures of `this`, an object whose cell has `size` bytes before them.
    ///
    /// # Safety
    /// `this` is alive.
    #[inline(always)]
    pub unsafe fn captures(this: NonNull<Base>, size: usize) -> *mut [Value] {
        // SAFETY: passed on from the caller.
        unsafe {
            let first = this.byte_add(size).cast().as_ptr();
            ptr::slice_from_raw_parts_mut(first, this.as_ref().counts.captures.into())
        }
    }
}

impl<T: Native, Extra: 'static> Layout for Instance<T, Extra> {
    #[inline(always)]
    unsafe fn drop_outlying(cell: NonNull<Self>) {
        /// Out of line for the objects that seldom have properties, whose release then needs fewer registers.
        #[inline(never)]
        unsafe extern "C" fn drop_slots(base: &Base) {
            // SAFETY: passed on from the caller.
            unsafe { base.drop_slots() }
        }
        // SAFETY: passed on from the caller.
        unsafe {
            let base = &cell.as_ref().base;
            if size_of::<T>() == 0 {
                base.drop_slots();
            } else if base.counts.capacity.get() != 0 {
                std::hint::cold_path();
                drop_slots(base);
            }
            Self::captures(cell).drop_in_place();
        }
    }
}

impl<T: Native, Extra> Instance<T, Extra> {
    /// # Safety
    /// `cell` is alive.
    #[inline(always)]
    pub unsafe fn captures(cell: NonNull<Self>) -> *mut [Value] {
        match T::KIND {
            // SAFETY: passed on from the caller.
            Kind::Function => unsafe { Base::captures(cell.cast(), size_of::<Self>()) },
            _ => &mut [],
        }
    }
}

impl<T: Native, Extra: Trace + 'static> Instance<T, Extra> {
    pub const VTABLE: VTable = VTable {
        payload: TypeId::of::<T>(),
        trace: Self::trace,
        // SAFETY: `Obj` is transparent over `CellRef`. A wrapper would give each `Extra` an address of its own to predict.
        run: unsafe {
            mem::transmute::<fn(Obj<T>, Result) -> Result<()>, fn(CellRef, Result) -> Result<()>>(
                T::run,
            )
        },
        exotic: T::EXOTIC,
        simple_size: if mem::needs_drop::<(T, Extra)>() { 0 } else { size_of::<Self>() },
        ..VTable::leaf::<Self>()
    };

    /// # Safety
    /// `header` is a live cell of this type.
    unsafe fn trace(header: NonNull<Header>, tracer: &mut Tracer) {
        // SAFETY: passed on from the caller.
        let Instance { base, data, extra } = unsafe { header.cast::<Self>().as_ref() };
        if tracer.is_clearing() {
            while base.pop().is_some() {}
        } else {
            // SAFETY: outside the clearing pass, visiting runs no other code.
            unsafe { (base.slots().trace(tracer), (*Self::captures(header.cast())).trace(tracer)) };
        }
        base.prototype.trace(tracer);
        data.trace(tracer);
        extra.trace(tracer);
    }

    /// After the cell come `values`, which are a function's captures or another object's first slots, and then room for
    /// `spare` slots. Each part is written straight to its place: copying a whole `Instance` would make the processor wait
    /// for the small stores that built it.
    ///
    /// # Safety
    /// `vtable` is [`Self::VTABLE`], except perhaps for `resume`. The caller writes `extra` before it allocates again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn allocate<const N: usize>(
        vtable: &'static VTable,
        (shape, prototype): (ShapeId, Option<Object>),
        data: T,
        spare: u8,
        values: [Value; N],
    ) -> Obj<T> {
        const { assert!(T::KIND as u8 >= Kind::Object as u8 && N <= u16::MAX as usize) };
        let (captures, len) = if matches!(T::KIND, Kind::Function) { (N, 0) } else { (0, N) };
        let capacity = u8::try_from(len + usize::from(spare)).expect("an object has few slots");
        let (data, values) = (ManuallyDrop::new(data), ManuallyDrop::new(values));
        // SAFETY: all but `extra` is written here.
        unsafe {
            let write = |header: Header, instance: NonNull<Self>| {
                let (base, room) = (&raw mut (*instance.as_ptr()).base, instance.add(1));
                header.shape.set(shape);
                (&raw mut (*base).header).write(header);
                (&raw mut (*base).prototype)
                    .write(Slot::new(prototype.map_or(Value::NULL, Value::from)));
                (&raw mut (*base).slots).write(Cell::new(room.cast::<Slot>().add(captures)));
                let (len, capacity) = (Cell::new(len as u8), Cell::new(capacity));
                let counts =
                    Counts { len, capacity, captures: captures as u16, ..Counts::default() };
                // As a number, which takes one store. The fields leave no padding.
                (&raw mut (*base).counts)
                    .cast::<u64>()
                    .write(mem::transmute::<Counts, u64>(counts));
                (&raw mut (*instance.as_ptr()).data).write(ManuallyDrop::into_inner(data));
                room.cast().write(ManuallyDrop::into_inner(values));
            };
            Obj(
                Object(CellRef::allocate(
                    T::KIND,
                    vtable,
                    (N + usize::from(spare)) * size_of::<Value>(),
                    write,
                )),
                PhantomData,
            )
        }
    }
}
