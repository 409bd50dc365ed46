//! What each call and each read of a property is likely to run, and which functions are cheap to call.

use std::collections::HashMap;

use super::super::ir::{Arg, FunctionId, FunctionKind, Nest, Op, Program, Stmt, walk, walk_mut};

/// A leaf with no more statements than this is inlined where it is the likely callee.
const SMALL: usize = 24;
/// The keys of the runtime's `Quick` built-ins.
const QUICK_KEYS: &[&str] = &[
    "push",
    "pop",
    "shift",
    "charCodeAt",
    "abs",
    "ceil",
    "floor",
    "round",
    "trunc",
    "imul",
    "max",
    "min",
    "catch",
    "finally",
];
/// More of them, which are guessed only if the program has no function of that name: it often does, and awaits it.
const CONTESTED_KEYS: &[&str] = &["get", "resolve"];

/// How a function can be called.
#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// A leaf that is worth inlining.
    SmallLeaf,
    /// It calls nothing and throws nothing, except from the slow paths of operations that are told their position.
    Leaf,
    Other,
}

/// What a call of a method probably runs, going by the method's name.
#[derive(Clone, Copy)]
pub enum Guess {
    Function(FunctionId),
    Builtin(&'static str),
}

#[derive(Default)]
pub struct Callees {
    pub weights: Vec<Weight>,
    by_name: HashMap<String, Option<Guess>>,
}

impl Callees {
    pub fn of(program: &Program) -> Callees {
        let weights: Vec<_> =
            program.functions.iter().map(|function| weigh(function.kind, &function.body)).collect();
        let mut by_name = HashMap::new();
        for (index, function) in program.functions.iter().enumerate() {
            let guess =
                (weights[index] != Weight::Other).then_some(Guess::Function(FunctionId(index)));
            let name = String::from_utf16_lossy(&program.literals[function.name.0].units);
            by_name.entry(name).and_modify(|ambiguous| *ambiguous = None).or_insert(guess);
        }
        for &key in QUICK_KEYS {
            // A program's own method of that name makes a wrong guess likely, but the built-in gains more than that loses.
            by_name.entry(key.to_owned()).or_default().get_or_insert(Guess::Builtin(key));
        }
        for &key in CONTESTED_KEYS {
            by_name.entry(key.to_owned()).or_insert(Some(Guess::Builtin(key)));
        }
        Callees { weights, by_name }
    }

    /// `spelled` is the callee as the source has it.
    pub fn guess(&self, spelled: &str) -> Option<Guess> {
        *self.by_name.get(spelled.rsplit_once('.')?.1)?
    }
}

fn weigh(kind: FunctionKind, body: &[Stmt]) -> Weight {
    let (mut is_leaf, mut size) =
        (!matches!(kind, FunctionKind::Module) && !body.iter().any(Stmt::suspends), 0);
    walk(body, &mut |stmt| {
        size += usize::from(!matches!(stmt, Stmt::Nest(..)));
        is_leaf &= match stmt {
            Stmt::Eval { op: Op::Call { .. }, .. }
            | Stmt::Nest(Nest::Chunk, _)
            | Stmt::Throw(_) => false,
            Stmt::Eval { op: Op::Runtime { name, args, throws: true, .. }, .. } => {
                matches!(args.last(), Some(Arg::At)) && *name != "get_accessor"
            }
            _ => true,
        };
    });
    match size {
        _ if !is_leaf => Weight::Other,
        // Resolving its promise with an object reads `then`, which may run code.
        _ if kind == FunctionKind::Async && may_return_object(body) => Weight::Other,
        ..=SMALL => Weight::SmallLeaf,
        _ => Weight::Leaf,
    }
}

fn may_return_object(body: &[Stmt]) -> bool {
    let (mut is_primitive, mut returned) = (HashMap::new(), Vec::new());
    walk(body, &mut |stmt| match stmt {
        Stmt::Eval { target: Some(target), op, .. } => {
            let gives_primitive =
                matches!(op, Op::Add(..) | Op::Arithmetic(..) | Op::Compare(..) | Op::Test(..));
            *is_primitive.entry(*target).or_insert(true) &= gives_primitive;
        }
        Stmt::Return(value) => returned.extend(value.var()),
        _ => {}
    });
    returned.iter().any(|var| is_primitive.get(var) != Some(&true))
}

/// Has each read of a key that is likely to have a getter look for that first.
pub fn expect_getters(body: &mut [Stmt], program: &Program) {
    // Of the built-in getters, those of `Map` and `Set` are the ones in hot loops.
    let is_size = |units: &[u16]| units.iter().copied().eq("size".encode_utf16());
    let has_getter = |arg: &Arg| matches!(arg, Arg::Literal(key) if program.getter_keys.contains(key) || is_size(&program.literals[key.0].units));
    walk_mut(body, &mut |stmt| {
        if let Stmt::Eval { op: Op::Runtime { name: name @ "get", args, .. }, .. } = stmt
            && args.iter().any(has_getter)
        {
            *name = "get_accessor";
        }
    });
}
