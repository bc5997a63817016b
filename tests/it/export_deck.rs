//! The HTML deck, stepped through in headless Chromium.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use crate::export::{run, with_story};
use crate::export_vector::{assert_is_frame, sampler};
use crate::support::{BLACK, Folder, Picture, RED};

const OFFLINE: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                       --disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe";

/// Speaks the DevTools protocol, over the pipes that Chromium expects as files 3 and 4.
struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Json>,
}

impl Browser {
    /// Shows `deck.html`, followed by `fragment`, in a window of 400x300.
    fn open(folder: &Folder, fragment: &str) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(OFFLINE.split(' ')).arg(format!("--user-data-dir={}", folder.path("profile").display()));
        // Chromium does not start as root with its sandbox.
        command.args((folder.path(".").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let mut process = command.arg("about:blank").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut browser = Self { replies: BufReader::new(process.stdout.take().unwrap()), process, session: None };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        let screen = json!({"width": 400, "height": 300, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
            .call("Page.navigate", json!({"url": format!("file://{}{fragment}", folder.path("deck.html").display())}));
        browser.wait_for("document.querySelector('#stage')?.firstChild");
        browser
    }

    fn call(&mut self, method: &str, params: Json) -> Json {
        let mut request = json!({"id": 1, "method": method, "params": params});
        self.session.iter().for_each(|session| request["sessionId"] = session.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        let messages = (&mut self.replies).split(0).map(|message| serde_json::from_slice::<Json>(&message.unwrap()));
        let mut reply = messages.flatten().find(|message| message["id"] == 1).expect("Chromium ended");
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    fn evaluate(&mut self, expression: &str) -> Json {
        self.call("Runtime.evaluate", json!({"expression": expression}))["result"]["value"].take()
    }

    #[track_caller]
    fn wait_for(&mut self, condition: &str) {
        let holds = |_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.evaluate(&format!("Boolean({condition})")) == true
        };
        assert!((0..3000).any(holds), "never true: {condition}");
    }

    /// The address names a stop once the story rests there.
    #[track_caller]
    fn wait_for_stop(&mut self, stop: usize) {
        self.wait_for(&format!("location.hash === '#{stop}'"));
    }

    fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    fn picture(&mut self) -> Picture {
        let shot = self.call("Page.captureScreenshot", json!({}));
        let image = image::load_from_memory(&BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap()).unwrap();
        Picture { width: image.width() as usize, rgba: image.into_rgba8().into_raw() }
    }
}

impl Drop for Browser {
    /// Chromium quits when its pipe is closed, which waiting does first.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

#[test]
fn the_keys_step_through_the_stops() {
    let folder = sampler();
    run(&folder, "segue export story.yaml -o deck.html --fps 20");
    let mut browser = Browser::open(&folder, "");
    let steps: [(&[&str], _); 6] =
        [(&[], 1), (&[" "], 2), (&["PageDown"], 3), (&["ArrowLeft"], 2), (&["1", "Enter"], 1), (&["End"], 3)];
    for (keys, stop) in steps {
        keys.iter().for_each(|key| browser.press(key));
        browser.wait_for_stop(stop);
        assert_is_frame(&browser.picture(), &folder, &format!("--stop {stop}"));
    }
    browser.press("b");
    assert_eq!(browser.picture().ink(), 0.0);
    browser.press(".");
    assert_is_frame(&browser.picture(), &folder, "--stop 3");
}

#[test]
fn motion_plays_between_stops_and_text_stays_text() {
    let text = "</script></title><img src=x onerror=alert(1)>#d0)";
    let folder = with_story(&format!(
        "
        title: '{text}'
        size: 400x300
        background: black
        children: {{t: {{text: '{text}', fontSize: 10, y: 20}}, a: {{rect: 40, x: 20, fill: red}}}}
        story:
          - pause
          - set: {{a.x: 200, with: 0.1s}}
          - wait: 600s
          - set: {{a.x: 380, with: 0.1s}}
        "
    ));
    run(&folder, "segue export story.yaml -o deck.html --fps 2");
    let mut browser = Browser::open(&folder, "#1");
    assert_eq!(browser.evaluate("document.title"), text);
    assert_eq!(browser.evaluate("[...document.querySelectorAll('text')].map(t => t.textContent).join('')"), text);
    let has_set_off = "document.querySelector('#stage').innerHTML.includes('translate(180 ')";
    for (key, x, stop) in [("Backspace", 20, 1), ("Enter", 380, 2)] {
        browser.press("ArrowRight");
        browser.wait_for(has_set_off);
        browser.picture().shows(200, 150, RED).shows(20, 150, BLACK);
        browser.press(key);
        browser.wait_for_stop(stop);
        browser.picture().shows(x, 150, RED).shows(200, 150, BLACK);
    }
}
