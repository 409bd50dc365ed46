//! Types, conversions and equality (ECMAScript 7.1 and 7.2).

use super::{
    Attributes, Call, Key, calls_are_plain, number_to_string, string_to_number, symbol, throw,
    to_int32,
};
use crate::heap::{JsStr, Kind, Literal, Native, Obj, Object, Result, Value, lit, traced};

/// A value by its type, to `match` on.
#[allow(missing_docs)]
pub enum Type<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(&'a JsStr),
    Symbol,
    Object(&'a Object),
}

/// Which primitive an object should prefer to become.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Hint {
    Default,
    Number,
    String,
}

/// The inside of a wrapper such as `new Number(1)`.
pub struct Boxed(pub Value);
traced!(Boxed {});
impl Native for Boxed {}

impl Boxed {
    /// Wraps a primitive.
    pub fn create(prototype: Object, primitive: &Value) -> Object {
        let wrapper = Object::from(Obj::new(prototype, Boxed(primitive.clone())));
        if let Some(text) = primitive.as_string() {
            (0..text.len()).for_each(|index| {
                wrapper.define(index, text.slice(index..index + 1), Attributes::ENUMERABLE)
            });
            wrapper.define(lit!("length"), text.len(), Attributes::NONE);
        }
        wrapper
    }
}

impl Value {
    /// The value by its type.
    #[inline]
    pub(crate) fn classify(&self) -> Type<'_> {
        if let Some(number) = self.as_number() {
            Type::Number(number)
        } else if let Some(object) = self.as_object() {
            Type::Object(object)
        } else if let Some(text) = self.as_string() {
            Type::String(text)
        } else if let Some(truth) = self.as_bool() {
            Type::Boolean(truth)
        } else if self.is_symbol() {
            Type::Symbol
        } else if self.is_null() {
            Type::Null
        } else {
            Type::Undefined
        }
    }

    /// The `typeof` operator.
    #[inline]
    pub(crate) fn type_of(&self) -> &'static Literal {
        match self.classify() {
            Type::Undefined => lit!("undefined"),
            Type::Boolean(_) => lit!("boolean"),
            Type::Number(_) => lit!("number"),
            Type::String(_) => lit!("string"),
            Type::Symbol => lit!("symbol"),
            Type::Object(_) if self.is_function() => lit!("function"),
            Type::Null | Type::Object(_) => lit!("object"),
        }
    }

    /// Whether `if` takes this as true.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_truthy(&self) -> bool {
        #[inline(never)]
        fn is_not_empty(value: &Value) -> bool {
            value.as_string().is_none_or(|text| !text.is_empty())
        }
        if let Some(kind) = self.kind() {
            return kind >= Kind::Object || is_not_empty(self);
        }
        if self.is_cell_or_constant() {
            return self.as_bool() == Some(true);
        }
        self.as_number().map_or_else(|| is_not_empty(self), |number| number.abs() > 0.0)
    }

    /// ToPrimitive.
    pub(crate) fn to_primitive(&self, hint: Hint) -> Result {
        if self.as_object().is_none() {
            return Ok(self.clone());
        }
        let Some(convert) = self.get_method(&symbol::TO_PRIMITIVE)? else {
            return self.to_ordinary_primitive(hint);
        };
        let hint = match hint {
            Hint::Default => lit!("default"),
            Hint::Number => lit!("number"),
            Hint::String => lit!("string"),
        };
        match convert.call(self, &[hint.into()])? {
            primitive if primitive.as_object().is_none() => Ok(primitive),
            _ => throw!(TypeError, "Cannot convert object to primitive value"),
        }
    }

    /// OrdinaryToPrimitive: tries `valueOf` and `toString`.
    pub(crate) fn to_ordinary_primitive(&self, hint: Hint) -> Result {
        let (value_of, to_string) = (lit!("valueOf"), lit!("toString"));
        for name in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] }
        {
            if let Some(method) = self.get(Key::from(name))?.as_function() {
                let converted = method.call(self, &[])?;
                if converted.as_object().is_none() {
                    return Ok(converted);
                }
            }
        }
        throw!(TypeError, "Cannot convert object to primitive value")
    }

    /// ToNumber.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_number(&self) -> Result<f64> {
        match self.as_number() {
            Some(number) => Ok(number),
            None => self.convert_to_number(),
        }
    }

    #[cold]
    fn convert_to_number(&self) -> Result<f64> {
        match self.classify() {
            Type::Undefined => Ok(f64::NAN),
            Type::Null => Ok(0.0),
            Type::Boolean(truth) => Ok(f64::from(truth)),
            Type::Number(number) => Ok(number),
            Type::String(text) => Ok(string_to_number(text)),
            Type::Symbol => throw!(TypeError, "Cannot convert a Symbol value to a number"),
            Type::Object(_) => self.to_primitive(Hint::Number)?.to_number(),
        }
    }

    /// ToIntegerOrInfinity.
    #[inline]
    pub(crate) fn to_integer(&self) -> Result<f64> {
        self.to_number().map(|number| {
            if number.abs() < 9e18 {
                number as i64 as f64
            } else if number.is_nan() {
                0.0
            } else {
                number
            }
        })
    }

    /// ToIntegerOrInfinity, brought into the range of a `usize`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_count(&self) -> Result<usize> {
        #[cold]
        fn converting(value: &Value) -> Result<usize> {
            Ok(value.to_integer()? as usize)
        }
        self.as_index().map_or_else(|| converting(self), Ok)
    }

    /// ToInt32.
    #[inline]
    pub(crate) fn to_int32(&self) -> Result<i32> {
        self.to_number().map(to_int32)
    }

    /// ToString.
    #[inline]
    pub(crate) fn to_js_string(&self) -> Result<JsStr> {
        self.as_string().map_or_else(|| self.convert_to_string(), |text| Ok(text.clone()))
    }

    fn convert_to_string(&self) -> Result<JsStr> {
        Ok(match self.classify() {
            Type::Undefined => lit!("undefined").into(),
            Type::Null => lit!("null").into(),
            Type::Boolean(truth) => if truth { lit!("true") } else { lit!("false") }.into(),
            Type::Number(number) => number_to_string(number),
            Type::String(text) => text.clone(),
            Type::Symbol => return throw!(TypeError, "Cannot convert a Symbol value to a string"),
            Type::Object(_) => self.to_primitive(Hint::String)?.to_js_string()?,
        })
    }

    /// ToString, as UTF-8.
    pub(crate) fn to_rust_string(&self) -> Result<String> {
        Ok(self.to_js_string()?.to_str().into_owned())
    }

    /// ToObject.
    #[inline]
    pub(crate) fn to_object(&self) -> Result<Object> {
        let wrap = || self.primitive_prototype().map(|prototype| Boxed::create(prototype, self));
        self.as_object()
            .cloned()
            .or_else(wrap)
            .map_or_else(|| throw!(TypeError, "Cannot convert undefined or null to object"), Ok)
    }

    /// The `===` operator.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn strict_equals(&self, other: &Value) -> bool {
        #[inline(never)]
        fn same_text(left: &Value, right: &Value) -> bool {
            left.as_string().is_some_and(|text| right.as_string() == Some(text))
        }
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => left == right,
            _ => {
                self.bits() == other.bits()
                    || (other.as_number().is_none() && same_text(self, other))
            }
        }
    }

    /// As `===`, but NaN equals itself.
    #[inline]
    pub(crate) fn same_value_zero(&self, other: &Value) -> bool {
        self.strict_equals(other)
            || [self, other].iter().all(|value| value.as_number().is_some_and(f64::is_nan))
    }

    /// `Object.is`.
    pub(crate) fn same_value(&self, other: &Value) -> bool {
        self.same_value_zero(other)
            && (self.as_number() != Some(0.0) || self.bits() == other.bits())
    }

    /// The `==` operator.
    pub(crate) fn loose_equals(&self, other: &Value) -> Result<bool> {
        use Type::{Null, Object, String, Symbol, Undefined};
        match (self.classify(), other.classify()) {
            (Undefined | Null, _) | (_, Undefined | Null) => {
                Ok(self.is_nullish() && other.is_nullish())
            }
            (Object(_), Object(_)) | (String(_), String(_)) => Ok(self.strict_equals(other)),
            (Object(_), _) => self.to_primitive(Hint::Default)?.loose_equals(other),
            (_, Object(_)) => other.loose_equals(self),
            (Symbol, _) | (_, Symbol) => Ok(self.strict_equals(other)),
            _ => Ok(self.to_number()? == other.to_number()?),
        }
    }

    /// The `instanceof` operator.
    pub(crate) fn instance_of(&self, class: &Value) -> Result<bool> {
        if class.as_object().is_none() {
            return throw!(TypeError, "Right-hand side of 'instanceof' is not an object");
        }
        let (check, arguments) =
            (super::get_cached!(class, &symbol::HAS_INSTANCE)?, std::slice::from_ref(self));
        match check.as_function() {
            Some(check) if check.info.source.is_none() && calls_are_plain() => {
                Ok((check.info.code)(&Call::plain(check, class, arguments))?.is_truthy())
            }
            _ if !check.is_nullish() => Ok(check.call(class, arguments)?.is_truthy()),
            _ if class.is_function() => self.inherits_from_class(class),
            _ => throw!(TypeError, "Right-hand side of 'instanceof' is not callable"),
        }
    }

    /// Whether `class.prototype` is among this value's prototypes.
    pub(crate) fn inherits_from_class(&self, class: &Value) -> Result<bool> {
        let Some(object) = self.as_object() else { return Ok(false) };
        match super::get_cached!(class, "prototype")?.into_object() {
            Ok(prototype) => Ok(object.inherits_from(&prototype)),
            Err(other) => throw!(
                TypeError,
                "Function has non-object prototype '{}' in instanceof check",
                other.describe()
            ),
        }
    }
}
