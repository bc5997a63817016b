//! Headless Chromium and Firefox, kept off the network, with real input.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use crate::support::{Folder, Picture, eventually};

/// The size of every page.
pub const WIDTH: u32 = 800;
pub const HEIGHT: u32 = 600;

const CHROMIUM_FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe";
const FIREFOX_SETTINGS: &str = r#"
    user_pref("marionette.port", 0);
    user_pref("network.dns.disabled", true);
    user_pref("network.captive-portal-service.enabled", false);
    user_pref("network.connectivity-service.enabled", false);
    user_pref("dom.push.connection.enabled", false);
    user_pref("browser.region.network.url", "");
    user_pref("datareporting.policy.dataSubmissionEnabled", false);
    user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
"#;

pub type At = [u32; 2];

pub struct Browser {
    process: Child,
    protocol: Protocol,
    _profile: Folder,
}

enum Protocol {
    /// Chromium's, over the pipes that it expects as files 3 and 4, with the session of the page.
    DevTools(BufReader<ChildStdout>, Option<Json>),
    /// Firefox's, which carries the commands of WebDriver.
    Marionette(BufReader<TcpStream>),
}

impl Browser {
    pub fn chromium() -> Self {
        let profile = Folder::default();
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(CHROMIUM_FLAGS.split(' ')).arg(format!("--user-data-dir={}", profile.path(".").display()));
        // Chromium does not start as root with its sandbox.
        command.args((profile.path(".").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let mut process = command.arg("about:blank").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let protocol = Protocol::DevTools(BufReader::new(process.stdout.take().unwrap()), None);
        let mut browser = Self { process, protocol, _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        if let Protocol::DevTools(_, session) = &mut browser.protocol {
            *session = Some(attached["sessionId"].take());
        }
        let screen = json!({"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
    }

    pub fn firefox() -> Self {
        let profile = Folder::default();
        profile.file("user.js", FIREFOX_SETTINGS);
        let mut command = Command::new("firefox-esr");
        command.args(["--headless", "--marionette", "--no-remote", "--profile"]).arg(profile.path("."));
        command.env("HOME", profile.path(".")).env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let port = || std::fs::read_to_string(profile.path("MarionetteActivePort")).ok()?.trim().parse::<u16>().ok();
        eventually("Firefox to listen", || port().is_some());
        let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port().unwrap())).unwrap());
        let _greeting = read_packet(&mut stream);
        let mut browser = Self { process, protocol: Protocol::Marionette(stream), _profile: profile };
        browser.call("WebDriver:NewSession", json!({}));
        let size = format!("[{WIDTH} + outerWidth - innerWidth, {HEIGHT} + outerHeight - innerHeight]");
        let size = browser.evaluate(&size);
        browser.call("WebDriver:SetWindowRect", json!({"width": size[0], "height": size[1]}));
        browser
    }

    pub fn is_chromium(&self) -> bool {
        matches!(self.protocol, Protocol::DevTools(..))
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Json) -> Json {
        match &mut self.protocol {
            Protocol::DevTools(replies, session) => {
                let mut request = json!({"id": 1, "method": method, "params": params});
                if let Some(session) = session {
                    request["sessionId"] = session.clone();
                }
                write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
                let messages = replies.split(0).map(|message| serde_json::from_slice::<Json>(&message.unwrap()));
                let mut reply = messages.flatten().find(|message| message["id"] == 1).expect("Chromium ended");
                assert!(reply["error"].is_null() && reply["result"]["exceptionDetails"].is_null(), "{reply}");
                reply["result"].take()
            }
            Protocol::Marionette(stream) => {
                let request = json!([0, 1, method, params]).to_string();
                stream.get_mut().write_all(format!("{}:{request}", request.len()).as_bytes()).unwrap();
                let mut reply = read_packet(stream);
                assert!(reply[2].is_null(), "{reply}");
                reply[3]["value"].take()
            }
        }
    }

    /// Loads a file afresh.
    pub fn open(&mut self, file: &Path, fragment: &str) {
        let method = if self.is_chromium() { "Page.navigate" } else { "WebDriver:Navigate" };
        for url in ["about:blank".to_owned(), format!("file://{}{fragment}", file.display())] {
            self.call(method, json!({"url": url}));
            self.wait_for(&format!("location.protocol[0] === '{}' && document.readyState === 'complete'", &url[..1]));
        }
    }

    /// A promise is awaited.
    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Json {
        if self.is_chromium() {
            let request = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
            self.call("Runtime.evaluate", request)["result"]["value"].take()
        } else {
            self.call("WebDriver:ExecuteScript", json!({"script": format!("return {expression}"), "args": []}))
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        eventually(condition, || self.evaluate(&format!("Boolean({condition})")) == true);
    }

    fn perform(&mut self, sources: Json) {
        self.call("WebDriver:PerformActions", json!({"actions": sources}));
    }

    /// Takes a key's name in the DOM.
    pub fn press(&mut self, key: &str) {
        let codes = [
            ("Backspace", 0x03),
            ("Enter", 0x06),
            ("PageDown", 0x0f),
            ("End", 0x10),
            ("Home", 0x11),
            ("ArrowLeft", 0x12),
            ("ArrowRight", 0x14),
        ];
        let code = codes.iter().find(|(name, _)| *name == key).and_then(|(_, code)| char::from_u32(0xe000 + code));
        let value = code.map_or(key.to_owned(), String::from);
        for kind in ["keyDown", "keyUp"] {
            if self.is_chromium() {
                self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
            } else {
                self.perform(json!([{"type": "key", "id": "keys", "actions": [{"type": kind, "value": value}]}]));
            }
        }
    }

    /// Presses the mouse's button at the first place and lets it go at the second, so many times in a row.
    pub fn mouse(&mut self, [from, to]: [At; 2], count: usize) {
        if !self.is_chromium() {
            let stroke = vec![pointer_actions(&[from, to]); count].concat();
            return self.perform(json!([{"type": "pointer", "id": "mouse", "actions": stroke}]));
        }
        for clicks in 1..=count {
            let events =
                [("mouseMoved", from, 0), ("mousePressed", from, 1), ("mouseMoved", to, 1), ("mouseReleased", to, 0)];
            for (index, (kind, [x, y], buttons)) in events.into_iter().enumerate() {
                let button = if index == 0 { "none" } else { "left" };
                let event =
                    json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": clicks});
                self.call("Input.dispatchMouseEvent", event);
            }
        }
    }

    /// Each finger goes from one place to another.
    pub fn touch(&mut self, fingers: &[[At; 2]]) {
        if !self.is_chromium() {
            let finger = |(index, places): (usize, &[At; 2])| json!({"type": "pointer", "id": format!("finger{index}"), "parameters": {"pointerType": "touch"}, "actions": pointer_actions(places)});
            return self.perform(fingers.iter().enumerate().map(finger).collect());
        }
        let points = |end: usize| -> Json {
            fingers
                .iter()
                .zip(0..)
                .map(|(places, id)| json!({"x": places[end][0], "y": places[end][1], "id": id}))
                .collect()
        };
        for (kind, points) in [("touchStart", points(0)), ("touchMove", points(1)), ("touchEnd", json!([]))] {
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
    }

    pub fn wheel(&mut self, down: i32) {
        let mut event = json!({"type": "scroll", "x": 400, "y": 300, "deltaX": 0, "deltaY": down});
        if self.is_chromium() {
            event["type"] = json!("mouseWheel");
            self.call("Input.dispatchMouseEvent", event);
        } else {
            self.perform(json!([{"type": "wheel", "id": "wheel", "actions": [event]}]));
        }
    }

    pub fn picture(&mut self) -> Picture {
        let shot = match self.is_chromium() {
            true => self.call("Page.captureScreenshot", json!({}))["data"].take(),
            false => self.call("WebDriver:TakeScreenshot", json!({"full": false})),
        };
        let image = image::load_from_memory(&BASE64_STANDARD.decode(shot.as_str().unwrap()).unwrap()).unwrap();
        Picture { width: image.width() as usize, rgba: image.into_rgba8().into_raw() }
    }
}

fn pointer_actions([from, to]: &[At; 2]) -> Vec<Json> {
    let place = |[x, y]: &At| json!({"type": "pointerMove", "x": x, "y": y, "duration": 0});
    let mut actions = vec![place(from), json!({"type": "pointerDown", "button": 0})];
    actions.extend((from != to).then(|| place(to)));
    actions.push(json!({"type": "pointerUp", "button": 0}));
    actions
}

/// A length, a colon and so many bytes of JSON.
fn read_packet(stream: &mut BufReader<TcpStream>) -> Json {
    let length = String::from_utf8(stream.split(b':').next().expect("Firefox ended").unwrap()).unwrap();
    serde_json::from_reader(stream.take(length.parse().unwrap())).unwrap()
}

impl Drop for Browser {
    /// Chromium quits when its pipe is closed, which waiting does first.
    fn drop(&mut self) {
        if !self.is_chromium() {
            _ = self.process.kill();
        }
        _ = self.process.wait();
    }
}
