//! Makes the objects that `JSON.parse` reads. Records with the same keys share a shape, as those of a literal do.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::heap::{JsStr, Literal, Obj, Object, ShapeId, Units, Value};
use crate::runtime::{Field, Intrinsic, Key};

/// An object with more keys is likely to be a dictionary.
const MAX_KEYS: usize = 40;
const MAX_KEY_LENGTH: usize = 64;

/// A shape needs keys that last for ever, and shapes are few. Input may add only this many to the process.
static SPARE_KEYS: AtomicUsize = AtomicUsize::new(8192);

/// What is known of the key lists that have one hash.
#[derive(Clone, Copy)]
struct Layout {
    shape: ShapeId,
    fields: &'static [Field],
    /// The hash of the last list that had no shape.
    missed: u64,
}

thread_local! {
    static LAYOUTS: [Cell<Layout>; 256] = const { [const { Cell::new(Layout { shape: 0, fields: &[], missed: 0 }) }; 256] };
}

/// A plain object with these keys, and as many `values`.
pub(super) fn create_object<'a>(
    keys: impl ExactSizeIterator<Item = Units<'a>> + Clone,
    values: impl Iterator<Item = Value>,
) -> Value {
    let mix = |hash: u64, key: Units| {
        (hash ^ u64::from(key.hash())).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(31)
    };
    let hash = keys.clone().take(MAX_KEYS).fold(1, mix);
    let place = usize::from(hash as u8);
    let known = LAYOUTS.with(|layouts| layouts[place].get());

    if !known.fields.is_empty()
        && keys.clone().eq(known.fields.iter().map(|field| field.key.units()))
    {
        let object = Object::from(Obj::allocate(
            known.shape,
            Some(Intrinsic::ObjectPrototype.get()),
            (),
            keys.len() as u8,
            [],
        ));
        values.for_each(|value| object.push_slot(value));
        return object.into();
    }
    let count = keys.len();
    let deserves_shape = known.missed == hash
        && count <= MAX_KEYS
        && keys.clone().all(|key| {
            key.len() <= MAX_KEY_LENGTH && key.get(0).is_some_and(|first| first > u16::from(b'9'))
        })
        && SPARE_KEYS.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(count)).is_ok();
    let to_key =
        |key| if deserves_shape { Key::from(leak(key)) } else { JsStr::from_units(key).into() };
    let object = keys
        .zip(values)
        .fold(Object::plain(), |object, (key, value)| object.with(to_key(key), value));
    let learned = match object.fields().filter(|fields| fields.len() == count) {
        Some(fields) => Layout { shape: object.shape(), fields, missed: 0 },
        None => Layout { missed: hash, ..known },
    };
    LAYOUTS.with(|layouts| layouts[place].set(learned));
    object.into()
}

fn leak(key: Units) -> &'static Literal {
    Box::leak(Box::new(match key.to_string() {
        text if text.is_ascii() => Literal::ascii(text.leak()),
        _ => Literal::wide(key.iter().collect::<Vec<_>>().leak()),
    }))
}
