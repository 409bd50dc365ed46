//! Functions: their parameters, and the hidden variables that stand for `this`, `arguments` and `new.target`.

use std::collections::HashMap;

use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, BindingPattern, FormalParameters,
    Function as FunctionNode, Statement,
};
use oxc_span::Span;

use super::super::ir::{
    Arg, Function, FunctionId, FunctionKind, Input, Nest, Op, Operand, ScopeId, Stmt, VarId,
    VarKind,
};
use super::Lowering;
use super::control::{Control, Jump};
use super::declarations::bound_names;
use super::patterns::Mode;
use super::variables::Name;

/// What is known of a function before its body is lowered.
#[derive(Clone, Copy)]
pub struct Head<'n> {
    pub name: &'n str,
    pub kind: FunctionKind,
    pub span: Span,
    pub is_arrow: bool,
    pub is_strict: bool,
    /// The object whose prototype `super` means.
    pub home: Option<VarId>,
    /// For a constructor: the function that defines the instance's fields.
    pub fields: Option<VarId>,
}

impl<'n> Head<'n> {
    pub fn new(name: &'n str, kind: FunctionKind, span: Span) -> Head<'n> {
        Head { name, kind, span, is_arrow: false, is_strict: false, home: None, fields: None }
    }
}

/// A function that is being lowered.
pub struct Context {
    pub id: FunctionId,
    pub kind: FunctionKind,
    pub is_arrow: bool,
    pub is_strict: bool,
    pub home: Option<VarId>,
    pub fields: Option<VarId>,
    pub scope: ScopeId,
    root_scope: ScopeId,
    /// Where its own names start in the lowering's list of scopes.
    pub names_start: usize,
    pub controls: Vec<Control>,
    /// The `var` that each function in a block is copied to, by where the function starts.
    pub hoisted_block_functions: HashMap<u32, VarId>,
    /// Whether `arguments` is used in a way that might change it.
    pub arguments_escape: bool,
    /// The parameters, if `arguments` may be tied to them.
    simple_parameters: Vec<VarId>,
    this: Option<VarId>,
    arguments: Option<VarId>,
    new_target: Option<VarId>,
}

impl Lowering<'_> {
    pub(super) fn context(&self) -> &Context {
        self.contexts.last().expect("code is always in a function")
    }

    pub(super) fn context_mut(&mut self) -> &mut Context {
        self.contexts.last_mut().expect("code is always in a function")
    }

    fn receiver_index(&self) -> usize {
        self.contexts.iter().rposition(|context| !context.is_arrow).unwrap_or_default()
    }

    /// The innermost function that is not an arrow.
    pub(super) fn receiver_context(&self) -> &Context {
        &self.contexts[self.receiver_index()]
    }

    pub(super) fn receiver_context_mut(&mut self) -> &mut Context {
        let index = self.receiver_index();
        &mut self.contexts[index]
    }

    fn implicit(&mut self, name: &str, field: fn(&mut Context) -> &mut Option<VarId>) -> VarId {
        (*field(self.receiver_context_mut())).unwrap_or_else(|| {
            let Context { id, root_scope, .. } = *self.receiver_context();
            let var = self.add_var(name, VarKind::Unchecked, id, Some(root_scope));
            *field(self.receiver_context_mut()).insert(var)
        })
    }

    pub(super) fn this_var(&mut self) -> VarId {
        self.implicit("this", |context| &mut context.this)
    }

    pub(super) fn arguments_var(&mut self) -> Option<VarId> {
        (self.receiver_index() > 0)
            .then(|| self.implicit("arguments", |context| &mut context.arguments))
    }

    pub(super) fn new_target(&mut self) -> Operand {
        let var = self.implicit("new_target", |context| &mut context.new_target);
        self.read(var)
    }

    pub(super) fn this(&mut self) -> Operand {
        self.sees_global_object |= self.receiver_index() == 0 || !self.receiver_context().is_strict;
        let var = self.this_var();
        let this = self.read(var);
        match self.receiver_context().kind {
            FunctionKind::DerivedClass => self.call_runtime("bound_this", [Arg::Own(this)]),
            _ => this,
        }
    }

    /// Lowers a function whose code `fill` adds.
    pub(super) fn define_function(
        &mut self,
        head: Head,
        fill: impl FnOnce(&mut Self),
    ) -> FunctionId {
        let Head { name, kind, span, is_arrow, home, fields, .. } = head;
        let id = FunctionId(self.program.functions.len());
        let scope = self.add_scope(id);
        let callee = self.add_var("callee", VarKind::Unchecked, id, Some(scope));
        let name = self.literal(name);
        let span = (span.start, span.end);
        self.program.functions.push(Function {
            name,
            kind,
            length: 0,
            unit: self.unit,
            span,

            callee,
            body: Vec::new(),
        });
        self.contexts.push(Context {
            id,
            kind,
            is_arrow,
            is_strict: head.is_strict || self.contexts.last().is_some_and(|outer| outer.is_strict),
            home,
            fields,
            scope,
            root_scope: scope,
            names_start: self.names.len(),
            controls: Vec::new(),
            hoisted_block_functions: HashMap::new(),
            arguments_escape: false,
            simple_parameters: Vec::new(),
            this: None,
            arguments: None,
            new_target: None,
        });
        let at = self.at;
        self.names.push(HashMap::new());
        let code = self.list(|this| {
            fill(this);
            this.jump(Jump::Return(Operand::Undefined));
        });
        let mut body = self.list(|this| this.take_inputs(callee));
        body.extend(code);
        self.program.functions[id.0].body = vec![Stmt::Nest(Nest::Scope(scope), body)];
        self.names.pop();
        self.contexts.pop();
        self.at = at;
        id
    }

    pub(super) fn closure(&mut self, head: Head, fill: impl FnOnce(&mut Self)) -> Operand {
        let function = self.define_function(head, fill);
        self.eval(Op::Closure { function, name: None })
    }

    /// Initializes the hidden variables that the code turned out to use.
    fn take_inputs(&mut self, callee: VarId) {
        let Context { this, arguments, new_target, is_strict, kind, arguments_escape, .. } =
            *self.context();
        self.write(callee, Op::Input(Input::Callee));
        new_target.into_iter().for_each(|var| self.write(var, Op::Input(Input::NewTarget)));
        if let Some(this) = this.filter(|_| kind != FunctionKind::DerivedClass) {
            self.write(this, Op::Input(Input::This { is_strict }));
        }
        let Some(arguments) = arguments else { return };
        self.write(arguments, Op::Input(Input::Arguments { is_strict }));
        let parameters = self.context().simple_parameters.clone();
        if !is_strict
            && (arguments_escape
                || parameters.iter().any(|&parameter| self.program.var(parameter).writes > 1))
        {
            for (index, parameter) in parameters.into_iter().enumerate() {
                self.program.vars[parameter.0].is_exposed = true;
                let object = self.read(arguments);
                self.tell(
                    "tie_argument",
                    [Arg::Ref(object), Arg::Text(index.to_string()), Arg::Binding(parameter)],
                );
            }
        }
    }

    /// A function of any form but an arrow. `method` has the details for a method or a constructor.
    pub(super) fn function(
        &mut self,
        node: &FunctionNode,
        name: &str,
        method: Option<Head>,
    ) -> Operand {
        let plain = method.unwrap_or(Head::new(name, FunctionKind::Plain, node.span));
        let kind = match (node.r#async, node.generator) {
            (true, true) => FunctionKind::AsyncGenerator,
            (true, false) => FunctionKind::Async,
            (false, true) => FunctionKind::Generator,
            (false, false) => plain.kind,
        };
        let own_name = node.id.as_ref().filter(|_| node.is_expression()).map(|id| id.name.as_str());
        let head = Head {
            name: own_name.unwrap_or(name),
            kind,
            is_strict: node.has_use_strict_directive(),
            ..plain
        };
        self.names.push(HashMap::new());
        let closure = self.closure(head, |this| {
            if let Some(own_name) = own_name {
                let (callee, outside) =
                    (this.program.functions[this.context().id.0].callee, this.names.len() - 2);
                this.names[outside].insert(own_name.to_owned(), Name::Itself(callee));
            }
            this.begin_constructor();
            this.parameters(&node.params);
            if node.generator {
                let received = this.suspend("Yield", Operand::Undefined);
                this.return_if_asked(received, false);
            }
            this.body_after(&node.params, node.body.as_ref().map_or(&[], |body| &body.statements));
        });
        self.names.pop();
        closure
    }

    pub(super) fn arrow(&mut self, node: &ArrowFunctionExpression, name: &str) -> Operand {
        let kind = if node.r#async { FunctionKind::Async } else { FunctionKind::Method };
        let head = Head {
            is_arrow: true,
            is_strict: node.has_use_strict_directive(),
            ..Head::new(name, kind, node.span)
        };
        self.closure(head, |this| {
            this.parameters(&node.params);
            match &node.body {
                ArrowFunctionBody::FunctionBody(body) => {
                    this.body_after(&node.params, &body.statements)
                }
                expression => {
                    let value = this.expression(expression.to_expression());
                    this.jump(Jump::Return(value));
                }
            }
        })
    }

    /// Closures in the parameters' defaults must not see the body's `var`s, so those get a scope of their own, where one
    /// with a parameter's name starts as a copy of it.
    fn body_after(&mut self, parameters: &FormalParameters, statements: &[Statement]) {
        if parameters
            .items
            .iter()
            .all(|item| item.initializer.is_none() && item.pattern.is_binding_identifier())
        {
            return self.function_body(statements);
        }
        let outer = self.names.last().cloned().unwrap_or_default();
        self.scope(|this| {
            for name in this.declare_vars(statements, &outer) {
                if let Some(parameter) = outer.get(name).and_then(|meaning| meaning.var()) {
                    let value = this.read(parameter);
                    this.assign_name(name, value);
                }
            }
            this.statements_of(statements);
        });
    }

    pub(super) fn function_body(&mut self, statements: &[Statement]) {
        let parameters = self.names.last().cloned().unwrap_or_default();
        self.declare_vars(statements, &parameters);
        self.statements_of(statements);
    }

    fn parameters(&mut self, parameters: &FormalParameters) {
        let (items, rest) =
            (&parameters.items, parameters.rest.as_ref().map(|rest| &rest.rest.argument));
        let function = self.context().id;
        self.program.functions[function.0].length =
            items.iter().take_while(|item| item.initializer.is_none()).count();
        let names = items.iter().map(|item| &item.pattern).chain(rest).flat_map(bound_names);
        let vars: Vec<_> =
            names.map(|name| self.declare(name, VarKind::Lexical, Name::Mutable)).collect();
        if rest.is_none()
            && items
                .iter()
                .all(|item| item.initializer.is_none() && item.pattern.is_binding_identifier())
        {
            self.context_mut().simple_parameters = vars;
        }
        let inputs = items.iter().enumerate().map(|(index, item)| {
            (Input::Argument(index), &item.pattern, item.initializer.as_deref())
        });
        for (input, pattern, default) in
            inputs.chain(rest.map(|rest| (Input::Rest(items.len()), rest, None)))
        {
            match (pattern, default) {
                (BindingPattern::BindingIdentifier(id), None) => {
                    let var = self.declare(&id.name, VarKind::Lexical, Name::Mutable);
                    self.write(var, Op::Input(input));
                }
                _ => self.nest(Nest::Group, |this| {
                    this.bind_pattern(pattern.into(), default, Mode::Initialize, |this| {
                        this.eval(Op::Input(input))
                    })
                }),
            }
        }
    }

    /// Suspends with this `Signal`, and gives what the driver sends back.
    pub(super) fn suspend(&mut self, signal: &'static str, value: Operand) -> Operand {
        self.effect(Op::Suspend(signal, value));
        self.eval(Op::Resume)
    }

    /// `await value` in an async generator, where `return` implies it; otherwise `value`.
    pub(super) fn implied_await(&mut self, value: Operand) -> Operand {
        if self.context().kind == FunctionKind::AsyncGenerator {
            self.suspend("Await", value)
        } else {
            value
        }
    }
}
