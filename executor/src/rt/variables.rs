//! Shared and global variables.

use crate::heap::{Literal, Result, Slot, Throw, Value, lit};
use crate::runtime::{At, Cache, ErrorKind, global_object, is_unsupported_global, rarely};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn shared(scope: &[Slot], index: usize) -> Value {
    scope[index].get()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn set_shared(scope: &[Slot], index: usize, value: Value) {
    scope[index].set(value);
}

/// The number in a value that analysis found is always one.
#[inline]
pub fn known_number(value: &Value) -> f64 {
    value.as_number().unwrap_or(f64::NAN)
}

/// The value of the variable `name`, unless that is in its temporal dead zone.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn initialized(value: Value, name: &str, at: At) -> Result {
    #[cold]
    fn too_early(name: &str) -> Throw {
        ErrorKind::ReferenceError.throw(&format!("Cannot access '{name}' before initialization"))
    }
    if value.is_hole() { rarely(at, || Err(too_early(name))) } else { Ok(value) }
}

fn require_defined(name: &'static Literal) -> Result<()> {
    if global_object().has(name) {
        Ok(())
    } else {
        Err(ErrorKind::ReferenceError.throw(&format!("{name} is not defined")))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn global(cache: &Cache, name: &'static Literal, at: At) -> Result {
    #[inline(never)]
    fn slowly(cache: &Cache, name: &'static Literal) -> Result {
        let value = cache.get_method(&global_object(), name)?;
        if value.is_undefined() {
            require_defined(name)?;
        }
        Ok(value)
    }
    let Some(value) = cache.own(&global_object()) else {
        return rarely(at, || slowly(cache, name));
    };
    Ok(value)
}

pub fn type_of_global(name: &'static Literal) -> Result {
    Ok(if is_unsupported_global(&name.into()) {
        lit!("undefined")
    } else {
        global_object().get(name)?.type_of()
    }
    .into())
}

pub fn set_global(name: &'static Literal, value: Value, is_strict: bool) -> Result<()> {
    if is_strict {
        require_defined(name)?;
    }
    global_object().assign(&name.into(), value, is_strict)
}

pub fn delete_global(name: &'static Literal) -> Result<bool> {
    global_object().try_delete(&name.into())
}
