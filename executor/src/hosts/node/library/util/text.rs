//! Text for terminals: `styleText`, `stripVTControlCharacters` and `debuglog`.

use crate::console::errors::{invalid_arg_value, validate_string};
use crate::console::{escape_codes, format, has_colors, strip_escapes};
use crate::event_loop::{Stream, write_output};
use crate::heap::{Result, Value, lit};
use crate::runtime::{Attributes, Call, array_of, global_object, native};

pub(super) fn strip(call: &Call) -> Result {
    Ok((*strip_escapes(&validate_string(call.arg(0), "str")?.to_str())).into())
}

/// The codes for `#rgb` or `#rrggbb`.
fn hex_codes(name: &Value) -> Option<[String; 2]> {
    let name = name.as_string()?.to_str();
    let digits: Vec<u32> =
        name.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let [red, green, blue] = match digits[..] {
        [red, green, blue] => [red, green, blue].map(|digit| digit * 17),
        [_, _, _, _, _, _] => [0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1]),
        _ => return None,
    };
    Some([format!("\x1b[38;2;{red};{green};{blue}m"), "\x1b[39m".to_owned()])
}

fn is_wanted(options: &Value) -> Result<bool> {
    if options.is_undefined() {
        return Ok(has_colors(Stream::Stdout));
    }
    match options.get(lit!("stream"))? {
        _ if options.get(lit!("validateStream"))?.as_bool() == Some(false) => Ok(true),
        stream if stream.is_undefined() => Ok(has_colors(Stream::Stdout)),
        stream => Ok(stream.get(lit!("isTTY"))?.is_truthy()),
    }
}

pub(super) fn style(call: &Call) -> Result {
    let mut text = validate_string(call.arg(1), "text")?.to_string();
    let names = if call.arg(0).as_array().is_some() {
        call.arg(0).to_list()?
    } else {
        [call.arg(0).clone()].into()
    };
    let (mut opening, mut closing) = (String::new(), String::new());
    for name in names.iter().filter(|name| !name.strict_equals(&lit!("none").into())) {
        let codes = escape_codes(name)?.or_else(|| hex_codes(name));
        let [on, off] = codes.ok_or_else(|| {
            invalid_arg_value("format", name, "must be one of `util.inspect.colors`")
        })?;
        // Where an inner style ends, this one resumes. Bold and dim share their ending, so that has to stay.
        let resumed = if off == "\x1b[22m" { format!("{off}{on}") } else { on.clone() };
        let (body, ending) = text.split_at(text.strip_suffix(&off).unwrap_or(&text).len());
        text = body.replace(&off, &resumed) + ending;
        opening += &on;
        closing.insert_str(0, &off);
    }
    Ok(if is_wanted(call.arg(2))? {
        format!("{opening}{text}{closing}").into()
    } else {
        call.arg(1).clone()
    })
}

/// Whether `name` fits `pattern`, in which `*` stands for anything.
fn fits(name: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inside
        .and_then(|inside| {
            middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1))
        })
        .is_some()
}

pub(super) fn debuglog(call: &Call) -> Result {
    /// Captures the prefix of its lines, if it is enabled, and a list with the function to tell of its first use.
    fn log(call: &Call) -> Result {
        let (prefix, waiting) = (call.capture(0), call.capture(1));
        if let Some(prefix) = prefix.as_string() {
            write_output(Stream::Stderr, &format!("{prefix}: {}\n", format(call.args)?));
        }
        let on_first_use = waiting.invoke(lit!("pop"), &[])?;
        if on_first_use.is_function() {
            on_first_use.call_with(std::slice::from_ref(call.callee.value()))?;
        }
        Ok(Value::UNDEFINED)
    }
    let (section, process) =
        (call.arg(0).to_rust_string()?.to_uppercase(), global_object().get(lit!("process"))?);
    let wanted = process.get(lit!("env"))?.get(lit!("NODE_DEBUG"))?;
    let is_enabled = wanted.as_string().is_some_and(|list| {
        list.to_str().to_uppercase().split(',').any(|pattern| fits(&section, pattern))
    });
    let prefix = if is_enabled {
        format!("{section} {}", std::process::id()).into()
    } else {
        Value::UNDEFINED
    };
    let logger = native!("logger", 0, log, [prefix, array_of([call.arg(1)])]).to_object()?;
    logger.define(lit!("enabled"), is_enabled, Attributes::ENUMERABLE);
    Ok(logger.into())
}
