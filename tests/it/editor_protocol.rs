//! The language server, message by message, for what an editor does not show.

use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{Message, Notification, Request};
use segue::sprite::KINDS;
use serde_json::{Value as Json, json};

use crate::support::{Folder, PATIENCE, attempt};

struct Client {
    server: Child,
    input: ChildStdin,
    output: Receiver<Json>,
}

impl Client {
    fn start(folder: &Folder, capabilities: &Json) -> Self {
        let mut command = folder.command(&["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stdout) {
                _ = sender.send(json!(message));
            }
        });
        let mut client = Self { input: server.stdin.take().unwrap(), server, output };
        client.ask("initialize", json!({"capabilities": capabilities}));
        client.tell("initialized", json!({}));
        client
    }

    fn tell(&mut self, method: &str, params: Json) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
    }

    /// The next message after a request.
    fn ask(&mut self, method: &str, params: Json) -> Json {
        Message::from(Request::new(7.into(), method.to_owned(), params)).write(&mut self.input).unwrap();
        self.next()
    }

    fn next(&self) -> Json {
        self.output.recv_timeout(PATIENCE).unwrap()
    }

    fn open(&mut self, uri: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "yaml", "version": 1, "text": text}}),
        );
    }

    /// The codes in the next list of diagnostics, which is about `uri`.
    fn codes(&self, uri: &str) -> Vec<Json> {
        let params = self.next()["params"].take();
        assert_eq!(params["uri"], uri);
        params["diagnostics"].as_array().unwrap().iter().map(|diagnostic| diagnostic["code"].clone()).collect()
    }

    /// The names that are offered at the end of a line of text, each of which has its documentation.
    fn offers(&mut self, line: &str) -> Vec<String> {
        self.open("untitled:a", line);
        let place = json!({"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": line.len()}});
        let mut answer = self.ask("textDocument/completion", place);
        while answer["id"].is_null() {
            answer = self.next();
        }
        let documented =
            answer["result"].as_array().into_iter().flatten().filter(|item| item["documentation"].is_object());
        documented.map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    fn exit(mut self) -> Option<i32> {
        self.tell("exit", Json::Null);
        self.server.wait().unwrap().code()
    }
}

#[test]
#[cfg(unix)]
fn a_file_is_found_by_every_spelling_of_its_uri() {
    let folder = Folder::default();
    folder.file("my talk/card.yaml", "size: 9x9");
    let path = folder.path("my%20talk/story.yaml");
    for start in ["file://", "file://localhost", "file:"] {
        let mut client = Client::start(&Folder::default(), &json!({}));
        let uri = format!("{start}{}", path.display());
        client.open(&uri, "- create@a: ./card\n- destroy: b");
        assert_eq!(client.codes(&uri), ["unknown-sprite"], "{start}");
        client.exit();
    }
}

#[test]
fn after_shutdown_requests_are_refused_until_exit() {
    let mut client = Client::start(&Folder::default(), &json!({}));
    assert_eq!(client.ask("shutdown", Json::Null), json!({"id": 7, "result": null}));
    client.tell("$/cancelRequest", json!({"id": 1}));
    client.open("untitled:a", "- nonsense");
    assert_eq!(client.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    assert_eq!(Client::start(&Folder::default(), &json!({})).exit(), Some(1));
}

#[test]
fn diagnostics_follow_the_files_that_the_editor_watches() {
    let folder = Folder::default();
    let uri = |name| url::Url::from_file_path(folder.path(name)).unwrap().to_string();
    let mut client =
        Client::start(&folder, &json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}));
    let request = client.next();
    assert_eq!(request["method"], "client/registerCapability");
    assert_eq!(request["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    client.open(&uri("story.yaml"), "data: {d: figures/a.csv}");
    assert_eq!(client.codes(&uri("story.yaml")), ["missing-file"]);

    folder.bytes("figures/a.csv", "k,n\na,1\n");
    client.tell("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": uri("figures/a.csv"), "type": 1}]}));
    assert!(client.codes(&uri("story.yaml")).is_empty());

    std::fs::remove_dir_all(folder.path("figures")).unwrap();
    client.tell("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": uri("figures"), "type": 3}]}));
    assert_eq!(client.codes(&uri("story.yaml")), ["missing-file"]);
    client.exit();
}

/// The fields of a property's value are found from the compiler's own error, so a new one cannot be forgotten.
#[test]
fn the_server_the_schema_and_the_reference_know_every_type_and_field() {
    let mut client = Client::start(&Folder::default(), &json!({}));
    let (schema, reference) = (segue::editor::schema(), segue::editor::reference());
    let (types, mut seen, mut mappings) = (client.offers("- create@a: {"), Vec::new(), 0);
    for kind in KINDS {
        assert!(kind.names.iter().all(|name| types.iter().any(|offered| offered == name)), "{kind:?}");
        let start = format!("- create@a: {{{}: {{", kind.name());
        let offers = client.offers(&start);
        for prop in kind.props() {
            let name = prop.name;
            assert!(offers.iter().any(|offered| offered == name), "{kind:?} {name} is not offered");
            assert!(schema["definitions"][format!("{}-fields", kind.name())]["properties"][name].is_object(), "{name}");
            assert!(reference.contains(&prop.doc.replace('|', "\\|")), "{kind:?} {name} is not in the reference");
            if seen.contains(&prop) {
                continue;
            }
            seen.push(prop);
            let errors = attempt(&format!("{start}{name}: {{qqq: 1}}}}}}")).diagnostics("error");
            let errors = errors.iter().filter(|error| error["message"].as_str().unwrap().ends_with("no field `qqq`"));
            for listed in errors.filter_map(|error| error["hint"].as_str()?.strip_prefix("its fields are ")) {
                let (mut fields, mut offers) =
                    (Vec::from_iter(listed.split(", ")), client.offers(&format!("{start}{name}: {{")));
                fields.sort_unstable();
                offers.sort_unstable();
                assert_eq!(offers, fields, "{kind:?} {name}");
                mappings += 1;
            }
        }
    }
    assert!(mappings >= 3);
    client.exit();
}
