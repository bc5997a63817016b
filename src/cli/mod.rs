//! The `segue` command.

mod arguments;
mod check;
mod completions;
mod export;
mod frame;
mod import;
mod inspect;
mod lsp;
mod new;
mod play;
mod present;
mod schema;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::export::ExportError;
use crate::player::PlayerError;
use crate::render::RenderError;

#[derive(Parser)]
#[command(
    name = "segue",
    version,
    about,
    after_help = "`segue FILE` is short for `segue play FILE`.",
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Preview a story in a window, and reload it on every save
    Play(play::Play),
    /// Give a talk in full screen, with a presenter view
    Present(present::Present),
    /// Report errors and warnings
    Check(check::Check),
    /// Write one picture
    Frame(frame::Frame),
    /// Write every frame
    Export(export::Export),
    /// Print the state of the scene as JSON
    Inspect(inspect::Inspect),
    /// Turn a Lottie animation into a story
    Import(import::Import),
    /// Start a talk or a story in a folder
    New(new::New),
    /// Print the JSON Schema of a story
    Schema(schema::Schema),
    /// Serve an editor as a language server
    Lsp(lsp::Lsp),
    /// Print a shell's completion script
    Completions(completions::Completions),
}

/// Why a command ends with status 1.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// Its diagnostics have been printed.
    #[error("the story has errors")]
    Story,
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error("cannot write to standard output: {0}")]
    Output(#[from] io::Error),
}

/// Runs the command line, and returns the exit status.
pub fn run() -> ExitCode {
    let result = match Cli::parse_from(with_default_command(std::env::args_os().collect())).command {
        Command::Play(command) => command.run(),
        Command::Present(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Frame(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    match result {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Story) => {}
        // With standard error closed there is nobody left to tell.
        Err(failure) => _ = writeln!(io::stderr(), "error: {failure}"),
    }
    ExitCode::FAILURE
}

/// Puts `play` in where the first word is a file or one of its options. A mistyped command is left for clap to explain.
fn with_default_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_played = |word: &OsString| {
        let text = word.to_string_lossy();
        let is_option = text.starts_with('-') && !["-h", "--help", "-V", "--version"].contains(&&*text);
        Cli::command().find_subcommand(word).is_none()
            && (is_option || text.contains(['.', '/']) || std::path::Path::new(word).is_file())
    };
    if words.get(1).is_some_and(is_played) {
        words.insert(1, "play".into());
    }
    words
}
