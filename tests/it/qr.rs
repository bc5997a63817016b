//! The `qr` type.

use std::process::Command;

use crate::support::*;

#[test]
fn a_code_scans_on_any_background() {
    let (folder, text) = (Folder::default(), "https://example.org/talk?slide=7&by=Zoë");
    for background in ["black", "white"] {
        let story = folder
            .story(&format!("size: 300x300\nbackground: {background}\nchildren: {{q: {{qr: '{text}', w: 217}}}}"));
        story.frame(0.0).save(&folder.path("q.png"));
        let read = Command::new("zbarimg")
            .args(["--quiet", "--raw", "--oneshot", "-Sbinary"])
            .arg(folder.path("q.png"))
            .output();
        assert_eq!(String::from_utf8(read.unwrap().stdout).unwrap(), text);
    }
}

#[test]
fn a_text_that_does_not_fit_is_refused() {
    assert_eq!(attempt(&format!("- create@q: {{qr: {}}}", "a".repeat(2332))).codes(), ["limit"]);
}
