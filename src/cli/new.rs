//! `segue new`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Failure;
use super::export::watch_for_interrupts;
use crate::export::{check_targets, write_bytes};
use crate::source::Sources;

macro_rules! starter {
    ($name:literal) => {
        ($name, include_str!(concat!("../../stories/starter/", $name)))
    };
}

const TALK_AS_STORY: &str = "\
# This plays talk.md. To go on where Markdown ends, add slides and actions here, and open this file instead.
- include: talk.md
";

/// The first of each list is the one to open.
const TALK: &[(&str, &str)] = &[starter!("talk.md"), starter!("hills.svg"), ("story.yaml", TALK_AS_STORY)];
const STORY: &[(&str, &str)] = &[starter!("story.yaml"), starter!("theme.yaml"), starter!("sprites/card.yaml")];

#[derive(clap::Args)]
pub struct NewArgs {
    /// The folder, which is made if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start a story in YAML, not a talk in Markdown
    #[arg(long)]
    yaml: bool,
    /// Overwrite the starter's files if they are there already
    #[arg(long)]
    force: bool,
}

impl NewArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        let starter = if self.yaml { STORY } else { TALK };
        let files: Vec<_> = starter.iter().map(|(name, text)| (self.folder.join(name), text)).collect();
        if let Some((taken, _)) = files.iter().find(|(path, _)| !self.force && path.symlink_metadata().is_ok()) {
            return Err(Failure::Other(format!(
                "`{}` exists already, so nothing was written; name another folder, or add `--force` to overwrite it",
                taken.display()
            )));
        }
        check_targets(files.iter().map(|(path, _)| path.clone()), &Sources::default())?;
        watch_for_interrupts()?;
        // The file to open comes last, so that it never stands without its parts.
        for (path, text) in files.iter().rev() {
            write_bytes(path, text.as_bytes())?;
        }
        let story = files[0].0.display();
        // With standard error closed there is nobody left to tell.
        _ = writeln!(io::stderr(), "Made `{story}`. Open it with `segue play {story}`, and edit it while it plays.");
        Ok(())
    }
}
