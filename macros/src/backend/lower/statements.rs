//! Statements, other than loops and the declarations of modules.

use oxc_ast::ast::{
    Class, Declaration, Expression, Statement, SwitchStatement, TryStatement, VariableDeclaration,
    VariableDeclarationKind,
};

use super::super::ir::{Arg, Comparison, Nest, Op, Operand, Stmt, Test, VarKind};
use super::Lowering;
use super::control::{Control, Jump};
use super::declarations::{DEFAULT_EXPORT, bound_names};
use super::patterns::Mode;
use super::variables::Name;

impl Lowering<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        self.locate(statement);
        self.nest(Nest::Group, |this| this.labeled(statement, Vec::new()));
    }

    pub(super) fn block(&mut self, statements: &[Statement]) {
        self.scope(|this| this.statements_of(statements));
    }

    /// The statements of the current scope, with what they hoist.
    pub(super) fn statements_of(&mut self, statements: &[Statement]) {
        self.hoist(statements.iter());
        statements.iter().for_each(|statement| self.statement(statement));
    }

    /// Lowers `statement`, which has the labels `names`.
    fn labeled(&mut self, statement: &Statement, mut names: Vec<String>) {
        match statement {
            Statement::LabeledStatement(labeled) => {
                names.push(labeled.label.name.to_string());
                self.labeled(&labeled.body, names);
            }
            Statement::ForStatement(each) => self.for_loop(each, names),
            Statement::ForInStatement(each) => self.for_in(each, names),
            Statement::ForOfStatement(each) => self.for_of(each, names),
            Statement::WhileStatement(each) => self.while_loop(each, names),
            Statement::DoWhileStatement(each) => self.do_while(each, names),
            Statement::SwitchStatement(switch) => {
                self.breakable(names, true, |this| this.switch(switch))
            }
            _ if !names.is_empty() => {
                self.breakable(names, false, |this| this.unlabeled(statement))
            }
            _ => self.unlabeled(statement),
        }
    }

    fn breakable(
        &mut self,
        names: Vec<String>,
        takes_plain_break: bool,
        fill: impl FnOnce(&mut Self),
    ) {
        let exit = self.label();
        self.nest(Nest::Block(exit), |this| {
            _ = this
                .controlled(Control::Target { names, exit, next: None, takes_plain_break }, fill)
        });
    }

    fn unlabeled(&mut self, statement: &Statement) {
        match statement {
            Statement::ExpressionStatement(statement) => {
                self.expression_for_effect(&statement.expression)
            }
            Statement::BlockStatement(block) => self.block(&block.body),
            Statement::BreakStatement(jump) => {
                self.leave(jump.label.as_ref().map(|label| label.name.as_str()), false)
            }
            Statement::ContinueStatement(jump) => {
                self.leave(jump.label.as_ref().map(|label| label.name.as_str()), true)
            }
            Statement::ReturnStatement(exit) => {
                let value = exit.argument.as_ref().map_or(Operand::Undefined, |value| {
                    let value = self.expression(value);
                    self.implied_await(value)
                });
                self.jump(Jump::Return(value));
            }
            Statement::ThrowStatement(throw) => {
                let value = self.expression(&throw.argument);
                self.locate(&**throw);
                self.run("note_throw", [Arg::Ref(value)]);
                self.out.push(Stmt::Throw(value));
            }
            Statement::IfStatement(branch) => {
                let condition = self.condition(Test::Truthy, &branch.test);
                let arm = |this: &mut Self, arm: &Statement| match arm {
                    Statement::FunctionDeclaration(_) => this.block(std::slice::from_ref(arm)),
                    _ => this.statement(arm),
                };
                self.branch(
                    condition,
                    |this| arm(this, &branch.consequent),
                    |this| branch.alternate.iter().for_each(|other| arm(this, other)),
                );
            }
            Statement::TryStatement(attempt) => match &attempt.finalizer {
                Some(finalizer) => self
                    .protect(|this| this.try_catch(attempt), |this, _| this.block(&finalizer.body)),
                None => self.try_catch(attempt),
            },
            Statement::WithStatement(with) => _ = self.unsupported("`with`", &**with),
            Statement::ExportDeclaration(export) => self.declaration(&export.declaration),
            Statement::ExportDefaultDeclaration(export) => self.export_default(&export.declaration),
            other => other
                .as_declaration()
                .into_iter()
                .for_each(|declaration| self.declaration(declaration)),
        }
    }

    /// Whether `expression` passes `test`. What it took to find out is dropped at once.
    pub(super) fn condition(&mut self, test: Test, expression: &Expression) -> Operand {
        let passed = self.temporary();
        self.nest(Nest::Group, |this| {
            let value = this.expression(expression);
            this.write(passed, Op::Test(test, value));
        });
        Operand::Var(passed)
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables),
            Declaration::ClassDeclaration(class) => self.class_declaration(class),
            Declaration::FunctionDeclaration(function) => {
                let var = self.context().hoisted_block_functions.get(&function.span.start).copied();
                if let Some((var, id)) = var.zip(function.id.as_ref()) {
                    let value = self.read_name(&id.name);
                    self.assign(var, value);
                }
            }
            other => _ = self.unsupported("TypeScript", other),
        }
    }

    pub(super) fn class_declaration(&mut self, class: &Class) {
        let value = self.class(class, "default");
        self.initialize_name(
            class.id.as_ref().map_or(DEFAULT_EXPORT, |id| id.name.as_str()),
            value,
        );
    }

    pub(super) fn variables(&mut self, variables: &VariableDeclaration) {
        if matches!(
            variables.kind,
            VariableDeclarationKind::Using | VariableDeclarationKind::AwaitUsing
        ) {
            self.unsupported("`using`", variables);
        }
        let mode = Mode::of(variables);
        for declarator in variables
            .declarations
            .iter()
            .filter(|declarator| declarator.init.is_some() || !variables.kind.is_var())
        {
            let name = declarator.id.get_identifier_name();
            let source = declarator.init.as_ref();
            self.bind_source(
                (&declarator.id).into(),
                mode,
                source,
                name.map_or("", |name| name.as_str()),
            );
        }
    }

    fn try_catch(&mut self, attempt: &TryStatement) {
        let Some(handler) = &attempt.handler else { return self.block(&attempt.block.body) };
        self.attempt(
            |this| this.block(&attempt.block.body),
            |this, exception| {
                this.scope(|this| {
                    if let Some(parameter) = &handler.param {
                        bound_names(&parameter.pattern).for_each(|name| {
                            _ = this.declare(name, VarKind::Lexical, Name::Mutable)
                        });
                        this.bind_pattern(
                            (&parameter.pattern).into(),
                            None,
                            Mode::Initialize,
                            |_| exception,
                        );
                    }
                    this.block(&handler.body.body);
                });
            },
        );
    }

    /// Finds the number of the first case to run, then runs each case from that one on. So the result is flat, however
    /// many cases there are.
    fn switch(&mut self, switch: &SwitchStatement) {
        let value = self.expression(&switch.discriminant);
        let cases = &switch.cases;
        self.scope(|this| {
            this.hoist(cases.iter().flat_map(|case| case.consequent.iter()));
            let default = cases.iter().position(|case| case.test.is_none()).unwrap_or(cases.len());
            let (first, found) =
                (this.temporary_for(Op::Copy(Operand::Number(default as f64))), this.label());
            this.nest(Nest::Block(found), |this| {
                for (index, test) in cases
                    .iter()
                    .enumerate()
                    .filter_map(|(index, case)| Some((index, case.test.as_ref()?)))
                {
                    let candidate = this.expression(test);
                    let matches = this.eval(Op::Compare(Comparison::StrictEqual, value, candidate));
                    this.when(Test::Truthy, matches, |this| {
                        this.copy(first, Operand::Number(index as f64));
                        this.out.push(Stmt::Break(found));
                    });
                }
            });
            for (index, case) in
                cases.iter().enumerate().filter(|(_, case)| !case.consequent.is_empty())
            {
                let is_reached = this.eval(Op::Compare(
                    Comparison::LessOrEqual,
                    Operand::Var(first),
                    Operand::Number(index as f64),
                ));
                this.branch(
                    is_reached,
                    |this| case.consequent.iter().for_each(|statement| this.statement(statement)),
                    |_| {},
                );
            }
        });
    }
}
