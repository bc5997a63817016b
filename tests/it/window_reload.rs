//! Every way of saving leads to a reload, and nothing else does.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};
use std::time::Duration;

use segue::compile::{Options, compile};
use segue::player::{Reloader, Revision};

use crate::support::{Folder, PATIENCE};

/// The stories here are told apart by how long they last.
fn lasting(seconds: u32) -> String {
    format!("- wait: {seconds}s\n")
}

struct Reloads(Receiver<Arc<Revision>>);

impl Reloads {
    fn of(file: &Path) -> Self {
        let (reloader, (sender, revisions)) = (Reloader::new(file, Options::default()), mpsc::channel());
        reloader.spawn(Revision::new(compile(file, &Options::default())), move |reload| {
            sender.send(reload.revision).is_ok()
        });
        Self(revisions)
    }

    #[track_caller]
    fn until(&self, is_wanted: impl Fn(&Revision) -> bool) -> Weak<Revision> {
        let mut revisions = std::iter::from_fn(|| self.0.recv_timeout(PATIENCE).ok());
        Arc::downgrade(&revisions.find(|revision| is_wanted(revision)).expect("the save was not noticed"))
    }

    #[track_caller]
    fn expect(&self, seconds: u32) -> Weak<Revision> {
        self.until(|revision| {
            !revision.report.has_errors() && revision.timeline.duration.seconds() == f64::from(seconds)
        })
    }

    #[track_caller]
    fn expect_none(&self, within: Duration) {
        assert!(self.0.recv_timeout(within).is_err());
    }
}

#[test]
fn saves_by_editors_and_tools_are_noticed() {
    let folder = Folder::default();
    let file = folder.file("story.yaml", &lasting(1));
    let reloads = Reloads::of(&file);
    let run = |program: &str, arguments: &[&str]| {
        assert!(Command::new(program).args(arguments).arg(&file).status().unwrap().success())
    };
    let vim = |settings: &str, edit: &str| {
        run("vim", &["-Nes", "-u", "NONE", "-i", "NONE", "-c", settings, "-c", edit, "-c", "wq"])
    };
    fs::write(&file, lasting(2)).unwrap();
    reloads.expect(2);
    run("sed", &["-i", "s/2s/3s/"]);
    reloads.expect(3);
    vim("set writebackup backupcopy=no backupskip=", "s/3s/4s/");
    reloads.expect(4);
    vim("set writebackup backupcopy=yes backupskip=", "s/4s/5s/");
    reloads.expect(5);
    fs::remove_file(&file).unwrap();
    reloads.until(|revision| revision.report.has_errors());
    fs::write(&file, lasting(6)).unwrap();
    reloads.expect(6);
}

#[test]
fn other_files_reading_and_a_blank_story_cause_nothing() {
    let folder = Folder::default();
    let file = folder.file("story.yaml", &lasting(1));
    let reloads = Reloads::of(&file);
    folder.file("other.yaml", &lasting(2));
    fs::read(&file).unwrap();
    fs::write(&file, "\u{feff} \n").unwrap();
    reloads.expect_none(Duration::from_millis(200));
    let mut open = fs::File::create(&file).unwrap();
    reloads.expect_none(Duration::from_secs(1));
    open.write_all(lasting(3).as_bytes()).unwrap();
    drop(open);
    reloads.expect(3);
}

#[test]
fn missing_folders_are_awaited_and_replaced_ones_watched_again() {
    let folder = Folder::default();
    let reloads = Reloads::of(&folder.file("story.yaml", "- include: ./a/b/part.yaml"));
    for seconds in [1, 3] {
        folder.file("a/b/part.yaml", &lasting(seconds));
        reloads.expect(seconds);
        folder.file("a/b/part.yaml", &lasting(seconds + 1));
        reloads.expect(seconds + 1);
        fs::remove_dir_all(folder.path("a")).unwrap();
    }
    for seconds in [5, 7] {
        folder.file("staged/b/part.yaml", &lasting(seconds));
        _ = fs::rename(folder.path("a"), folder.path("old"));
        fs::rename(folder.path("staged"), folder.path("a")).unwrap();
        reloads.expect(seconds);
        folder.file("a/b/part.yaml", &lasting(seconds + 1));
        reloads.expect(seconds + 1);
    }
}

#[test]
fn links_are_followed_and_may_be_pointed_elsewhere() {
    let folder = Folder::default();
    let relink = |target: &str, name: &str| {
        symlink(target, folder.path("link.tmp")).unwrap();
        fs::rename(folder.path("link.tmp"), folder.path(name)).unwrap();
    };
    folder.file("v1/real.yaml", &lasting(1));
    folder.file("v2/real.yaml", &lasting(3));
    relink("v1", "current");
    relink("current/real.yaml", "story.yaml");
    let reloads = Reloads::of(&folder.path("story.yaml"));
    fs::write(folder.path("story.yaml"), lasting(2)).unwrap();
    reloads.expect(2);
    relink("v2", "current");
    reloads.expect(3);
    relink("story.yaml", "story.yaml");
    reloads.until(|revision| revision.report.has_errors());
    relink("v2/later.yaml", "story.yaml");
    folder.file("v2/later.yaml", &lasting(4));
    reloads.expect(4);
}

#[test]
#[cfg(target_os = "linux")]
fn a_thousand_reloads_leave_no_edition_and_no_watch_behind() {
    use std::os::unix::fs::MetadataExt;

    let folder = Folder::default();
    let parts: Vec<_> = (0..10).map(|part| folder.file(&format!("{part}/part.yaml"), &lasting(0))).collect();
    let file = folder.file("story.yaml", &lasting(1));
    let reloads = Reloads::of(&file);
    let reload = |round: u32| {
        fs::write(&file, format!("- include: ./{}/part.yaml\n{}", round / 100, lasting(round + 2))).unwrap();
        reloads.expect(round + 2)
    };
    let revisions: Vec<_> = (0..1000).map(reload).collect();
    let watched = || {
        let descriptors = fs::read_dir("/proc/self/fdinfo").unwrap().flatten();
        let watches: String = descriptors.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect();
        let inodes = parts.iter().map(|part| part.parent().unwrap().metadata().unwrap().ino());
        inodes.filter(|inode| watches.contains(&format!(" ino:{inode:x} "))).count()
    };
    crate::support::eventually("one folder of parts to be watched", || watched() == 1);
    assert!(revisions[..999].iter().filter(|revision| revision.strong_count() > 0).count() <= 1);
}
