//! Namespace objects, and how ES modules and everything else see each other's exports.

use super::run::{Module, Target};
use super::{Format, commonjs};
use crate::heap::{Gc, Literal, Object, Result, Value, lit};
use crate::runtime::{Attributes, Key, Order, Property, symbol, throw};

pub(super) fn new_namespace() -> Object {
    let namespace = Object::with_prototype(None);
    namespace.define(&symbol::TO_STRING_TAG, lit!("Module"), Attributes::NONE);
    namespace
}

/// Adds `exports` in the order of their names, and closes the namespace.
fn fill(namespace: &Object, mut exports: Vec<(Key, Property)>) {
    exports.order_by_key(|(name, _)| name.to_string());
    for (name, mut property) in exports {
        property.attributes = property.attributes.with(Attributes::HIDDEN, false);
        namespace.put_property(&name, property);
    }
    namespace.prevent_extensions();
}

fn export(name: &'static Literal, value: impl Into<Value>) -> (Key, Property) {
    (name.into(), Property::data(value, Attributes::ENUMERABLE))
}

fn named_properties(object: &Object) -> impl Iterator<Item = (Key, Property)> {
    let names = object.own_keys().into_iter().filter(|key| !key.is_symbol());
    names.filter_map(|name| object.own_property(&name).map(|property| (name, property)))
}

fn namespace_of(importer: &Module, target: &Target) -> Object {
    match target {
        Target::File(file) => file.graph.namespace(),
        Target::Exports(exports) => importer.namespace_for(exports),
    }
}

/// The object that holds what the file imports from `specifier`. It is filled before the file's body runs.
pub fn import_namespace(record: &Value, specifier: &str) -> Result {
    let importer = Module::of(record);
    Ok(namespace_of(importer, &importer.resolve(specifier)?).into())
}

/// Whether `specifier`, which is not an ES module, has been imported before.
pub(super) fn is_loaded(importer: &Module, specifier: &str) -> Result<bool> {
    Ok(!namespace_of(importer, &importer.resolve(specifier)?).is_extensible())
}

/// Runs what `specifier` names, which is not an ES module, and fills its namespace: the exports are the default, and
/// their properties the named ones.
pub(super) fn fill_foreign(importer: &Module, specifier: &str) -> Result<Object> {
    let target = importer.resolve(specifier)?;
    let namespace = namespace_of(importer, &target);
    if !namespace.is_extensible() {
        return Ok(namespace);
    }
    let (exports, mut named) = match target {
        Target::File(file) if matches!(file.unit().format, Format::Json) => {
            (commonjs::run(&file)?, Vec::new())
        }
        Target::File(file) => {
            commonjs::run(&file).and_then(|exports| Ok((exports.clone(), snapshot(&exports)?)))?
        }
        // Getters stay getters, so that what jsloop lacks fails only when it is used.
        Target::Exports(exports) => {
            let properties = exports.as_object().into_iter().flat_map(named_properties);
            let named = properties
                .filter(|(_, property)| property.is_enumerable() || property.accessor().is_some())
                .collect();
            (exports, named)
        }
    };
    named.push(export(lit!("default"), exports));
    fill(&namespace, named);
    Ok(namespace)
}

/// A CommonJS file's named exports are the values that they have once it has run.
fn snapshot(exports: &Value) -> Result<Vec<(Key, Property)>> {
    let mut named = vec![export(lit!("module.exports"), exports)];
    for (name, property) in exports.as_object().into_iter().flat_map(named_properties) {
        if property.is_enumerable() || name.is(lit!("__esModule")) {
            let value = property
                .read(&name, exports)
                .or_else(|thrown| thrown.caught().map(|_| Value::UNDEFINED))?;
            named.push((name, Property::data(value, Attributes::ENUMERABLE)));
        }
    }
    Ok(named)
}

/// What `require` gives for an ES module that has run. Transpiled code takes a default export for one only if
/// `__esModule` is set.
pub(super) fn for_require(module: &Gc<Module>) -> Result {
    let namespace = module.graph.namespace();
    if namespace.has_own(lit!("module.exports")) {
        return namespace.get(lit!("module.exports"));
    }
    if !namespace.has_own(lit!("default")) || namespace.has_own(lit!("__esModule")) {
        return Ok(namespace.into());
    }
    if module.graph.facade.is_empty() {
        let facade = new_namespace();
        fill(
            &facade,
            named_properties(&namespace).chain([export(lit!("__esModule"), true)]).collect(),
        );
        module.graph.facade.set(facade.into());
    }
    Ok(module.graph.facade.get())
}

/// Throws if `namespace` lacks `name`. The compiler can check that only for ES modules.
pub fn check_import(namespace: &Value, name: &'static Literal, specifier: &str) -> Result<()> {
    match namespace.to_object()?.has_own(name) {
        true => Ok(()),
        false => throw!(
            SyntaxError,
            "The requested module '{specifier}' does not provide an export named '{name}'"
        ),
    }
}
