//! Runs the compiler's stages in order.

use oxc_allocator::Allocator;

use crate::bundle::{Body, Bundle, Refusal, Unit};
use crate::parse::limits::{self, STACK_BYTES};
use crate::resolve::{File, Graph};
use crate::source::{Mistake, Source};
use crate::{backend, check, resolve, rust_side};

pub struct Compiled {
    /// The Rust items that define `PROGRAM`.
    pub items: String,
    /// Every file that the result depends on.
    pub inputs: Vec<String>,
    pub rust_imports: rust_side::Imports,
}

/// Compiles a script and all that it imports, or lists every mistake in them.
pub fn compile(entry: Source) -> Result<Compiled, Vec<Mistake>> {
    on_new_stack(|| {
        let allocator = Allocator::default();
        let mut graph = resolve::load(&allocator, entry);
        let mut refusals = std::mem::take(&mut graph.refusals);
        refusals.extend(check::program(&graph));

        let Graph { files, host, inputs, rust_imports, .. } = graph;
        let (sources, units): (Vec<_>, Vec<_>) = files.into_iter().map(into_unit).unzip();
        let items =
            if refusals.is_empty() { generate(&Bundle { units, host }) } else { Err(refusals) };
        match items {
            Ok(items) => Ok(Compiled { items, inputs: inputs.into_iter().collect(), rust_imports }),
            Err(refusals) => Err(locate(refusals, &sources)),
        }
    })
}

/// A thread would not do: spans belong to the one that rustc called.
fn on_new_stack<R>(body: impl FnOnce() -> R) -> R {
    cfg_select! {
        any(target_arch = "x86_64", all(unix, target_arch = "aarch64")) => {
            let stack = corosensei::stack::DefaultStack::new(STACK_BYTES);
            corosensei::on_stack(stack.expect("there is address space for a stack"), body)
        }
        _ => { stacker::grow(STACK_BYTES, body) }
    }
}

fn generate(bundle: &Bundle) -> Result<String, Vec<Refusal>> {
    let items = backend::compile(bundle)?;
    limits::check_rust(&items)
        .map_err(|(span, message)| vec![Refusal { unit: 0, span, message }])?;
    Ok(items)
}

fn into_unit(file: File) -> (Source, Unit) {
    let File { source, text, code, links, .. } = file;
    let body = code
        .map_or(Body::Json, |code| Body::Code { program: code.program, is_module: code.is_module });
    let name = source.name.clone();
    let path = source.path.display().to_string();
    let unit = Unit { name, path, text, first_line: source.first_line, body, links };
    (source, unit)
}

/// Puts the refusals in reading order, one to a place.
fn locate(mut refusals: Vec<Refusal>, sources: &[Source]) -> Vec<Mistake> {
    refusals.sort_by_key(|refusal| (refusal.unit, refusal.span.start));
    refusals.dedup_by_key(|refusal| (refusal.unit, refusal.span.start));
    refusals.truncate(check::MOST_REPORTED);
    refusals.iter().map(|it| sources[it.unit].mistake(it.span, &it.message)).collect()
}
