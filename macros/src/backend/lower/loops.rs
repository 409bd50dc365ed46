//! Loops.

use oxc_ast::ast::{
    DoWhileStatement, Expression, ForInStatement, ForOfStatement, ForStatement, ForStatementInit,
    ForStatementLeft, Statement, VariableDeclaration, VariableDeclarationKind, WhileStatement,
};

use super::super::ir::{Arg, Label, Nest, Op, Operand, Stmt, Test};
use super::calls::spelling;
use super::control::Control;
use super::declarations::declared_names;
use super::patterns::Mode;
use super::{Lowering, quoted};

/// The labels of one loop.
#[derive(Clone, Copy)]
struct Exits {
    exit: Label,
    next: Label,
}

impl Lowering<'_> {
    /// Repeats what `turn` adds.
    fn repeat(&mut self, names: Vec<String>, turn: impl FnOnce(&mut Self, Exits)) {
        let exits = Exits { exit: self.label(), next: self.label() };
        let control = Control::Target {
            names,
            exit: exits.exit,
            next: Some(exits.next),
            takes_plain_break: true,
        };
        self.nest(Nest::Loop(exits.exit), |this| {
            _ = this.controlled(control, |this| turn(this, exits))
        });
    }

    fn loop_body(&mut self, body: &Statement, exits: Exits) {
        self.nest(Nest::Block(exits.next), |this| this.statement(body));
    }

    fn exit_if(&mut self, condition: Operand, exits: Exits) {
        self.branch(condition, |this| this.out.push(Stmt::Break(exits.exit)), |_| {});
    }

    fn exit_unless(&mut self, test: &Expression, exits: Exits) {
        let failed = self.condition(Test::Falsy, test);
        self.exit_if(failed, exits);
    }

    pub(super) fn while_loop(&mut self, each: &WhileStatement, names: Vec<String>) {
        self.repeat(names, |this, exits| {
            this.exit_unless(&each.test, exits);
            this.loop_body(&each.body, exits);
        });
    }

    pub(super) fn do_while(&mut self, each: &DoWhileStatement, names: Vec<String>) {
        self.repeat(names, |this, exits| {
            this.loop_body(&each.body, exits);
            this.exit_unless(&each.test, exits);
        });
    }

    fn declare_head(&mut self, head: &VariableDeclaration) {
        if !head.kind.is_var() {
            self.declare_lexical(&declared_names(head), head.kind != VariableDeclarationKind::Let);
        }
    }

    pub(super) fn for_loop(&mut self, each: &ForStatement, names: Vec<String>) {
        self.scope(|this| {
            let next_iteration = Nest::NextIteration(this.context().scope);
            this.nest(Nest::Group, |this| match &each.init {
                Some(ForStatementInit::VariableDeclaration(head)) => {
                    this.declare_head(head);
                    this.variables(head);
                }
                Some(other) => _ = this.expression(other.to_expression()),
                None => {}
            });
            this.nest(next_iteration, |_| {});
            this.repeat(names, |this, exits| {
                each.test.iter().for_each(|test| this.exit_unless(test, exits));
                this.loop_body(&each.body, exits);
                this.nest(next_iteration, |this| {
                    each.update.iter().for_each(|update| _ = this.expression(update))
                });
            });
        });
    }

    /// The value that a `for…in` or `for…of` goes over, where the loop's own names are not yet initialized.
    fn loop_subject(&mut self, left: &ForStatementLeft, right: &Expression) -> Operand {
        let subject = self.temporary();
        self.scope(|this| {
            if let ForStatementLeft::VariableDeclaration(head) = left {
                this.declare_head(head);
            }
            let value = this.expression(right);
            this.copy(subject, value);
        });
        self.locate(right);
        Operand::Var(subject)
    }

    /// Ends the loop if `item` is a hole. Otherwise binds it and runs the body.
    fn turn_with(
        &mut self,
        item: Operand,
        (left, body): (&ForStatementLeft, &Statement),
        exits: Exits,
    ) {
        let is_over = self.eval(Op::Test(Test::Hole, item));
        self.exit_if(is_over, exits);
        self.scope(|this| {
            this.nest(Nest::Group, |this| match left {
                ForStatementLeft::VariableDeclaration(head) => {
                    this.declare_head(head);
                    head.declarations.iter().for_each(|only| {
                        this.bind_pattern((&only.id).into(), None, Mode::of(head), |_| item)
                    });
                }
                target => this.bind_pattern(
                    target.to_assignment_target().into(),
                    None,
                    Mode::Assign,
                    |_| item,
                ),
            });
            this.loop_body(body, exits);
        });
    }

    pub(super) fn for_in(&mut self, each: &ForInStatement, names: Vec<String>) {
        let subject = self.loop_subject(&each.left, &each.right);
        let keys = self.call_runtime("keys_of", [Arg::Own(subject)]);
        self.repeat(names, |this, exits| {
            let key = this.make("next_key", [Arg::Ref(keys)]);
            this.turn_with(key, (&each.left, &each.body), exits);
        });
    }

    pub(super) fn for_of(&mut self, each: &ForOfStatement, names: Vec<String>) {
        let subject = self.loop_subject(&each.left, &each.right);
        let start = if each.r#await { "iterate_async" } else { "iterate_counting" };
        let iteration =
            self.call_runtime(start, [Arg::Own(subject), quoted(&spelling(&each.right))]);
        let parts = (&each.left, &each.body);
        // The clean-up runs after a `break` too, since the loop is inside the protected region.
        if !each.r#await {
            let count = self.temporary_for(Op::Copy(Operand::Number(0.0)));
            let turns = |this: &mut Self| {
                this.repeat(names, |this, exits| {
                    let so_far = Operand::Var(count);
                    let item = this.call_runtime(
                        "next_item",
                        [Arg::Ref(iteration), Arg::Number(so_far), Arg::At],
                    );
                    this.write(count, Op::Arithmetic("+", so_far, Operand::Number(1.0)));
                    this.turn_with(item, parts, exits);
                });
            };
            return self.protect(turns, |this, threw| {
                this.run("close", [Arg::Ref(iteration), Arg::Bool(threw)])
            });
        }
        let must_close = self.temporary_for(Op::Copy(Operand::Bool(false)));
        let turns = |this: &mut Self| {
            this.repeat(names, |this, exits| {
                this.copy(must_close, Operand::Bool(false));
                let pulled = this.suspend("Pull", iteration);
                let item = this.call_runtime("unpack", [Arg::Ref(iteration), Arg::Own(pulled)]);
                let is_over = this.eval(Op::Test(Test::Hole, item));
                this.write(must_close, Op::Test(Test::Falsy, is_over));
                this.turn_with(item, parts, exits);
            });
        };
        self.protect(turns, |this, threw| {
            let close = |this: &mut Self| {
                iteration.var().into_iter().for_each(|iteration| {
                    this.effect(Op::Drive { name: "close_async", iteration, is_async: true })
                })
            };
            // If the body threw, that is the error that counts.
            let rethrow = |this: &mut Self, error| {
                this.when(Test::Falsy, threw, |this| this.out.push(Stmt::Throw(error)))
            };
            this.when(Test::Truthy, Operand::Var(must_close), |this| this.attempt(close, rethrow));
        });
    }
}
