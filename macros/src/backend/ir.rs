//! The intermediate form: structured control flow over flat operations, each of which names its inputs.

use std::collections::{HashMap, HashSet};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub usize);
    )*};
}
ids!(VarId, ScopeId, FunctionId, LiteralId, Label);

/// Everything lowered from one bundle.
#[derive(Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub vars: Vec<Var>,
    /// The variable that holds each scope's shared variables, should it have any.
    pub scopes: Vec<VarId>,
    pub literals: Vec<Literal>,
    known_strings: HashMap<Vec<u16>, LiteralId>,
    /// The keys of each object literal that can be made in one step.
    pub templates: Vec<Vec<LiteralId>>,
    /// The keys for which the program defines a getter somewhere.
    pub getter_keys: HashSet<LiteralId>,
}

pub struct Literal {
    pub units: Vec<u16>,
    pub is_private_name: bool,
}

impl Program {
    pub fn string(&mut self, units: Vec<u16>) -> LiteralId {
        let literals = &mut self.literals;
        *self.known_strings.entry(units).or_insert_with_key(|units| {
            literals.push(Literal { units: units.clone(), is_private_name: false });
            LiteralId(literals.len() - 1)
        })
    }

    pub fn var(&self, id: VarId) -> &Var {
        &self.vars[id.0]
    }
}

pub struct Var {
    pub name: String,
    pub kind: VarKind,
    pub function: FunctionId,
    /// `None` for a temporary, which no closure sees.
    pub scope: Option<ScopeId>,
    /// How many statements write it.
    pub writes: usize,
    /// A property stands for it, so it can be read and written from anywhere.
    pub is_exposed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VarKind {
    /// Always written before it is read.
    Temporary,
    /// `undefined` until it is written.
    Var,
    /// An error to use before it is initialized.
    Lexical,
    /// A hole until it is written, which the code that reads it checks for.
    Unchecked,
}

/// How a function is called and driven. The names are those of the runtime's `FunctionKind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Method,
    Plain,
    Async,
    Generator,
    AsyncGenerator,
    BaseClass,
    DerivedClass,
    Module,
}

pub struct Function {
    pub name: LiteralId,
    pub kind: FunctionKind,
    pub length: usize,
    pub unit: usize,
    pub span: (u32, u32),

    /// Holds the function itself.
    pub callee: VarId,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Var(VarId),
    Number(f64),
    Bool(bool),
    Literal(LiteralId),
    Undefined,
    Null,
    Hole,
}

impl Operand {
    pub fn var(self) -> Option<VarId> {
        if let Operand::Var(var) = self { Some(var) } else { None }
    }
}

/// How a value is kept in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Bool,
    Any,
}

/// What a function takes from its call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Argument(usize),
    /// An array of the arguments from this one on.
    Rest(usize),
    Arguments {
        is_strict: bool,
    },
    This {
        is_strict: bool,
    },
    NewTarget,
    Callee,
}

/// An argument of a runtime function, by the Rust type that it is passed as.
#[derive(Clone)]
pub enum Arg {
    /// `&Value`.
    Ref(Operand),
    /// `Value`.
    Own(Operand),
    /// `f64`, from an operand that is known to be a number.
    Number(Operand),
    /// `bool`, from an operand that is known to be one.
    Bool(Operand),
    /// `&[Value]`.
    Slice(Vec<Operand>),
    /// `[Value; N]`.
    Array(Vec<Operand>),
    /// `&'static Literal`.
    Literal(LiteralId),
    /// An inline cache of its own.
    Cache,
    /// A place of its own for an object that each realm makes once.
    RealmSlot,
    Template(usize),
    /// The scope that holds this exposed variable, and its index there.
    Binding(VarId),
    /// The statement's position, for a function that notes it only on its slow path.
    At,
    /// Rust, as it stands.
    Text(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    StrictEqual,
    LooseEqual,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Truthy,
    Falsy,
    Nullish,
    Undefined,
    Hole,
}

pub enum Op {
    Copy(Operand),
    /// `checked` is for a variable that may not be initialized yet. Analysis sets it.
    Read {
        var: VarId,
        checked: bool,
    },
    Input(Input),
    /// `name` is a variable that is given the closure at once.
    Closure {
        function: FunctionId,
        name: Option<VarId>,
    },
    ToNumber(Operand),
    /// An infix operator that means the same for `f64`.
    Arithmetic(&'static str, Operand, Operand),
    Add(Operand, Operand),
    Compare(Comparison, Operand, Operand),
    Test(Test, Operand),
    /// `name` is how the source spells the callee.
    Call {
        callee: Operand,
        this: Operand,
        arguments: Vec<Operand>,
        name: String,
        is_awaited: bool,
    },
    /// A function of the runtime. `Any` also stands for no result.
    Runtime {
        name: &'static str,
        args: Vec<Arg>,
        result: Type,
        throws: bool,
    },
    /// Hands a value to the coroutine's driver under this `Signal`. A `Resume` follows.
    Suspend(&'static str, Operand),
    Resume,
    /// The value that a `Try`'s body threw.
    Caught,
    /// Whether the last resumption asked the generator to return.
    IsReturning,
    /// An async function of the runtime that drives the iteration in this variable.
    Drive {
        name: &'static str,
        iteration: VarId,
        is_async: bool,
    },
}

/// A line and a column.
pub type Position = (u32, u32);

pub enum Stmt {
    /// Writes the result of `op` to `target`. A write that is not `checked` initializes.
    Eval {
        target: Option<VarId>,
        op: Op,
        at: Position,
        checked: bool,
    },
    If(Operand, Vec<Stmt>, Vec<Stmt>),
    Nest(Nest, Vec<Stmt>),
    /// A body, and a handler that starts with `Caught`.
    Try(Vec<Stmt>, Vec<Stmt>),
    Break(Label),
    Return(Operand),
    Throw(Operand),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nest {
    /// Only ends the life of the temporaries in it.
    Group,
    /// A group that is compiled as a function of its own.
    Chunk,
    Scope(ScopeId),
    /// The update of a `for (let …)`, which starts with fresh copies of the scope's variables.
    NextIteration(ScopeId),
    Block(Label),
    Loop(Label),
}

/// Writes the accessors that exist in a shared and a mutable form.
macro_rules! accessors {
    ($operands:ident, $lists:ident, $walk:ident, $($mut:tt)?) => {
        impl Stmt {
            /// Visits each operand that the statement itself reads, leaving out its nested statements.
            pub fn $operands(&$($mut)? self, mut visit: impl FnMut(&$($mut)? Operand)) {
                let op = match self {
                    Stmt::Eval { op, .. } => op,
                    Stmt::If(one, ..) | Stmt::Return(one) | Stmt::Throw(one) => return visit(one),
                    Stmt::Nest(..) | Stmt::Try(..) | Stmt::Break(_) => return,
                };
                match op {
                    Op::Copy(one) | Op::ToNumber(one) | Op::Test(_, one) | Op::Suspend(_, one) => visit(one),
                    Op::Arithmetic(_, left, right) | Op::Add(left, right) | Op::Compare(_, left, right) => {
                        [left, right].into_iter().for_each(visit);
                    }
                    Op::Call { callee, this, arguments, .. } => [callee, this].into_iter().chain(arguments).for_each(visit),
                    Op::Runtime { args, .. } => {
                        for arg in args {
                            match arg {
                                Arg::Ref(one) | Arg::Own(one) | Arg::Number(one) | Arg::Bool(one) => visit(one),
                                Arg::Slice(many) | Arg::Array(many) => IntoIterator::into_iter(many).for_each(&mut visit),
                                _ => {}
                            }
                        }
                    }
                    _ => {}
                }
            }

            /// The lists of statements directly inside this one.
            pub fn $lists(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Vec<Stmt>> {
                let lists = match self {
                    Stmt::If(_, first, second) | Stmt::Try(first, second) => [Some(first), Some(second)],
                    Stmt::Nest(_, only) => [Some(only), None],
                    _ => [None, None],
                };
                lists.into_iter().flatten()
            }
        }

        /// Visits each statement, nested ones included, in order.
        pub fn $walk(list: &$($mut)? [Stmt], visit: &mut impl FnMut(&$($mut)? Stmt)) {
            for stmt in list {
                visit(stmt);
                stmt.$lists().for_each(|nested| $walk(nested, visit));
            }
        }
    };
}
accessors!(operands, lists, walk,);
accessors!(operands_mut, lists_mut, walk_mut, mut);

impl Stmt {
    /// Whether the statement itself suspends, as opposed to one inside it.
    pub fn is_suspension(&self) -> bool {
        matches!(self, Stmt::Eval { op: Op::Resume | Op::Drive { .. }, .. })
    }

    /// Whether the statement or any inside it suspends.
    pub fn suspends(&self) -> bool {
        self.is_suspension() || self.lists().flatten().any(Stmt::suspends)
    }

    /// The variable that the statement itself writes.
    pub fn target(&self) -> Option<VarId> {
        if let Stmt::Eval { target, .. } = self { *target } else { None }
    }

    /// The variables that the statement itself reads, once for each time. A closure's captures are not among them.
    pub fn reads(&self) -> Vec<VarId> {
        let mut reads = Vec::new();
        self.operands(|operand| reads.extend(operand.var()));
        match self {
            Stmt::Eval { op: Op::Read { var, .. } | Op::Drive { iteration: var, .. }, .. } => {
                reads.push(*var)
            }
            Stmt::Eval { op: Op::Runtime { args, .. }, .. } => {
                reads.extend(
                    args.iter().filter_map(|arg| {
                        if let Arg::Binding(var) = arg { Some(*var) } else { None }
                    }),
                );
            }
            _ => {}
        }
        reads
    }
}
