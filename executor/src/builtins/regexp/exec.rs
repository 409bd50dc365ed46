//! One match: `lastIndex`, a program's own `exec`, and the array that describes the result.

use std::ops::Range;
use std::rc::Rc;

use super::program::{Flags, Hit};
use super::{REGEXP, RegExp};
use crate::builtins::string::code_point_at;
use crate::builtins::support::{incompatible, receiver};
use crate::heap::{JsStr, Obj, Object, Result, Value, lit};
use crate::runtime::{Array, Cache, Call, array_of, get_cached, is_pristine, throw};

/// The regular expression, if nothing about it is overridden, so that its methods and flags need not be looked up.
#[inline]
pub(super) fn as_plain(regexp: &Object) -> Option<&Obj<RegExp>> {
    let has_only_last_index = regexp.fields().is_some_and(|fields| fields.len() == 1);
    regexp.downcast().filter(|_| {
        has_only_last_index && is_pristine() && regexp.prototype_bits() == REGEXP.prototype().bits()
    })
}

pub(super) fn flags_of(regexp: &Object) -> Result<Flags> {
    let look_up = || Ok(Flags::among(regexp.get(lit!("flags"))?.to_js_string()?.units()));
    as_plain(regexp).map_or_else(look_up, |plain| Ok(plain.program.flags))
}

pub(super) fn last_index(regexp: &Value) -> Result {
    get_cached!(regexp, "lastIndex")
}

/// `lastIndex` as a position.
pub(super) fn position(regexp: &Value) -> Result<usize> {
    Ok(last_index(regexp)?.to_integer()? as usize)
}

pub(super) fn set_last_index(regexp: &Value, index: impl Into<Value>) -> Result<()> {
    static CACHE: Cache = Cache::new();
    CACHE.set(regexp, lit!("lastIndex"), index.into(), true)
}

/// The result of an `exec`. The built-in one's array is made only if it is wanted.
pub(super) enum Found {
    Builtin(Rc<Hit>, Flags),
    Custom(Object),
}

impl Obj<RegExp> {
    /// RegExpBuiltinExec.
    fn find(&self, text: &JsStr) -> Result<Option<Found>> {
        let (flags, start) = (self.program.flags, position(self.value())?);
        let moves = flags.has('g') || flags.has('y');
        let splits_pair =
            flags.is_unicode() && start > 0 && code_point_at(text.units(), start - 1).1 == 2;
        let hit = self.program.find(text, if moves { start - usize::from(splits_pair) } else { 0 });
        if moves {
            set_last_index(self.value(), hit.as_ref().map_or(0, |hit| hit.found.end()))?;
        }
        Ok(hit.map(|hit| Found::Builtin(hit, flags)))
    }

    /// The built-in `test`.
    pub(crate) fn test(&self, text: &JsStr) -> Result<bool> {
        self.find(text).map(|found| found.is_some())
    }
}

pub(super) fn exec(call: &Call) -> Result {
    let regexp = receiver::<RegExp>(call, &REGEXP)?;
    regexp.find(&call.arg(0).to_js_string()?)?.map_or(Ok(Value::NULL), Found::into_value)
}

/// RegExpExec.
pub(super) fn next_match(regexp: &Object, text: &JsStr) -> Result<Option<Found>> {
    let exec =
        if as_plain(regexp).is_some() { Value::UNDEFINED } else { regexp.get(lit!("exec"))? };
    if !exec.is_function() {
        return regexp
            .downcast::<RegExp>()
            .ok_or_else(|| incompatible("RegExp.prototype.exec", regexp))?
            .find(text);
    }
    match exec.call(regexp, std::slice::from_ref(text.value()))?.into_object() {
        Ok(result) => Ok(Some(Found::Custom(result))),
        Err(other) if other.is_null() => Ok(None),
        Err(other) => throw!(TypeError, "{} is not an object or null", other.describe()),
    }
}

impl Hit {
    /// The match and its captures, and an object of the named groups if there are any, each as `present` shows it.
    fn parts(&self, present: &dyn Fn(Range<usize>) -> Value) -> (Vec<Value>, Value) {
        let show = |range: Option<Range<usize>>| range.map(present).unwrap_or_default();
        let mut named = self.found.named_groups().peekable();
        let groups = named.peek().is_some().then(|| {
            named
                .fold(Object::with_prototype(None), |groups, (name, range)| {
                    groups.with(name, show(range))
                })
                .into()
        });
        (self.found.groups().map(show).collect(), groups.unwrap_or_default())
    }

    pub(super) fn texts(&self) -> (Vec<Value>, Value) {
        self.parts(&|range| self.text.slice(range).into())
    }
}

impl Found {
    pub(super) fn matched(&self) -> Result<JsStr> {
        match self {
            Found::Builtin(hit, _) => Ok(hit.text.slice(hit.found.range())),
            Found::Custom(result) => result.get_index(0)?.to_js_string(),
        }
    }

    /// The length of the match.
    pub(super) fn len(&self) -> Result<usize> {
        match self {
            Found::Builtin(hit, _) => Ok(hit.found.range().len()),
            Found::Custom(_) => Ok(self.matched()?.len()),
        }
    }

    pub(super) fn index(&self) -> Result {
        match self {
            Found::Builtin(hit, _) => Ok(hit.found.start().into()),
            Found::Custom(result) => result.get(lit!("index")),
        }
    }

    /// The match followed by its captures, and the named groups.
    pub(super) fn details(&self) -> Result<(Vec<Value>, Value)> {
        let result = match self {
            Found::Builtin(hit, _) => return Ok(hit.texts()),
            Found::Custom(result) => result,
        };
        let mut texts = vec![self.matched()?.into()];
        for capture in result.to_list()?.iter().skip(1).cloned() {
            texts.push(if capture.is_undefined() {
                capture
            } else {
                capture.to_js_string()?.into()
            });
        }
        Ok((texts, result.get(lit!("groups"))?))
    }

    pub(super) fn into_value(self) -> Result {
        static CACHES: [Cache; 3] = [const { Cache::new() }; 3];
        let (hit, flags) = match self {
            Found::Builtin(hit, flags) => (hit, flags),
            Found::Custom(result) => return Ok(result.into()),
        };
        let (texts, groups) = hit.texts();
        let result = Object::from(Array::create(texts));
        CACHES[0].define(&result, &lit!("index").into(), hit.found.start().into())?;
        CACHES[1].define(&result, &lit!("input").into(), hit.text.value().clone())?;
        CACHES[2].define(&result, &lit!("groups").into(), groups)?;
        if !flags.has('d') {
            return Ok(result.into());
        }
        let (ranges, groups) = hit.parts(&|range| array_of([range.start, range.end]));
        Ok(result
            .with(lit!("indices"), Object::from(Array::create(ranges)).with(lit!("groups"), groups))
            .into())
    }
}
