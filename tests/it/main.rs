//! The product's tests, in one binary because each would take long to link.

mod data;
mod data_csv;
mod diagrams;
mod diagrams_layout;
mod docs;
mod editor;
mod editor_server;
mod editor_warnings;
mod export;
mod export_deck;
mod export_failure;
mod export_vector;
mod lottie;
mod lottie_faults;
mod media;
pub mod support;
mod text;
mod transport;
mod transport_modes;
mod window;
mod window_desktop;
mod window_reload;
