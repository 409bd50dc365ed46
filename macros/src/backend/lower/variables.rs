//! Scopes and names: what an identifier stands for, and reading and writing it.

use std::collections::HashMap;

use oxc_ast::ast::IdentifierReference;

use super::super::ir::{
    Arg, FunctionId, LiteralId, Nest, Op, Operand, ScopeId, Stmt, Var, VarId, VarKind,
};
use super::{Lowering, flag};

/// What a name in scope stands for.
#[derive(Clone, Copy)]
pub enum Name {
    Mutable(VarId),
    Constant(VarId),
    /// A function expression's own name: only strict code is told that it cannot be assigned.
    Itself(VarId),
    Import {
        namespace: VarId,
        name: LiteralId,
    },
    /// The `#name` of a class that is evaluated only once, and so can be a literal.
    FixedPrivate(LiteralId),
}

impl Name {
    pub fn var(self) -> Option<VarId> {
        match self {
            Name::Mutable(var) | Name::Constant(var) | Name::Itself(var) => Some(var),
            Name::Import { .. } | Name::FixedPrivate(_) => None,
        }
    }
}

const MODULE_VARIABLES: [&str; 5] = ["require", "module", "exports", "__filename", "__dirname"];
const GLOBAL_OBJECT_NAMES: [&str; 7] =
    ["window", "globalThis", "self", "global", "top", "parent", "frames"];

impl Lowering<'_> {
    pub(super) fn add_var(
        &mut self,
        name: &str,
        kind: VarKind,
        function: FunctionId,
        scope: Option<ScopeId>,
    ) -> VarId {
        self.program.vars.push(Var {
            name: name.to_owned(),
            kind,
            function,
            scope,
            writes: 0,
            is_exposed: false,
        });
        VarId(self.program.vars.len() - 1)
    }

    pub(super) fn temporary(&mut self) -> VarId {
        self.add_var("t", VarKind::Temporary, self.context().id, None)
    }

    pub(super) fn add_scope(&mut self, function: FunctionId) -> ScopeId {
        let holder = self.add_var("shared", VarKind::Temporary, function, None);
        self.program.scopes.push(holder);
        ScopeId(self.program.scopes.len() - 1)
    }

    /// Lowers `fill` in a new scope.
    pub(super) fn scope(&mut self, fill: impl FnOnce(&mut Self)) {
        let scope = self.add_scope(self.context().id);
        let outer = std::mem::replace(&mut self.context_mut().scope, scope);
        self.names.push(HashMap::new());
        self.nest(Nest::Scope(scope), fill);
        self.names.pop();
        self.context_mut().scope = outer;
    }

    /// A variable of the current scope that has no name in the program.
    pub(super) fn hidden(&mut self, name: &str, kind: VarKind) -> VarId {
        self.add_var(name, kind, self.context().id, Some(self.context().scope))
    }

    pub(super) fn bind(&mut self, name: &str, meaning: Name) {
        self.names.last_mut().expect("code is always in a scope").insert(name.to_owned(), meaning);
    }

    /// Declares `name` in the current scope, unless it is declared there already.
    pub(super) fn declare(
        &mut self,
        name: &str,
        kind: VarKind,
        meaning: fn(VarId) -> Name,
    ) -> VarId {
        self.names.last().and_then(|names| names.get(name)?.var()).unwrap_or_else(|| {
            let var = self.hidden(name, kind);
            self.bind(name, meaning(var));
            var
        })
    }

    pub(super) fn look_up(&mut self, name: &str) -> Option<Name> {
        let own_names = self.receiver_context().names_start;
        match self
            .names
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, names)| Some((depth, *names.get(name)?)))
        {
            Some((depth, meaning)) if name != "arguments" || depth >= own_names => Some(meaning),
            outer if name == "arguments" => {
                self.arguments_var().map(Name::Mutable).or(outer.map(|(_, meaning)| meaning))
            }
            _ => None,
        }
    }

    pub(super) fn read(&mut self, var: VarId) -> Operand {
        self.eval(Op::Read { var, checked: false })
    }

    /// The file's run-time record.
    pub(super) fn record(&mut self) -> Arg {
        Arg::Ref(self.read(self.record.expect("the top level sets the record first")))
    }

    fn is_module_variable(&self, name: &str) -> bool {
        self.contexts[0].kind != super::super::ir::FunctionKind::Module
            && MODULE_VARIABLES.contains(&name)
    }

    pub(super) fn identifier(&mut self, identifier: &IdentifierReference) -> Operand {
        if identifier.name == "arguments" {
            self.receiver_context_mut().arguments_escape = true;
        }
        self.locate(identifier);
        self.read_name(&identifier.name)
    }

    pub(super) fn read_name(&mut self, name: &str) -> Operand {
        match (self.look_up(name), name) {
            (Some(Name::Mutable(var) | Name::Constant(var) | Name::Itself(var)), _) => {
                self.read(var)
            }
            (Some(Name::FixedPrivate(literal)), _) => Operand::Literal(literal),
            (Some(Name::Import { namespace, name }), _) => {
                let namespace = self.read(namespace);
                self.call_runtime(
                    "get",
                    [Arg::Cache, Arg::Ref(namespace), Arg::Literal(name), Arg::At],
                )
            }
            (None, "undefined") => Operand::Undefined,
            (None, "NaN") => Operand::Number(f64::NAN),
            (None, "Infinity") => Operand::Number(f64::INFINITY),
            (None, _) => {
                self.sees_global_object |= GLOBAL_OBJECT_NAMES.contains(&name);
                let literal = Arg::Literal(self.literal(name));
                if self.is_module_variable(name) {
                    let record = self.record();
                    return self.call_runtime("module_variable", [record, literal]);
                }
                self.call_runtime("global", [Arg::Cache, literal, Arg::At])
            }
        }
    }

    /// `typeof name`, which is no error for a name that does not exist.
    pub(super) fn type_of_name(&mut self, name: &str) -> Operand {
        let literal = Arg::Literal(self.literal(name));
        if self.look_up(name).is_some() {
            let value = self.read_name(name);
            self.make("type_of", [Arg::Ref(value)])
        } else if self.is_module_variable(name) {
            let record = self.record();
            self.call_runtime("type_of_module_variable", [record, literal])
        } else {
            self.call_runtime("type_of_global", [literal])
        }
    }

    pub(super) fn assign_name(&mut self, name: &str, value: Operand) {
        let is_strict = self.context().is_strict;
        match self.look_up(name) {
            Some(Name::Mutable(var)) => self.assign(var, value),
            Some(Name::Itself(_)) if !is_strict => {}
            Some(_) => {
                self.read_name(name);
                self.throw_error("TypeError", "Assignment to constant variable.");
            }
            None if self.is_module_variable(name) => {
                let args = [self.record(), Arg::Literal(self.literal(name)), Arg::Own(value)];
                self.run("set_module_variable", args);
            }
            None => {
                let literal = self.literal(name);
                self.run("set_global", [Arg::Literal(literal), Arg::Own(value), flag(is_strict)]);
            }
        }
    }

    pub(super) fn assign(&mut self, var: VarId, value: Operand) {
        self.copy(var, value);
        if let Some(Stmt::Eval { checked, .. }) = self.out.last_mut() {
            *checked = self.program.vars[var.0].kind == VarKind::Lexical;
        }
    }

    /// Gives a declared name its first value.
    pub(super) fn initialize_name(&mut self, name: &str, value: Operand) {
        if let Some(var) = self.look_up(name).and_then(Name::var) {
            self.initialize(var, value);
        }
    }

    pub(super) fn initialize(&mut self, var: VarId, value: Operand) {
        // A closure that goes straight into a variable can use itself for that name.
        if let Some(Stmt::Eval { target, op: Op::Closure { name, .. }, .. }) = self.out.last_mut()
            && *target == value.var()
        {
            *name = Some(var);
        }
        self.copy(var, value);
    }
}
