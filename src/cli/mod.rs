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
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Preview a story in a window, and reload it on every save
    Play(play::PlayArgs),
    /// Give a talk in full screen, with a presenter view
    Present(present::PresentArgs),
    /// Report errors and warnings
    Check(check::CheckArgs),
    /// Write one picture
    Frame(frame::FrameArgs),
    /// Write a video, a document, sound, captions or frames
    Export(export::ExportArgs),
    /// Print the state of the scene as JSON
    Inspect(inspect::InspectArgs),
    /// Turn a Lottie animation into a story
    Import(import::ImportArgs),
    /// Start a talk or a story in a folder
    New(new::NewArgs),
    /// Print the JSON Schema of a story
    Schema(schema::SchemaArgs),
    /// Serve an editor as a language server
    Lsp(lsp::LspArgs),
    /// Print a shell's completion script
    Completions(completions::CompletionsArgs),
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
        CliCommand::Play(command) => command.run(),
        CliCommand::Present(command) => command.run(),
        CliCommand::Check(command) => command.run(),
        CliCommand::Frame(command) => command.run(),
        CliCommand::Export(command) => command.run(),
        CliCommand::Inspect(command) => command.run(),
        CliCommand::Import(command) => command.run(),
        CliCommand::New(command) => command.run(),
        CliCommand::Schema(command) => command.run(),
        CliCommand::Lsp(command) => command.run(),
        CliCommand::Completions(command) => command.run(),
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
