//! `Array.fromAsync`, written as a compiled async function is: whatever lives across an `await` is in the frame.

use super::elements::Output;
use crate::heap::{Frame, Result, Signal, Slot, Throw, Value, lit};
use crate::promise::{AsyncIteration, async_call, close_async};
use crate::runtime::{Call, symbol};

const CLASS: usize = 0;
/// The argument, and then its iteration.
const SOURCE: usize = 1;
const MAPPER: usize = 2;
const MAPPER_THIS: usize = 3;
const RESULT: usize = 4;
const ERROR: usize = 5;

pub(super) fn from_async(call: &Call) -> Result {
    let none = Value::undefined();
    async_call(
        call,
        Value::UNDEFINED,
        [call.this, call.arg(0), call.arg(1), call.arg(2), none, none].map(Value::clone),
        collect,
    )
}

/// Makes the result. Returns the source's `length` if it is only array-like, and otherwise starts to iterate it.
fn prepare(slots: &[Slot; 6]) -> Result<Option<usize>> {
    let (source, mapper) = (slots[SOURCE].get(), slots[MAPPER].get());
    if !mapper.is_undefined() {
        mapper.require_function()?;
    }
    let is_iterable = source.get_method(&symbol::ASYNC_ITERATOR)?.is_some()
        || source.get_method(&symbol::ITERATOR)?.is_some();
    let length = (!is_iterable).then(|| source.length()).transpose()?;
    slots[RESULT].set(Output::of_class(&slots[CLASS].get(), length)?.into_value(0)?);
    if is_iterable {
        slots[SOURCE].set(AsyncIteration::start(&source, "object")?.into());
    }
    Ok(length)
}

/// Maps and stores one item.
async fn add(frame: &Frame<6>, index: usize, mut item: Value) -> Result<()> {
    if !frame.slots[MAPPER].is_empty() {
        let mapped = frame.slots[MAPPER]
            .get()
            .call(&frame.slots[MAPPER_THIS].get(), &[item, index.into()])?;
        item = frame.suspend(Signal::Await, mapped).await?;
    }
    frame.slots[RESULT].get().to_object()?.create_property(index, item)
}

/// Returns whether the iterator had an item.
async fn add_next(frame: &Frame<6>, index: usize) -> Result<bool> {
    let pulled = frame.suspend(Signal::Pull, frame.slots[SOURCE].get()).await?;
    let item = AsyncIteration::unpack(&frame.slots[SOURCE].get(), pulled)?;
    if item.is_hole() { Ok(false) } else { add(frame, index, item).await.map(|()| true) }
}

async fn collect(frame: &Frame<6>) -> Result {
    let (slots, mut index) = (&frame.slots, 0);
    let length = prepare(slots)?;
    while length.is_none_or(|length| index < length) {
        if length.is_some() {
            let item = slots[SOURCE].get().get_index(index)?;
            add(frame, index, frame.suspend(Signal::Await, item).await?).await?;
        } else {
            match add_next(frame, index).await {
                Ok(true) => {}
                Ok(false) => break,
                // V8 closes the iterator even if it was `next` that failed.
                Err(thrown) => {
                    slots[ERROR].set(thrown.caught()?);
                    let _ = close_async(frame, &slots[SOURCE], true).await;
                    return Err(Throw::new(slots[ERROR].take()));
                }
            }
        }
        index += 1;
    }
    let result = slots[RESULT].take();
    result.set(lit!("length"), index).map(|()| result)
}
