//! One walk in execution order, which enters each function where its closure is made. It finds the reads that may come
//! before a write, and the variables that a closure cannot simply copy.

use std::collections::HashMap;

use super::super::ir::{FunctionId, Nest, Op, Program, ScopeId, Stmt, Type, VarId, VarKind};
use super::{Callees, Facts, VarFacts};

#[derive(Clone, Copy, Default)]
struct Uses {
    maybe_unset: bool,
    is_captured: bool,
    /// A copy taken when the closure is made might be out of date when it is read.
    copy_may_go_stale: bool,
    is_written_in_loop: bool,
    is_captured_in_loop: bool,
}

/// Where the walk is within one function.
#[derive(Clone, Copy, Default)]
struct Progress {
    loops: usize,
    /// The scope whose variables were just copied for a new iteration, so that no closure has seen them yet.
    fresh: Option<ScopeId>,
}

struct Flow<'p> {
    program: &'p mut Program,
    uses: Vec<Uses>,
    is_set: Vec<bool>,
    /// The variables that became set, so that leaving a branch can undo it.
    log: Vec<VarId>,
    current: FunctionId,
    progress: Vec<Progress>,
    loops_around_scope: Vec<usize>,
    /// Variables that always hold a function which the walk is inside, and that function's name for itself.
    own_names: HashMap<VarId, VarId>,
}

pub fn analyse(program: &mut Program, top_levels: &[FunctionId]) -> Facts {
    let (vars, functions, scopes) =
        (program.vars.len(), program.functions.len(), program.scopes.len());
    let mut flow = Flow {
        program,
        uses: vec![Uses::default(); vars],
        is_set: vec![false; vars],
        log: Vec::new(),
        current: FunctionId(0),
        progress: vec![Progress::default(); functions],
        loops_around_scope: vec![0; scopes],
        own_names: HashMap::new(),
    };
    top_levels.iter().for_each(|&function| flow.function(function));

    let mut shared = vec![Vec::new(); scopes];
    let describe = |(index, uses): (usize, &Uses)| {
        let var = &flow.program.vars[index];
        let is_shared = var.is_exposed
            || uses.copy_may_go_stale
            || (uses.is_written_in_loop && uses.is_captured_in_loop);
        let place = var.scope.filter(|_| is_shared).map(|scope| {
            shared[scope.0].push(VarId(index));
            (flow.program.scopes[scope.0], shared[scope.0].len() - 1)
        });
        VarFacts {
            maybe_unset: uses.maybe_unset || var.is_exposed,
            shared: place,
            ty: Type::Any,
            function: None,
        }
    };
    let vars = flow.uses.iter().enumerate().map(describe).collect();
    Facts { vars, shared, captures: vec![Vec::new(); functions], callees: Callees::default() }
}

impl Flow<'_> {
    fn function(&mut self, function: FunctionId) {
        let outer = std::mem::replace(&mut self.current, function);
        let mut body = std::mem::take(&mut self.program.functions[function.0].body);
        self.branch(&mut body);
        self.program.functions[function.0].body = body;
        self.current = outer;
    }

    /// Statements that may not run to their end, so what they set does not count afterwards.
    fn branch(&mut self, list: &mut [Stmt]) {
        let before = self.log.len();
        self.sequence(list);
        self.log.drain(before..).for_each(|var| self.is_set[var.0] = false);
    }

    fn sequence(&mut self, list: &mut [Stmt]) {
        for stmt in list {
            let here = self.progress[self.current.0];
            match stmt {
                Stmt::Eval { target, op, checked, .. } => {
                    self.op(op);
                    target.iter().for_each(|&target| self.write(target, checked));
                }
                Stmt::Nest(Nest::Scope(scope), body) => {
                    self.loops_around_scope[scope.0] = here.loops;
                    self.sequence(body);
                }
                Stmt::Nest(Nest::Group, body) => self.sequence(body),
                Stmt::Nest(Nest::Loop(_), body) => {
                    self.branch_with(Progress { loops: here.loops + 1, ..here }, body)
                }
                Stmt::Nest(Nest::NextIteration(scope), body) => {
                    self.branch_with(Progress { fresh: Some(*scope), ..here }, body)
                }
                other => other.lists_mut().for_each(|list| self.branch(list)),
            }
        }
    }

    fn branch_with(&mut self, progress: Progress, list: &mut [Stmt]) {
        let outer = std::mem::replace(&mut self.progress[self.current.0], progress);
        self.branch(list);
        self.progress[self.current.0] = outer;
    }

    fn op(&mut self, op: &mut Op) {
        match op {
            Op::Read { var, checked } => {
                *var = self.own_names.get(var).copied().unwrap_or(*var);
                *checked = self.read(*var) && self.program.var(*var).kind == VarKind::Lexical;
            }
            Op::Closure { function, name } => {
                let is_constant = |name: &VarId| {
                    self.program.var(*name).writes == 1 && !self.program.var(*name).is_exposed
                };
                *name = name.filter(is_constant);
                self.own_names
                    .extend(name.map(|name| (name, self.program.functions[function.0].callee)));
                self.function(*function);
                name.iter().for_each(|name| _ = self.own_names.remove(name));
            }
            _ => {}
        }
    }

    /// Whether the code that declares `var` is in a loop inside its scope, and whether that scope is fresh.
    fn situation(&self, var: VarId) -> (bool, bool) {
        let var = self.program.var(var);
        let owner = self.progress[var.function.0];
        (
            var.scope.is_some_and(|scope| owner.loops > self.loops_around_scope[scope.0]),
            owner.fresh == var.scope,
        )
    }

    /// Returns whether the variable may be unset here.
    fn read(&mut self, var: VarId) -> bool {
        let (is_unset, (in_loop, is_fresh)) = (!self.is_set[var.0], self.situation(var));
        let uses = &mut self.uses[var.0];
        uses.maybe_unset |= is_unset;
        if self.program.vars[var.0].function != self.current {
            uses.is_captured = true;
            uses.is_captured_in_loop |= in_loop;
            uses.copy_may_go_stale |= is_unset || is_fresh;
        }
        is_unset
    }

    fn write(&mut self, var: VarId, checked: &mut bool) {
        if self.program.var(var).kind == VarKind::Temporary {
            return;
        }
        *checked = *checked && self.read(var);
        let (in_loop, is_fresh) = self.situation(var);
        let uses = &mut self.uses[var.0];
        uses.is_written_in_loop |= in_loop && !is_fresh;
        uses.copy_may_go_stale |=
            self.program.vars[var.0].function != self.current || (uses.is_captured && !is_fresh);
        if !std::mem::replace(&mut self.is_set[var.0], true) {
            self.log.push(var);
        }
    }
}
