//! Wider vector instructions for plain loops.

/// Compiles a loop once for each set of vector instructions, and runs the widest that this processor has. They all
/// give the same result. What the loop calls must be inlined to gain from it.
macro_rules! vectorized {
    ($work:expr) => {{
        use vello_common::fearless_simd::{Level, dispatch};
        dispatch!(Level::new(), _simd => $work)
    }};
}

pub(crate) use vectorized;
