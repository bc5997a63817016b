//! Outlines: parsing, presets, measuring, trimming and aligning. Built on kurbo alone.
