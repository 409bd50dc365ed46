//! ES modules: linking their exports, and running their bodies in the order of ECMAScript 16.2.1.5.

use std::cell::{Cell, RefCell};

use super::Format;
use super::namespace::{fill_foreign, import_namespace, new_namespace};
use super::run::{Module, Target};
use crate::heap::{Gc, Literal, Obj, Object, Result, Slot, Value, lit, traced};
use crate::promise::Promise;
use crate::runtime::{Accessor, Attributes, Binding, Call, Order, Property, Table, native};

/// What an exported name stands for.
#[derive(Clone, Default)]
struct Export {
    /// A variable of the module itself, if `from` is empty.
    property: Property,
    from: &'static str,
    /// The name in that other module; `None` for its whole namespace.
    imported: Option<&'static Literal>,
}
traced!(Export { property });

/// A file's part in the module graph.
#[derive(Default)]
pub(super) struct Graph {
    namespace: Slot,
    exports: RefCell<Table<Export>>,
    /// What `require` gives, where that is not the namespace.
    pub facade: Slot,
    /// The suspended body.
    body: Slot,
    /// Settles when the body has finished; set when evaluation first reaches the module.
    done: Slot,
    /// When it became asynchronous, on a count that rises from 1; zero if it never did.
    async_order: Cell<usize>,
    unfinished_imports: Cell<usize>,
    importers: RefCell<Vec<Gc<Module>>>,
}
traced!(Graph { namespace, exports, facade, body, done, importers });

impl Graph {
    pub fn namespace(&self) -> Object {
        if self.namespace.is_empty() {
            self.namespace.set(new_namespace().into());
        }
        self.namespace.get().into_object().unwrap_or_else(|_| new_namespace())
    }

    fn done(&self) -> Option<Obj<Promise>> {
        self.done.get().downcast().cloned()
    }
}

/// The specifiers that `module` imports, those that it exports whole, and whether it awaits.
pub(super) fn outline(module: &Module) -> (&'static [&'static str], &'static [&'static str], bool) {
    match module.unit().format {
        Format::Module { imports, stars, awaits, .. } => (imports, stars, awaits),
        _ => (&[], &[], false),
    }
}

pub(super) fn imported_module(module: &Module, specifier: &str) -> Result<Option<Gc<Module>>> {
    Ok(match module.resolve(specifier)? {
        Target::File(file) if file.unit().is_module() => Some(file),
        _ => None,
    })
}

/// `export { variable as name }`.
pub fn export_binding(record: &Value, name: &'static Literal, env: &Value, index: usize) {
    let property =
        Property::from_binding(Binding { env: env.clone(), index }, Attributes::ENUMERABLE);
    Module::of(record)
        .graph
        .exports
        .borrow_mut()
        .insert(name.into(), Export { property, ..Export::default() });
}

/// `export { imported as name } from specifier`, or `export * as name from specifier`.
pub fn export_from(
    record: &Value,
    name: &'static Literal,
    specifier: &'static str,
    imported: Value,
) {
    let imported = imported.as_literal();
    Module::of(record)
        .graph
        .exports
        .borrow_mut()
        .insert(name.into(), Export { property: Property::default(), from: specifier, imported });
}

/// ResolveExport. `seen` guards against rings of `export … from`.
fn resolve_export(
    module: &Gc<Module>,
    name: &Value,
    seen: &mut Vec<(u64, Value)>,
) -> Result<Option<Property>> {
    if seen
        .iter()
        .any(|(other, asked)| *other == module.value().bits() && asked.strict_equals(name))
    {
        return Ok(None);
    }
    seen.push((module.value().bits(), name.clone()));
    let Some(Export { property, from, imported }) =
        module.graph.exports.borrow().get(name).cloned()
    else {
        for star in outline(module).1 {
            let found = imported_module(module, star)?
                .map(|other| resolve_export(&other, name, seen))
                .transpose()?;
            if let Some(found) = found.flatten() {
                return Ok(Some(found));
            }
        }
        return Ok(None);
    };
    if from.is_empty() {
        return Ok(Some(property));
    }
    let namespace = import_namespace(module.value(), from)?;
    match (imported, imported_module(module, from)?) {
        (None, _) => Ok(Some(Property::data(namespace, Attributes::ENUMERABLE))),
        (Some(imported), Some(other)) => resolve_export(&other, &imported.into(), seen),
        (Some(imported), None) => {
            let get = native!(
                "",
                0,
                |call| call.capture(0).get(call.capture(1).to_key()?),
                [namespace, imported.into()]
            );
            Ok(Some(Property::from_accessor(
                Accessor { get, set: Value::UNDEFINED },
                Attributes::ENUMERABLE,
            )))
        }
    }
}

/// Visits `module` and the ES modules that `follow` leads to, each once.
fn reachable(
    module: &Gc<Module>,
    follow: fn(&Module) -> &'static [&'static str],
) -> Result<Vec<Gc<Module>>> {
    let (mut found, mut next) = (vec![module.clone()], 0);
    while let Some(current) = found.get(next).cloned() {
        for specifier in follow(&current) {
            let new = imported_module(&current, specifier)?.filter(|other| {
                !found.iter().any(|known| known.value().bits() == other.value().bits())
            });
            found.extend(new);
        }
        next += 1;
    }
    Ok(found)
}

/// Has each module of the graph declare its names, then fills their namespaces.
fn link(root: &Gc<Module>) -> Result<()> {
    let mut modules = reachable(root, |module| outline(module).0)?;
    modules.retain(|module| !module.started.replace(true));
    for module in &modules {
        if let Format::Module { top_level, .. } = module.unit().format {
            module.graph.body.set(Module::call_top_level(module, top_level, Value::undefined())?);
        }
    }
    for module in &modules {
        let mut names = Vec::new();
        for (depth, source) in reachable(module, |module| outline(module).1)?.iter().enumerate() {
            let own = source
                .graph
                .exports
                .borrow()
                .iter()
                .filter_map(|(name, _)| name.as_string().cloned())
                .collect::<Vec<_>>();
            names.extend(own.into_iter().filter(|name| depth == 0 || name != "default"));
        }
        names.order_by(|left, right| left.units().cmp(&right.units()));
        for name in names {
            if let Some(property) = resolve_export(module, name.value(), &mut Vec::new())? {
                module.graph.namespace().put_property(&name.into(), property);
            }
        }
    }
    Ok(())
}

/// Whether `root`, or anything that it imports, has a top-level `await`.
pub(super) fn is_asynchronous(root: &Gc<Module>) -> Result<bool> {
    Ok(reachable(root, |module| outline(module).0)?.iter().any(|module| outline(module).2))
}

/// Links and runs `root` and what it imports. The promise settles when its body has finished.
pub(super) fn evaluate(root: &Gc<Module>) -> Result<Obj<Promise>> {
    link(root)?;
    visit(root)
}

/// InnerModuleEvaluation. A module that is met again through a cycle, before it has run, is not waited for.
fn visit(module: &Gc<Module>) -> Result<Obj<Promise>> {
    thread_local! {
        static ASYNC_MODULES: Cell<usize> = const { Cell::new(0) };
    }
    if let Some(done) = module.graph.done() {
        return Ok(done);
    }
    let (graph, done) = (&module.graph, Promise::pending());
    done.mark_handled();
    graph.done.set(done.value().clone());
    if let Err(thrown) = visit_imports(module) {
        done.reject(thrown.caught()?);
        return Ok(done);
    }
    if graph.unfinished_imports.get() > 0 || outline(module).2 {
        ASYNC_MODULES.set(ASYNC_MODULES.get() + 1);
        graph.async_order.set(ASYNC_MODULES.get());
    }
    if graph.unfinished_imports.get() == 0 {
        run_body(module)?.into_iter().for_each(|outcome| done.settle_with(outcome));
    }
    Ok(done)
}

fn visit_imports(module: &Gc<Module>) -> Result<()> {
    let (imports, stars, _) = outline(module);
    let namespace = module.graph.namespace();
    for specifier in imports {
        let Some(imported) = imported_module(module, specifier)? else {
            let loaded = fill_foreign(module, specifier)?;
            let starred =
                if stars.contains(specifier) { loaded.enumerable_keys() } else { Vec::new() };
            for key in
                starred.iter().filter(|key| !key.is(lit!("default")) && !namespace.has_own(*key))
            {
                loaded
                    .own_property(key)
                    .into_iter()
                    .for_each(|property| namespace.put_property(key, property));
            }
            continue;
        };
        if visit(&imported)?.outcome().transpose()?.is_none()
            && imported.graph.async_order.get() > 0
        {
            module.graph.unfinished_imports.set(module.graph.unfinished_imports.get() + 1);
            imported.graph.importers.borrow_mut().push(module.clone());
        }
    }
    namespace.prevent_extensions();
    Ok(())
}

/// Gives the outcome of a body that does not await. One that does will report to [`body_finished`].
fn run_body(module: &Gc<Module>) -> Result<Option<Result>> {
    let Some(body) = module.graph.body.get().downcast::<Promise>().cloned() else {
        return Ok(None);
    };
    body.mark_handled();
    body.resume_task(Ok(Value::UNDEFINED))?;
    if !outline(module).2 {
        return Ok(body.outcome());
    }
    module.graph.done().into_iter().for_each(|done| done.note_waiting_for(&body));
    body.subscribe(module.value().clone());
    Ok(None)
}

/// AsyncModuleExecutionFulfilled and AsyncModuleExecutionRejected.
pub(super) fn body_finished(module: &Gc<Module>, outcome: Result) -> Result<()> {
    let mut ready = Vec::new();
    let mut finished = vec![(module.clone(), outcome)];
    loop {
        while let Some((module, outcome)) = finished.pop() {
            module.graph.done().into_iter().for_each(|done| done.settle_with(outcome.clone()));
            for importer in module.graph.importers.take() {
                if outcome.is_err() {
                    finished.push((importer, outcome.clone()));
                } else if importer
                    .graph
                    .unfinished_imports
                    .replace(importer.graph.unfinished_imports.get() - 1)
                    == 1
                {
                    ready.push(importer);
                }
            }
        }
        ready.order_by_key(|module| std::cmp::Reverse(module.graph.async_order.get()));
        let Some(next) = ready.pop() else { return Ok(()) };
        finished.extend(run_body(&next)?.map(|outcome| (next, outcome)));
    }
}

fn file_url(path: &str) -> String {
    url::Url::from_file_path(path).map_or_else(|()| path.to_owned(), String::from)
}

fn resolve_url(call: &Call) -> Result {
    let (module, specifier) = (call.captured::<Module>(0), call.arg(0).to_rust_string()?);
    let base = url::Url::parse(&file_url(module.unit().source.path)).ok();
    let url = match base
        .filter(|_| specifier.starts_with(['.', '/']))
        .and_then(|base| base.join(&specifier).ok())
    {
        Some(url) => url.into(),
        None if let Target::File(file) = module.resolve(&specifier)? => {
            file_url(file.unit().source.path)
        }
        None => format!("node:{}", specifier.trim_start_matches("node:")),
    };
    Ok(Value::from(url))
}

/// `import.meta`.
pub fn import_meta(record: &Value) -> Value {
    let module = Module::of(record);
    if module.scope.is_empty() {
        let path = module.unit().source.path;
        let meta = Object::with_prototype(None)
            .with(lit!("dirname"), module.directory())
            .with(lit!("filename"), path)
            .with(lit!("main"), module.is_main())
            .with(lit!("resolve"), native!("resolve", 1, resolve_url, [record.clone()]))
            .with(lit!("url"), file_url(path));
        module.scope.set(meta.into());
    }
    module.scope.get()
}
