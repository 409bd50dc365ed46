//! Numbers for the shapes of long prototype chains, such as the DOM's, which do not fit in a cache's word.

use std::sync::OnceLock;

use crate::heap::ShapeId;

static CHAINS: [OnceLock<Box<[ShapeId]>>; 1024] = [const { OnceLock::new() }; 1024];

/// The number of this chain, unless the numbers have run out.
pub fn number_of(shapes: &[ShapeId]) -> Option<u16> {
    let number =
        CHAINS.iter().position(|chain| **chain.get_or_init(|| shapes.into()) == *shapes)?;
    Some(number as u16)
}

/// The chain that has this number.
#[inline]
pub fn numbered(number: u16) -> Option<&'static [ShapeId]> {
    CHAINS.get(usize::from(number))?.get().map(|chain| &**chain)
}
