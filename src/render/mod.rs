//! Display lists to pixels.
