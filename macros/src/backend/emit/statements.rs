//! Control flow. A `try` is a labelled block that a throw breaks out of; outside one, a throw is `?`.

use super::super::ir::{Arg, Nest, Op, Operand, Position, Stmt, Type, VarId};
use super::function::Body;
use super::storage::Typed;

impl Body<'_, '_> {
    pub fn list(&mut self, list: &[Stmt]) {
        let first_free_slot = self.next_slot;
        let last_suspension =
            self.inputs.as_ref().and_then(|_| list.iter().rposition(Stmt::suspends));
        for (index, stmt) in list.iter().enumerate() {
            let mut is_done = false;
            for &var in self.placement.declared_before(stmt) {
                is_done |= self.declare(
                    var,
                    &list[index..],
                    last_suspension.and_then(|last| last.checked_sub(index)),
                );
            }
            if !is_done {
                self.statement(stmt);
            }
        }
        self.next_slot = first_free_slot;
    }

    /// Writes `opening`, then `list` indented, then `closing`.
    fn block(&mut self, opening: impl std::fmt::Display, list: &[Stmt], closing: &[&str]) {
        self.line(opening);
        self.indent += 1;
        self.list(list);
        let (last, inner) =
            closing.split_last().map_or((None, closing), |(last, inner)| (Some(last), inner));
        inner.iter().for_each(|line| self.line(line));
        self.indent -= 1;
        last.into_iter().for_each(|line| self.line(line));
    }

    /// As `block`, for code that can be entered or left by a jump.
    fn branch(&mut self, opening: impl std::fmt::Display, list: &[Stmt], closing: &[&str]) {
        self.noted = None;
        self.block(opening, list, closing);
        self.noted = None;
    }

    /// The `Ok` value of the `Result` expression `result`.
    pub fn unwrap(&self, result: &str) -> String {
        match &self.catcher {
            Some(label) => format!(
                "match {result} {{ Ok(value) => value, Err(thrown) => break {label} thrown }}"
            ),
            None => format!("{result}?"),
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        self.begin_statement(stmt);
        match stmt {
            Stmt::Eval { target, op, at, checked } => self.eval(*target, op, *at, *checked),
            Stmt::If(condition, then, otherwise) => {
                let opening = format!("if {} {{", self.typed(*condition).into_type(Type::Bool));
                if otherwise.is_empty() {
                    return self.branch(opening, then, &["}"]);
                }
                self.branch(opening, then, &[]);
                self.branch("} else {", otherwise, &["}"]);
            }
            Stmt::Nest(nest, list) => self.nest(*nest, list),
            Stmt::Try(body, handler) => {
                self.tries += 1;
                let (done, catcher) =
                    (format!("'tried{}", self.tries), format!("'catch{}", self.tries));
                self.line(format_args!("{done}: {{"));
                self.indent += 1;
                let outer = self.catcher.replace(catcher.clone());
                self.branch(
                    format_args!("let thrown: Throw = {catcher}: {{"),
                    body,
                    &[&format!("break {done};"), "};"],
                );
                self.catcher = outer;
                self.list(handler);
                self.indent -= 1;
                self.noted = None;
                self.line("}");
            }
            Stmt::Break(label) => self.line(format_args!("break 'l{};", label.0)),
            Stmt::Return(Operand::Undefined) if self.numeric.is_some() => self.line("return None;"),
            Stmt::Return(value) if self.numeric.is_some() => {
                let number = self.typed(*value).0;
                self.line(format_args!("return Some({number});"));
            }
            Stmt::Return(value) => {
                let value = self.own(*value);
                self.line(format_args!("return Ok({value});"));
            }
            Stmt::Throw(value) => {
                let thrown = format!("Throw::new({})", self.own(*value));
                self.line(self.catcher.as_ref().map_or_else(
                    || format!("return Err({thrown});"),
                    |label| format!("break {label} {thrown};"),
                ));
            }
        }
    }

    fn nest(&mut self, nest: Nest, list: &[Stmt]) {
        match nest {
            Nest::Block(label) => self.branch(format_args!("'l{}: {{", label.0), list, &["}"]),
            Nest::Loop(label) => {
                self.repeats += 1;
                self.branch(format_args!("'l{}: loop {{", label.0), list, &["}"]);
                self.repeats -= 1;
            }
            Nest::Chunk => {
                let (opening, closing) = match list.iter().any(Stmt::suspends) {
                    true => ("let ran: Result<()> = async {", "}.await;"),
                    false => ("let ran = chunk(&mut || {", "});"),
                };
                let catcher = self.catcher.take();
                self.repeats += 1;
                self.block(opening, list, &["Ok(())", closing]);
                self.repeats -= 1;
                self.catcher = catcher;
                self.line(format_args!("{};", self.unwrap("ran")));
            }
            Nest::Group | Nest::Scope(_) | Nest::NextIteration(_) => {
                if let Nest::NextIteration(scope) = nest {
                    self.renew(scope);
                }
                match list.iter().any(|stmt| !self.placement.declared_before(stmt).is_empty()) {
                    true => self.block("{", list, &["}"]),
                    false => self.list(list),
                }
            }
        }
    }

    /// Tells the runtime where the function is. Only what errors usually point at needs its exact column.
    pub fn note_position(&mut self, at: Position, is_exact: bool) {
        if self.noted.is_none_or(|noted| if is_exact { noted != at } else { noted.0 != at.0 }) {
            self.line(format_args!("at({}, {});", at.0, at.1));
            self.noted = Some(at);
        }
    }

    fn eval(&mut self, target: Option<VarId>, op: &Op, at: Position, checked: bool) {
        if self
            .numeric
            .zip(target)
            .is_some_and(|(numeric, target)| numeric.itself.contains(&target))
        {
            return;
        }
        if let Some(var) = target.filter(|_| checked) {
            let movable = std::mem::take(&mut self.movable);
            let check = self.checked_read(var, at);
            self.movable = movable;
            self.line(format_args!("{check};"));
        }
        let Typed(value, ty) = self.operation(op, at);
        match target {
            None => self.line(format_args!("{value};")),
            // Nothing borrowed for the write may be alive during the suspension.
            Some(var)
                if matches!(op, Op::Resume | Op::Drive { .. })
                    && (self.storage.contains_key(&var)
                        || self.emitter.facts.of(var).shared.is_some()) =>
            {
                self.line(format_args!("let resumed = {value};"));
                self.write(var, Typed("resumed".to_owned(), ty));
            }
            Some(var) => self.write(var, Typed(value, ty)),
        }
    }

    /// The `Value` of a variable that may be in its temporal dead zone.
    pub fn checked_read(&mut self, var: VarId, at: Position) -> String {
        let name = Arg::Text(format!("{:?}", self.emitter.program.var(var).name));
        self.fallible("initialized", &[Arg::Own(Operand::Var(var)), name, Arg::At], Type::Any, at).0
    }
}
