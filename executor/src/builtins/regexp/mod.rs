//! `RegExp`, on the `regress` engine.

mod escape;
mod exec;
mod legacy;
mod program;
mod protocol;
mod syntax;

use std::rc::Rc;

use super::support::{SPECIES, given, receiver};
use crate::heap::{JsStr, Literal, Native, Obj, Object, Result, Value, lit, traced};
use crate::runtime::{
    Attributes, Call, Class, EMPTY_SHAPE, Preset, get_cached, getter, method, symbol, unsupported,
};
use legacy::{capture, part};
use program::Program;

macro_rules! flag {
    ($name:literal, $letter:literal) => {
        getter!($name, |call| inspect(call, Value::UNDEFINED, |regexp| regexp
            .program
            .flags
            .has($letter)
            .into()))
    };
}

pub(super) static REGEXP: Class = Class::new(lit!("RegExp"), 2, construct)
    .members(&[
        method!("exec", 1, exec::exec),
        flag!("dotAll", 's'),
        getter!("flags", flags),
        flag!("global", 'g'),
        flag!("hasIndices", 'd'),
        flag!("ignoreCase", 'i'),
        flag!("multiline", 'm'),
        getter!("source", |call| inspect(call, lit!("(?:)").into(), |regexp| regexp
            .source()
            .into())),
        flag!("sticky", 'y'),
        flag!("unicode", 'u'),
        unsupported!("compile", "make a new `RegExp`"),
        method!("toString", 0, to_string),
        method!("test", 1, |call| Ok(exec::next_match(
            this_object(call)?,
            &call.arg(0).to_js_string()?
        )?
        .is_some()
        .into())),
        flag!("unicodeSets", 'v'),
        method!(&symbol::MATCH, "[Symbol.match]", 1, protocol::match_in),
        method!(&symbol::MATCH_ALL, "[Symbol.matchAll]", 1, protocol::match_all),
        method!(&symbol::REPLACE, "[Symbol.replace]", 2, protocol::replace),
        method!(&symbol::SEARCH, "[Symbol.search]", 1, protocol::search),
        method!(&symbol::SPLIT, "[Symbol.split]", 2, protocol::split),
    ])
    .statics(&[
        getter!("input", |_| part(|hit| Some(0..hit.text.len()))),
        getter!("$_", |_| part(|hit| Some(0..hit.text.len()))),
        getter!("lastMatch", capture::<0>),
        getter!("$&", capture::<0>),
        getter!("lastParen", legacy::last_capture),
        getter!("$+", legacy::last_capture),
        getter!("leftContext", legacy::before),
        getter!("$`", legacy::before),
        getter!("rightContext", legacy::after),
        getter!("$'", legacy::after),
        getter!("$1", capture::<1>),
        getter!("$2", capture::<2>),
        getter!("$3", capture::<3>),
        getter!("$4", capture::<4>),
        getter!("$5", capture::<5>),
        getter!("$6", capture::<6>),
        getter!("$7", capture::<7>),
        getter!("$8", capture::<8>),
        getter!("$9", capture::<9>),
        method!("escape", 1, escape::escape),
        SPECIES,
    ]);

/// The inside of a regular expression.
pub(crate) struct RegExp {
    program: Rc<Program>,
}
traced!(RegExp {});
impl Native for RegExp {}

impl RegExp {
    /// `new RegExp(source, flags)`.
    pub(crate) fn create(source: &JsStr, flags: &JsStr) -> Result<Obj<RegExp>> {
        Ok(RegExp::with_prototype(REGEXP.prototype(), Program::get(source, flags)?))
    }

    fn with_prototype(prototype: Object, program: Rc<Program>) -> Obj<RegExp> {
        let regexp = Obj::allocate(EMPTY_SHAPE, Some(prototype), RegExp { program }, 1, []);
        static PROPERTIES: Preset<1> = Preset::new([(lit!("lastIndex"), Attributes::WRITABLE)]);
        PROPERTIES.define(regexp.object(), [0.into()]);
        regexp
    }

    /// The `source`.
    pub(crate) fn source(&self) -> JsStr {
        syntax::as_literal(self.program.source.units())
    }

    /// The `flags`.
    pub(crate) fn flags(&self) -> JsStr {
        self.program.flags.letters().as_str().into()
    }
}

/// IsRegExp.
#[inline]
pub(super) fn is_regexp(value: &Value) -> Result<bool> {
    if value.as_object().is_none() {
        return Ok(false);
    }
    let matcher = get_cached!(value, &symbol::MATCH)?;
    Ok(if matcher.is_undefined() {
        value.downcast::<RegExp>().is_some()
    } else {
        matcher.is_truthy()
    })
}

fn construct(call: &Call) -> Result {
    let (pattern, flags, is_regexp) =
        (call.arg(0), given(call, 1).cloned(), is_regexp(call.arg(0))?);
    if call.new_target.is_undefined()
        && is_regexp
        && flags.is_none()
        && pattern.get(lit!("constructor"))?.strict_equals(call.callee.value())
    {
        return Ok(pattern.clone());
    }
    let (source, flags) = match pattern.downcast::<RegExp>() {
        Some(regexp) => {
            (regexp.program.source.value().clone(), flags.unwrap_or_else(|| regexp.flags().into()))
        }
        None if is_regexp => {
            (pattern.get(lit!("source"))?, flags.map_or_else(|| pattern.get(lit!("flags")), Ok)?)
        }
        None => (pattern.clone(), flags.unwrap_or_default()),
    };
    let prototype = call.prototype_or(&REGEXP)?;
    let text = |value: Value| {
        if value.is_undefined() { Ok(lit!("").into()) } else { value.to_js_string() }
    };
    Ok(RegExp::with_prototype(prototype, Program::get(&text(source)?, &text(flags)?)?).into())
}

/// `this`, for the methods that take any object.
#[inline]
fn this_object<'a>(call: &Call<'a>) -> Result<&'a Object> {
    call.this.as_object().map_or_else(|| receiver::<RegExp>(call, &REGEXP).map(Obj::object), Ok)
}

/// A getter, which gives `on_prototype` for `RegExp.prototype` itself.
fn inspect(call: &Call, on_prototype: Value, read: fn(&RegExp) -> Value) -> Result {
    match call.this.downcast::<RegExp>() {
        Some(regexp) => Ok(read(regexp)),
        None if call.this.strict_equals(&REGEXP.prototype()) => Ok(on_prototype),
        None => Err(call.wrong_receiver()),
    }
}

fn flags(call: &Call) -> Result {
    const NAMES: [(&Literal, char); 8] = [
        (lit!("hasIndices"), 'd'),
        (lit!("global"), 'g'),
        (lit!("ignoreCase"), 'i'),
        (lit!("multiline"), 'm'),
        (lit!("dotAll"), 's'),
        (lit!("unicode"), 'u'),
        (lit!("unicodeSets"), 'v'),
        (lit!("sticky"), 'y'),
    ];
    let (regexp, mut letters) = (this_object(call)?, String::new());
    if let Some(plain) = exec::as_plain(regexp) {
        return Ok(plain.flags().into());
    }
    for (name, letter) in NAMES {
        letters.extend(regexp.get(name)?.is_truthy().then_some(letter));
    }
    Ok(letters.into())
}

fn to_string(call: &Call) -> Result {
    let (regexp, slash) = (this_object(call)?, JsStr::from(lit!("/")));
    let source = slash.join(&regexp.get(lit!("source"))?.to_js_string()?)?.join(&slash)?;
    source.join(&regexp.get(lit!("flags"))?.to_js_string()?).map(Value::from)
}
