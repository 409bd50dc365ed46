//! One function: its Rust code, its future if it suspends, and its `FunctionInfo`.

use std::collections::HashMap;
use std::fmt::Write;

use super::super::analyse::{Numeric, Placement, Weight, numeric_form};
use super::super::ir::{FunctionId, FunctionKind, Input, Op, Operand, Position, Stmt, VarId, walk};
use super::storage::Storage;
use super::{Emitter, comma_separated};

/// The body of one Rust function, as it is being written.
pub struct Body<'e, 'p> {
    pub emitter: &'e mut Emitter<'p>,
    pub function: FunctionId,
    pub placement: &'e Placement,
    /// A coroutine's inputs, which fill its first slots. `None` in a plain function.
    pub inputs: Option<Vec<Input>>,
    /// Set while writing a function's second body, on bare numbers.
    pub numeric: Option<&'e Numeric>,
    pub text: String,
    pub indent: usize,
    /// Where each variable in scope is kept, and how many loops and closures were around its declaration.
    pub storage: HashMap<VarId, (Storage, usize)>,
    pub repeats: usize,
    pub reads_left: HashMap<VarId, usize>,
    /// The variables that the current statement reads for the last time.
    pub movable: Vec<VarId>,
    pub next_slot: usize,
    pub slots: usize,
    /// The label that a throw breaks to, inside a `try`.
    pub catcher: Option<String>,
    pub tries: usize,
    /// The position that the runtime is known to have.
    pub noted: Option<Position>,
}

impl<'e, 'p> Body<'e, 'p> {
    fn new(
        emitter: &'e mut Emitter<'p>,
        function: FunctionId,
        placement: &'e Placement,
        inputs: Option<Vec<Input>>,
    ) -> Self {
        let slots = inputs.as_ref().map_or(0, Vec::len);
        Body {
            emitter,
            function,
            placement,
            inputs,
            numeric: None,
            text: String::new(),
            indent: 1,
            storage: HashMap::new(),
            repeats: 0,
            reads_left: placement.reads.clone(),
            movable: Vec::new(),
            next_slot: slots,
            slots,
            catcher: None,
            tries: 0,
            noted: None,
        }
    }

    fn try_numeric(&mut self, numeric: &Numeric) {
        let own_name = numeric
            .own_name
            .map_or("call.callee.value()".to_owned(), |var| self.borrow(Operand::Var(var)));
        let code = self.emitter.code_name(self.function);
        self.line("static SHORTCUT: Shortcut = Shortcut::new();");
        self.line(format_args!(
            "if let Some(result) = SHORTCUT.attempt(call, {own_name}, {code}_numeric) {{"
        ));
        self.line("    return Ok(result);");
        self.line("}");
    }

    pub fn is_leaf(&self) -> bool {
        self.emitter.facts.callees.weights[self.function.0] != Weight::Other
    }

    pub fn line(&mut self, line: impl std::fmt::Display) {
        let _ = writeln!(self.text, "{:indent$}{line}", "", indent = 4 * self.indent.min(24));
    }
}

/// What a function reads of its `call`, as a `&Value` if that can be borrowed and otherwise as a `Value`.
pub fn input_expression(input: Input) -> (String, bool) {
    match input {
        Input::Argument(index) => (format!("call.arg({index})"), true),
        Input::This { is_strict: true } => ("call.this".to_owned(), true),
        Input::NewTarget => ("call.new_target".to_owned(), true),
        Input::Callee => ("call.callee.value()".to_owned(), true),
        Input::This { is_strict: false } => ("sloppy_this(call)".to_owned(), false),
        Input::Rest(from) => (format!("rest(call, {from})"), false),
        Input::Arguments { is_strict } => (format!("arguments(call, {is_strict})"), false),
    }
}

/// The `&Value` for an input that a coroutine borrows from its frame. The others start in its slots.
pub fn frame_expression(input: Input) -> Option<&'static str> {
    match input {
        Input::Callee => Some("frame.callee()"),
        Input::This { .. } => Some("frame.this()"),
        _ => None,
    }
}

pub fn emit(emitter: &mut Emitter, id: FunctionId) {
    let function = &emitter.program.functions[id.0];
    let driver = match function.kind {
        FunctionKind::Async if function.body.iter().any(Stmt::suspends) => Some("async_call"),
        FunctionKind::Generator => Some("generator"),
        FunctionKind::AsyncGenerator => Some("async_generator"),
        FunctionKind::Module => Some("module_call"),
        _ => None,
    };
    let mut inputs = Vec::new();
    walk(&function.body, &mut |stmt| {
        inputs.extend(if let Stmt::Eval { op: Op::Input(input), .. } = stmt {
            Some(*input)
        } else {
            None
        })
    });
    let this = inputs.iter().copied().find(|input| matches!(input, Input::This { .. }));
    inputs.retain(|&input| frame_expression(input).is_none());
    let arguments_seen = inputs.iter().map(|input| match input {
        Input::Argument(index) => index + 1,
        Input::Rest(_) | Input::Arguments { .. } => usize::MAX,
        _ => 0,
    });
    let arguments_seen = arguments_seen.max().unwrap_or(0).min(u8::MAX.into());

    let placement = Placement::of(id, emitter.program, emitter.facts);
    let mut body = Body::new(emitter, id, &placement, driver.map(|_| inputs.clone()));
    body.bind_captures();
    if let Some(numeric) = numeric_form(function, body.emitter.program, body.emitter.facts) {
        emit_numeric(body.emitter, id, &placement, &numeric);
        body.try_numeric(&numeric);
    }
    body.list(&function.body);
    let is_leaf = body.is_leaf();
    let Body { text, slots, .. } = body;
    let inline = if emitter.facts.callees.weights[id.0] == Weight::SmallLeaf {
        "#[inline(always)]\n"
    } else {
        ""
    };

    let code = emitter.code_name(id);
    match driver {
        Some(driver) => {
            let owned = |(value, is_borrowed): (String, bool)| {
                if is_borrowed { value + ".clone()" } else { value }
            };
            let this = this.map(input_expression).map_or("UNDEFINED".to_owned(), owned);
            let first = inputs.into_iter().map(input_expression).map(owned);
            let values =
                comma_separated(first.chain(std::iter::repeat("UNDEFINED".to_owned())).take(slots));
            emitter.item(format_args!(
                "#[inline]\nasync fn {code}_body(frame: &Frame<{slots}>) -> Result {{\n{text}}}"
            ));
            emitter.item(format_args!("fn {code}(call: &Call) -> Result {{\n    {driver}(call, {this}, [{values}], {code}_body)\n}}"));
        }
        None if function.kind == FunctionKind::Async => {
            emitter
                .item(format_args!("{inline}fn {code}_body(call: &Call) -> Result {{\n{text}}}"));
            emitter.item(format_args!(
                "{inline}fn {code}(call: &Call) -> Result {{\n    settled(call, {code}_body(call))\n}}"
            ));
        }
        None => emitter.item(format_args!("{inline}fn {code}(call: &Call) -> Result {{\n{text}}}")),
    }
    let kind =
        if function.kind == FunctionKind::Module { FunctionKind::Method } else { function.kind };
    let (info, name) = (emitter.info_name(id), emitter.literal(function.name));
    emitter.item(format_args!(
        "static {info}: FunctionInfo =\n    FunctionInfo::native({name}, {}, {code}).compiled(FunctionKind::{kind:?}, &SOURCE{}, {:?}, {arguments_seen}, {is_leaf});\n",
        function.length, function.unit, function.span
    ));
}

/// Writes the body on bare numbers.
fn emit_numeric(emitter: &mut Emitter, id: FunctionId, placement: &Placement, numeric: &Numeric) {
    let (code, function) = (emitter.code_name(id), &emitter.program.functions[id.0]);
    let mut body = Body { numeric: Some(numeric), ..Body::new(emitter, id, placement, None) };
    body.list(&function.body);
    let text = body.text;
    let numbers = format!("[f64; {}]", numeric.parameters);
    let signature = format!("(depth: u32, numbers: {numbers}");
    emitter.item(format_args!(
        "#[inline(always)]\nfn {code}_level{signature}, recurse: impl Fn(u32, {numbers}) -> Option<f64>) -> Option<f64> {{\n{text}}}"
    ));
    // rustc never inlines a function into itself, so a few levels are spelled out.
    let levels = if numeric.calls <= 2 { 3 } else { 2 };
    let nested = (0..levels).fold(format!("{code}_numeric"), |inner, _| {
        format!("#[inline(always)] |depth, numbers| {code}_level(depth, numbers, {inner})")
    });
    let outermost = nested.split_once("numbers| ").map_or("", |(_, call)| call);
    emitter
        .item(format_args!("fn {code}_numeric{signature}) -> Option<f64> {{\n    let depth = depth.checked_sub({levels})?;\n    {outermost}\n}}"));
}
