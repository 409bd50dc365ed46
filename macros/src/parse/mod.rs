//! The second stage: a tree and its scopes for one file, or the syntax errors in it.

pub mod limits;
mod punctuation;
mod scan;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::{SourceType, Span};
use oxc_syntax::module_record::ModuleRecord;

/// A message, and the code in one file that it is about.
pub type Problem = (Span, String);

/// What a file's name or its package says about how to read it.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Script,
    Module,
    /// A script, unless it has module syntax or a top-level `await`.
    Either,
}

pub struct Code<'a> {
    pub program: &'a Program<'a>,
    pub semantic: Semantic<'a>,
    pub module_record: ModuleRecord<'a>,
    pub is_module: bool,
}

impl Code<'_> {
    /// Where the file starts with a directive such as `"use node"`.
    pub fn directive(&self, text: &str) -> Option<Span> {
        self.program.directives.iter().find(|it| it.directive == text).map(|it| it.span)
    }
}

/// There is code whenever the parser could recover, so that later stages can add their findings.
pub struct Parsed<'a> {
    pub code: Option<Code<'a>>,
    pub problems: Vec<Problem>,
}

impl Parsed<'_> {
    pub fn failed(problem: Problem) -> Self {
        Self { code: None, problems: vec![problem] }
    }
}

pub fn javascript<'a>(allocator: &'a Allocator, text: &str, goal: Goal) -> Parsed<'a> {
    let mut problems = Vec::new();
    let text = allocator.alloc_str(&punctuation::repair(text, &mut problems));
    if let Err(problem) = limits::check_text(text) {
        return Parsed::failed(problem);
    }
    let mut parsed = match goal {
        Goal::Script => analyse(allocator, text, SourceType::script()),
        Goal::Module => analyse(allocator, text, SourceType::mjs()),
        Goal::Either => script_or_module(allocator, text),
    };
    if parsed.code.is_none() && !problems.is_empty() {
        // The repair may have guessed wrong, and then what the parser says would mislead.
        return Parsed { code: None, problems };
    }
    if let Some(&(span, _)) = parsed.problems.first()
        && let Some(message) = other_language(allocator, text)
    {
        return Parsed::failed((span, message.to_owned()));
    }
    parsed.problems.extend(problems);
    parsed
}

pub fn json<'a>(text: &str) -> Parsed<'a> {
    let Err(error) = serde_json::from_str::<serde_core::de::IgnoredAny>(text) else {
        return Parsed { code: None, problems: Vec::new() };
    };
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = line_start + error.column().saturating_sub(1);
    Parsed::failed((Span::empty(offset as u32), format!("this is not valid JSON: {error}")))
}

pub const NO_TYPESCRIPT: &str = "jsloop does not compile TypeScript\nhelp: remove the types, or use the JavaScript that `tsc` writes";

fn script_or_module<'a>(allocator: &'a Allocator, text: &'a str) -> Parsed<'a> {
    let script = analyse(allocator, text, SourceType::script());
    // In a script, `await (x)` parses as a call to a function of that name.
    let calls_await = script.code.as_ref().is_some_and(|code| {
        code.semantic.scoping().root_unresolved_references().keys().any(|name| *name == "await")
    });
    let has_module_syntax = |parsed: &Parsed| {
        parsed.code.as_ref().is_some_and(|code| code.module_record.has_module_syntax)
    };
    if script.problems.is_empty() && !calls_await && !has_module_syntax(&script) {
        return script;
    }
    let module = analyse(allocator, text, SourceType::mjs());
    let first_problem = |parsed: &Parsed| {
        parsed.problems.iter().map(|(span, _)| span.start).min().unwrap_or(u32::MAX)
    };
    let fits_better = first_problem(&module) > first_problem(&script)
        || module.problems.len() < script.problems.len() && module.code.is_some()
        || module.problems.is_empty();
    if fits_better || has_module_syntax(&script) { module } else { script }
}

fn parse<'a>(allocator: &'a Allocator, text: &'a str, source_type: SourceType) -> ParserReturn<'a> {
    let options = ParseOptions {
        parse_regular_expression: true,
        // Node wraps a script in a function.
        allow_return_outside_function: !source_type.is_module(),
        preserve_parens: false,
        ..ParseOptions::default()
    };
    Parser::new(allocator, text, source_type).with_options(options).parse()
}

fn analyse<'a>(allocator: &'a Allocator, text: &'a str, source_type: SourceType) -> Parsed<'a> {
    let parsed = parse(allocator, text, source_type);
    let mut problems: Vec<_> = parsed.diagnostics.errors().map(describe).collect();
    if parsed.panicked {
        return Parsed { code: None, problems };
    }
    if let Err(problem) = limits::check_tree(&parsed.program) {
        return Parsed::failed(problem);
    }
    let program = allocator.alloc(parsed.program);
    let built =
        SemanticBuilder::new().with_check_syntax_error(true).with_build_nodes(true).build(program);
    problems.extend(built.diagnostics.errors().map(describe));
    let (semantic, is_module) = (built.semantic, source_type.is_module());
    Parsed {
        code: Some(Code { program, semantic, module_record: parsed.module_record, is_module }),
        problems,
    }
}

/// Explains text that is not JavaScript but is valid in one of its extensions.
fn other_language(allocator: &Allocator, text: &str) -> Option<&'static str> {
    // Types nest in ways that `limits` does not count, and a run of `<` takes quadratic time.
    if text.len() > 100_000 || text.matches('<').count() > 500 {
        return None;
    }
    let accepts = |source_type| !parse(allocator, text, source_type).diagnostics.has_errors();
    let either = SourceType::unambiguous();
    if accepts(either) {
        None
    } else if accepts(either.with_jsx(true)) {
        Some("jsloop does not compile JSX\nhelp: build elements with `document.createElement`")
    } else {
        accepts(either.with_typescript(true)).then_some(NO_TYPESCRIPT)
    }
}

fn describe(error: &OxcDiagnostic) -> Problem {
    // Of two places, such as a declaration and its duplicate, the later one is the mistake.
    let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    let mut message = error.message.trim_end_matches('.').to_owned();
    if let Some(help) = &error.help {
        message += &format!("\nhelp: {help}");
    }
    (label.map_or(Span::empty(0), |label| label.span()), message)
}
