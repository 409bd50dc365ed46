//! Jobs that call a function or a Rust closure.

use std::cell::Cell;

use crate::heap::{Foreign, Gc, Job, Managed, Result, Value, traced};

struct Callback {
    function: Value,
    arguments: Box<[Value]>,
}
traced!(Callback { function, arguments });

impl Managed for Callback {
    fn run(this: Gc<Callback>, _: Result) -> Result<()> {
        this.function.call_with(&this.arguments).map(drop)
    }
}

/// A job that calls `function(...arguments)`.
#[inline(always)]
pub fn callback_job(function: &Value, arguments: &[Value]) -> Job {
    #[inline(never)]
    fn bind(function: &Value, arguments: &[Value]) -> Value {
        Gc::new(Callback { function: function.clone(), arguments: arguments.into() }).into()
    }
    let target = match arguments {
        [] if function.is_function() => function.clone(),
        _ => bind(function, arguments),
    };
    Job::new(target, Ok(Value::UNDEFINED))
}

type Body = Box<dyn FnOnce() -> Result<()>>;

struct Closure(Foreign<Cell<Option<Body>>>);
traced!(Closure {});

impl Managed for Closure {
    fn run(this: Gc<Closure>, _: Result) -> Result<()> {
        this.0.take().map_or(Ok(()), |body| body())
    }
}

/// A job that runs `body` once. What `body` holds is a root, so keep the job in a queue, not in an object.
pub fn closure_job(body: impl FnOnce() -> Result<()> + 'static) -> Job {
    Job::new(
        Gc::new(Closure(Foreign::new(Cell::new(Some(Box::new(body)))))).into(),
        Ok(Value::UNDEFINED),
    )
}
