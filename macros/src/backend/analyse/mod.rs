//! What the emitter needs to know of each variable, and the rewrites that make its output short and quick to compile.

mod callees;
mod flow;
mod numeric;
mod placement;
mod simplify;
mod split;
mod types;

use std::collections::BTreeSet;

pub use callees::{Callees, Guess, Weight};
pub use numeric::{Numeric, numeric_form};
pub use placement::Placement;
pub use types::result_type;

use super::ir::{FunctionId, Op, Program, Stmt, Type, VarId, walk};

pub struct Facts {
    pub vars: Vec<VarFacts>,
    /// The variables in each scope's shared cell.
    pub shared: Vec<Vec<VarId>>,
    /// What each function captures: variables by value, and the holders of shared ones.
    pub captures: Vec<Vec<VarId>>,
    pub callees: Callees,
}

#[derive(Clone, Copy)]
pub struct VarFacts {
    /// It may be read before it is written.
    pub maybe_unset: bool,
    /// If closures share it: the holder of its scope's cell, and its index there.
    pub shared: Option<(VarId, usize)>,
    pub ty: Type,
    /// The only function that it can hold.
    pub function: Option<FunctionId>,
}

impl Facts {
    pub fn of(&self, var: VarId) -> &VarFacts {
        &self.vars[var.0]
    }

    /// The variable that code must have at hand to reach `var`.
    pub fn holder(&self, var: VarId) -> VarId {
        self.of(var).shared.map_or(var, |(holder, _)| holder)
    }

    /// The variables that a statement itself needs at hand to read, once for each time.
    pub fn reads(&self, stmt: &Stmt) -> Vec<VarId> {
        let mut reads: Vec<_> = stmt.reads().into_iter().map(|var| self.holder(var)).collect();
        if let Stmt::Eval { op: Op::Closure { function, .. }, .. } = stmt {
            reads.extend(&self.captures[function.0]);
        }
        // A checked write first looks at what the variable holds.
        if let Stmt::Eval { target: Some(target), checked, .. } = stmt
            && (*checked || self.of(*target).shared.is_some())
        {
            reads.push(self.holder(*target));
        }
        reads
    }
}

pub fn analyse(program: &mut Program, top_levels: &[FunctionId]) -> Facts {
    let mut facts = flow::analyse(program, top_levels);
    find_captures(program, &mut facts);
    types::infer(program, &mut facts);
    for index in 0..program.functions.len() {
        let mut body = std::mem::take(&mut program.functions[index].body);
        simplify::simplify(&mut body, program, &facts);
        callees::expect_getters(&mut body, program);
        split::split(&mut body);
        program.functions[index].body = body;
    }
    facts.callees = Callees::of(program);
    facts
}

/// A function's number is higher than its parent's, so going backwards meets the inner ones first.
fn find_captures(program: &Program, facts: &mut Facts) {
    for (index, function) in program.functions.iter().enumerate().rev() {
        let mut captures = BTreeSet::new();
        walk(&function.body, &mut |stmt| {
            captures.extend(
                facts
                    .reads(stmt)
                    .into_iter()
                    .filter(|&var| program.var(var).function != FunctionId(index)),
            );
        });
        facts.captures[index] = captures.into_iter().collect();
    }
}
