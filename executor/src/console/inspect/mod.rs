//! `util.inspect`. An object prints as an outline (a name or other heading, and brackets), filled with entries, and
//! laid out on as few lines as fit.

mod entries;
mod layout;
mod options;
mod outline;
mod plain;
mod primitive;
mod stack;
mod style;

pub(super) use self::{
    layout::width,
    outline::is_builtin_class,
    primitive::{group_digits, push_number},
};
pub(crate) use self::{
    options::{Options, Sorting},
    style::{escape_codes, strip_escapes},
};
use self::{outline::Outline, style::Style};
use crate::builtins::INSPECT_CUSTOM;
use crate::heap::{Literal, Object, Result, Value, lit};
use crate::runtime::{
    Call, Function, FunctionInfo, Key, Member, RealmSlot, accessor, recurse, value,
};

/// The hidden key under which a prototype lists the properties that its instances print with.
pub(crate) static SHOWN: Literal = Literal::ascii("shown").private();

/// About where Node's own stack runs out.
const MAX_NESTING: usize = 1024;
/// Once one level of the output is this long, no more objects are opened.
const MAX_LEVEL_LENGTH: usize = 1 << 27;

/// `util.inspect(value)`.
pub(crate) fn inspect(value: &Value) -> Result<String> {
    inspect_with(value, Options::default())
}

/// `util.inspect(value, options)`.
pub(crate) fn inspect_with(value: &Value, options: Options) -> Result<String> {
    let (open, referenced, lengths) = Default::default();
    Inspector { options, open, referenced, lengths, indent: 0, latest_depth: 0 }.value(value, 0)
}

/// The function `util.inspect`.
pub(crate) fn inspect_function() -> Value {
    static INFO: FunctionInfo = FunctionInfo::native(lit!("inspect"), 2, inspect_arguments);
    static MEMBERS: &[Member] = &[
        value!("custom", || (&INSPECT_CUSTOM).into()),
        value!("colors", || style::colors().into()),
        value!("styles", || style::styles().into()),
    ];
    static DEFAULTS: &[Member] =
        &[accessor!("defaultOptions", options::get_defaults, options::set_defaults)];
    static SLOT: RealmSlot = RealmSlot::new();
    let create = || {
        let function = Object::from(Function::create(&INFO, []));
        function.install(MEMBERS, true);
        function.install(DEFAULTS, false);
        function
    };
    SLOT.get_or_init(create).into()
}

/// Takes options, or the older `showHidden, depth, colors`.
fn inspect_arguments(call: &Call) -> Result {
    let mut options = Options::default();
    let positional = [(1, "showHidden"), (2, "depth"), (3, "colors")];
    for (value, name) in positional.map(|(index, name)| (call.arg(index), name)) {
        if !value.is_undefined() && value.as_object().is_none() {
            options.set(name, value)?;
        }
    }
    options.read(call.arg(1))?;
    inspect_with(call.arg(0), options).map(Value::from)
}

struct Inspector {
    options: Options,
    /// The objects that are being filled, outermost first.
    open: Vec<Object>,
    /// The objects that something inside them refers to, in the order of their numbers.
    referenced: Vec<Object>,
    /// The length of the output so far at each depth.
    lengths: Vec<usize>,
    indent: usize,
    /// The depth of the entries of the object that was opened last.
    latest_depth: usize,
}

impl Inspector {
    fn value(&mut self, value: &Value, depth: usize) -> Result<String> {
        let Some(object) = value.as_object() else { return self.primitive(value) };
        if let Some(text) = self.plain_line(object, depth) {
            return Ok(self.counted(text, depth));
        }
        if let Some(text) = self.custom(object, depth)? {
            return Ok(text);
        }
        if !self.open.contains(object) {
            return self.object(object, depth);
        }
        let number = self.reference_number(object).unwrap_or_else(|| {
            self.referenced.push(object.clone());
            self.referenced.len()
        });
        self.paint(format!("[Circular *{number}]"), Style::Special)
    }

    /// As [`Inspector::value`], further in by `indent`.
    fn nested(&mut self, value: &Value, depth: usize, indent: usize) -> Result<String> {
        self.indent += indent;
        let text = self.value(value, depth);
        self.indent -= indent;
        text
    }

    fn reference_number(&self, object: &Object) -> Option<usize> {
        self.referenced.iter().position(|other| other == object).map(|index| index + 1)
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        depth as f64 > self.options.depth
    }

    fn indent_lines(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}", " ".repeat(self.indent)))
    }

    /// What the object's own `inspect.custom` method makes of it.
    fn custom(&mut self, object: &Object, depth: usize) -> Result<Option<String>> {
        if !self.options.custom {
            return Ok(None);
        }
        let method = object.get(&INSPECT_CUSTOM)?;
        if !method.is_function()
            || method.strict_equals(&inspect_function())
            || is_prototype(object)
        {
            return Ok(None);
        }
        let remaining = options::limit_to_value(self.options.depth - depth as f64);
        let shown =
            method.call(object, &[remaining, self.options.for_custom()?, inspect_function()])?;
        match shown.as_string() {
            Some(text) => Ok(Some(self.indent_lines(&text.to_str()))),
            None if shown.strict_equals(object) => Ok(None),
            None => recurse(|| self.value(&shown, depth)).map(Some),
        }
    }

    fn object(&mut self, object: &Object, depth: usize) -> Result<String> {
        let mut outline = self.outline(object, depth)?;
        if let Some(whole) = outline.whole.take() {
            return Ok(whole);
        }
        if self.is_too_deep(depth) || self.open.len() >= MAX_NESTING {
            return self.paint(outline.abbreviation(!self.is_too_deep(depth)), Style::Special);
        }
        self.open.push(object.clone());
        self.latest_depth = depth + 1;
        let entries = self.entries(object, &outline, depth + 1);
        self.open.pop();
        self.mark_if_referenced(object, &mut outline)?;
        let text = self.lay_out(entries?, &outline.frame, depth + 1, object);
        Ok(self.counted(text, depth))
    }

    fn counted(&mut self, text: String, depth: usize) -> String {
        self.lengths.resize(self.lengths.len().max(depth + 1), 0);
        self.lengths[depth] += text.len();
        if self.lengths[depth] > MAX_LEVEL_LENGTH {
            self.options.depth = -1.0;
        }
        text
    }

    fn mark_if_referenced(&self, object: &Object, outline: &mut Outline) -> Result<()> {
        let Some(number) = self.reference_number(object) else { return Ok(()) };
        let mark = self.paint(format!("<ref *{number}>"), Style::Special)?;
        let frame = &mut outline.frame;
        let marked = if self.options.is_dense { &mut frame.opening } else { &mut frame.heading };
        *marked = if marked.is_empty() { mark } else { format!("{mark} {marked}") };
        Ok(())
    }
}

/// The value of `object`'s own `constructor`.
fn own_constructor(object: &Object) -> Value {
    object
        .own_property(&Key::from(lit!("constructor")))
        .map(|found| found.value())
        .unwrap_or_default()
}

/// Whether `object` is the `prototype` of its own `constructor`.
pub(super) fn is_prototype(object: &Object) -> bool {
    own_constructor(object)
        .as_object()
        .is_some_and(|class| class.data_value(lit!("prototype")).strict_equals(object))
}
