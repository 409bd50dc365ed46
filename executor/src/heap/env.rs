//! The variables of one scope that closures share and may change.

use std::ptr::{self, NonNull};
use std::slice;

use super::cell::{CellRef, Header, Layout, VTable};
use super::{Kind, Slot, Trace, Value};

#[repr(C)]
struct EnvCell {
    header: Header,
    len: usize,
}

/// # Safety
/// `header` is a live `EnvCell` for as long as the result is used.
#[inline(always)]
pub(super) unsafe fn slots<'a>(header: NonNull<Header>) -> &'a [Slot] {
    let cell = header.cast::<EnvCell>();
    // SAFETY: `Env::create` wrote `len` slots after the cell.
    unsafe { slice::from_raw_parts(cell.add(1).cast().as_ptr(), cell.as_ref().len) }
}

impl Layout for EnvCell {
    #[inline(always)]
    unsafe fn drop_outlying(cell: NonNull<EnvCell>) {
        // SAFETY: `len` slots follow the cell.
        unsafe {
            ptr::slice_from_raw_parts_mut(cell.add(1).cast::<Slot>().as_ptr(), cell.as_ref().len)
                .drop_in_place();
        }
    }
}

static VTABLE: VTable = VTable {
    // SAFETY: the vtable is only given its own cells.
    trace: |header, tracer| unsafe { slots(header) }.trace(tracer),
    ..VTable::leaf::<EnvCell>()
};

/// Operations on a scope's shared variables, which compiled code holds as a plain value.
pub enum Env {}

impl Env {
    /// A scope of `len` variables, none of them initialized.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn create(len: usize) -> Value {
        assert!(len <= u32::MAX as usize / size_of::<Slot>());
        // SAFETY: the slots that the vtable reads are written here.
        let cell = unsafe {
            CellRef::allocate(
                Kind::Env,
                &VTABLE,
                len * size_of::<Slot>(),
                |header, cell: NonNull<EnvCell>| {
                    cell.write(EnvCell { header, len });
                    (0..len).for_each(|index| {
                        cell.add(1).cast::<Slot>().add(index).write(Slot::new(Value::HOLE))
                    });
                },
            )
        };
        cell.into_value()
    }

    /// The variables of `env`; none if it is not a scope.
    #[inline(always)]
    pub fn slots(env: &Value) -> &[Slot] {
        match env.cell() {
            // SAFETY: the kind was checked, and `env` keeps the cell alive.
            Some(cell) if cell.header().kind == Kind::Env => unsafe { slots(cell.pointer()) },
            _ => &[],
        }
    }

    /// A new scope with the same values, for the next iteration of a `for (let …)` loop.
    pub fn copy(env: &Value) -> Value {
        let copy = Env::create(Env::slots(env).len());
        Env::slots(&copy).iter().zip(Env::slots(env)).for_each(|(to, from)| to.set(from.get()));
        copy
    }
}
