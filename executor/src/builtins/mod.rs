//! The built-ins of ECMAScript, except promises and generators.
//!
//! Each follows the standard's observable steps and V8's messages. A shortcut is taken only where no program can tell.

mod array;
mod collections;
mod date;
mod error;
mod function;
mod iterator;
mod iterator_helpers;
mod json;
mod locale;
mod math;
mod number;
mod object;
mod object_prototype;
mod reflect;
mod regexp;
mod string;
mod support;
mod symbol;
mod uri;

pub(crate) use collections::{Map, MapIterator, Set, SetIterator, WeakMap, WeakSet};
pub(crate) use date::Date;
pub(crate) use error::{ERROR, error_class};
pub(crate) use iterator::{ITERATOR, Part};
pub(crate) use json::{parse_json, stringify_json};
pub(crate) use number::{parse_float, parse_int};
pub(crate) use object_prototype::object_tag;
pub(crate) use regexp::RegExp;
pub(crate) use symbol::{INSPECT_CUSTOM, PROMISIFY_CUSTOM, symbol_for};

use crate::heap::{List, Object, Value};
use crate::runtime::{Intrinsic, Member, Quick, class, constant, namespace, unsupported, value};
use support::global_function;

const USE_ARRAYS: &str = "use an ordinary array of numbers";
const USE_FINALLY: &str = "release resources in a `finally` block";

/// The language's globals, the same on every host.
pub(crate) static GLOBALS: &[Member] = &[
    class!(object::OBJECT),
    class!(function::FUNCTION),
    class!(array::ARRAY),
    class!(number::NUMBER),
    value!("parseFloat", || number::parse_float_function().into()),
    value!("parseInt", || number::parse_int_function().into()),
    constant!("Infinity", f64::INFINITY),
    constant!("NaN", f64::NAN),
    constant!("undefined", Value::UNDEFINED),
    class!(number::BOOLEAN),
    class!(string::STRING),
    class!(symbol::SYMBOL),
    class!(date::DATE),
    class!(crate::promise::PROMISE),
    class!(regexp::REGEXP),
    class!(error::ERROR),
    class!(error::AGGREGATE_ERROR),
    class!(error::EVAL_ERROR),
    class!(error::RANGE_ERROR),
    class!(error::REFERENCE_ERROR),
    class!(error::SYNTAX_ERROR),
    class!(error::TYPE_ERROR),
    class!(error::URI_ERROR),
    class!(error::SUPPRESSED_ERROR),
    namespace!("JSON", json::JSON),
    namespace!("Math", math::MATH),
    class!(collections::MAP),
    class!(collections::SET),
    class!(collections::WEAK_MAP),
    class!(collections::WEAK_SET),
    class!(collections::WEAK_REF),
    class!(iterator::ITERATOR),
    namespace!("Reflect", reflect::REFLECT),
    global_function!("decodeURI", uri::decode_uri),
    global_function!("decodeURIComponent", uri::decode_component),
    global_function!("encodeURI", uri::encode_uri),
    global_function!("encodeURIComponent", uri::encode_component),
    global_function!("escape", uri::escape),
    global_function!("unescape", uri::unescape),
    global_function!("isFinite", |call| Ok(call.arg(0).to_number()?.is_finite().into())),
    global_function!("isNaN", |call| Ok(call.arg(0).to_number()?.is_nan().into())),
    unsupported!("eval", "programs are compiled ahead of time, so write the code as a function"),
    unsupported!("Proxy", "use getters and setters"),
    unsupported!("BigInt", "use numbers, which are exact up to 2 ** 53"),
    unsupported!("Intl", "use `toLocaleString` or `localeCompare`, which know en-US"),
    unsupported!("Temporal", "use `Date`"),
    unsupported!("WebAssembly", "call a Rust function instead"),
    unsupported!("FinalizationRegistry", USE_FINALLY),
    unsupported!("DisposableStack", USE_FINALLY),
    unsupported!("AsyncDisposableStack", USE_FINALLY),
    unsupported!("Atomics", "send messages with `postMessage`"),
    unsupported!("SharedArrayBuffer", "send messages with `postMessage`"),
    unsupported!("ArrayBuffer", USE_ARRAYS),
    unsupported!("DataView", USE_ARRAYS),
    unsupported!("Int8Array", USE_ARRAYS),
    unsupported!("Int16Array", USE_ARRAYS),
    unsupported!("Int32Array", USE_ARRAYS),
    unsupported!("Uint8Array", USE_ARRAYS),
    unsupported!("Uint8ClampedArray", USE_ARRAYS),
    unsupported!("Uint16Array", USE_ARRAYS),
    unsupported!("Uint32Array", USE_ARRAYS),
    unsupported!("Float16Array", USE_ARRAYS),
    unsupported!("Float32Array", USE_ARRAYS),
    unsupported!("Float64Array", USE_ARRAYS),
    unsupported!("BigInt64Array", USE_ARRAYS),
    unsupported!("BigUint64Array", USE_ARRAYS),
];

/// For [`RealmSetup::intrinsic`](crate::runtime::RealmSetup::intrinsic).
pub(crate) fn intrinsic(which: Intrinsic) -> Object {
    match which {
        Intrinsic::ObjectPrototype => object::OBJECT.prototype(),
        Intrinsic::FunctionPrototype => function::FUNCTION.prototype(),
        Intrinsic::ArrayPrototype => array::ARRAY.prototype(),
        Intrinsic::StringPrototype => string::STRING.prototype(),
        Intrinsic::NumberPrototype => number::NUMBER.prototype(),
        Intrinsic::BooleanPrototype => number::BOOLEAN.prototype(),
        Intrinsic::SymbolPrototype => symbol::SYMBOL.prototype(),
        Intrinsic::IteratorPrototype => ITERATOR.prototype(),
        Intrinsic::ArrayValues => array::values_function(),
        Intrinsic::RegExpConstructor => regexp::REGEXP.constructor(),
        Intrinsic::ErrorPrototype(kind) => error_class(kind).prototype(),
        _ => crate::promise::intrinsic(which)
            .expect("the realm makes its own global, and the rest concern promises"),
    }
}

/// What the built-in `which` gives, if this is its commonest case. That case throws nothing, and calls nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn quickly(which: Quick, this: &Value, arguments: &[Value]) -> Option<Value> {
    let number = |index: usize| arguments.get(index)?.as_number();
    match which {
        Quick::Push => array::push_quickly(this, arguments),
        Quick::Pop => array::take_end(this, List::pop),
        Quick::Shift => array::take_end(this, List::pop_front),
        Quick::CharCodeAt => string::char_code(this.as_string()?, arguments.first()?.as_index()?),
        Quick::Abs => Some(number(0)?.abs().into()),
        Quick::Ceil => Some(math::ceil(number(0)?).into()),
        Quick::Floor => Some(math::floor(number(0)?).into()),
        Quick::Round => Some(math::round(number(0)?).into()),
        Quick::Trunc => Some(math::truncate(number(0)?).into()),
        Quick::Imul => Some(math::multiply_integers(number(0)?, number(1)?).into()),
        Quick::Max | Quick::Min if arguments.len() != 2 => None,
        Quick::Max => Some(math::larger(number(0)?, number(1)?).into()),
        Quick::Min => Some(math::smaller(number(0)?, number(1)?).into()),
        Quick::Finally => crate::promise::finally_quickly(this, arguments.first()?),
        Quick::Catch => crate::promise::catch_quickly(this, arguments.first()?),
        Quick::Resolve => {
            crate::promise::resolve_quickly(this, arguments.first().unwrap_or(Value::undefined()))
        }
        Quick::Get => Some(this.downcast::<Map>()?.get(arguments.first()?).unwrap_or_default()),
    }
}
