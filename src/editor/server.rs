//! The language server: the open files, and the loop that answers an editor about them.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gen_lsp_types::{
    CompletionRequest, CompletionResponse, Definition, DefinitionRequest, DefinitionResponse, Diagnostic,
    DidChangeTextDocumentNotification, DidChangeWatchedFilesNotification, DidCloseTextDocumentNotification,
    DidOpenTextDocumentNotification, ExitNotification, HoverRequest, Notification as NotificationType,
    PublishDiagnosticsNotification, PublishDiagnosticsParams, Request as RequestType, ShutdownRequest,
    TextDocumentContentChangeEvent, TextDocumentPositionParams, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::json;

use super::complete::EditorCursor;
use super::diagnose::{Diagnosis, diagnose};
use super::protocol::{self, offset};
use super::symbols::Workspace;
use super::users::{is_story_file, stories_of};
use crate::compile::Options;
use crate::source::{Overlays, real_path};

/// Stories are compiled when the editor has been silent this long, so that a burst of keys costs one run.
const PAUSE: Duration = Duration::from_millis(40);

/// Serves on standard input and output until the editor says to stop, or goes away.
pub fn serve(options: Options) -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection.initialize_start()?;
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": ["$", ".", "@", "/", "("]},
        "hoverProvider": true,
        "definitionProvider": true,
    });
    let about = json!({"name": "segue", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": about}))?;
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(watch_files().into())?;
    }
    let mut server = Server { options, ..Server::default() };
    loop {
        let early = server.is_stale.then(|| connection.receiver.recv_timeout(PAUSE).ok()).flatten();
        if early.is_none() {
            for update in server.refresh() {
                connection.sender.send(update.into())?;
            }
        }
        match early.or_else(|| connection.receiver.recv().ok()) {
            Some(Message::Request(request)) if request.method == ShutdownRequest::METHOD.as_str() => {
                connection.sender.send(Response::new_ok(request.id, ()).into())?;
                await_exit(&connection)?;
                break;
            }
            Some(Message::Notification(notification)) if is_exit(&notification) => {
                return Err("the editor sent `exit` without `shutdown`".into());
            }
            Some(Message::Request(request)) => connection.sender.send(server.answer(request).into())?,
            Some(Message::Notification(notification)) => server.note(&notification),
            Some(Message::Response(_)) => {}
            None => break,
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

/// After `shutdown`, the protocol has every request refused and every notification but `exit` dropped.
fn await_exit(connection: &Connection) -> Result<(), Box<dyn Error>> {
    for message in &connection.receiver {
        match message {
            Message::Request(request) => {
                let refusal = Response::new_err(
                    request.id,
                    ErrorCode::InvalidRequest as i32,
                    "the server has shut down".to_owned(),
                );
                connection.sender.send(refusal.into())?;
            }
            Message::Notification(notification) if is_exit(&notification) => break,
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    Ok(())
}

fn is_exit(notification: &Notification) -> bool {
    notification.method == ExitNotification::METHOD.as_str()
}

/// Asks the editor to report changes on the disk. A story can read a file of any kind.
fn watch_files() -> Request {
    let method = DidChangeWatchedFilesNotification::METHOD;
    let registration =
        json!({"id": "files", "method": method.as_str(), "registerOptions": {"watchers": [{"globPattern": "**/*"}]}});
    Request::new(0.into(), "client/registerCapability".to_owned(), json!({"registrations": [registration]}))
}

/// Files go by their real paths.
#[derive(Default)]
struct Server {
    overlays: Overlays,
    /// The editor's own name for each open file.
    open: BTreeMap<PathBuf, Uri>,
    /// One for all runs, so that each finds what the last one cached.
    options: Options,
    diagnoses: BTreeMap<PathBuf, Diagnosis>,
    /// The URIs that the editor has lists of diagnostics for.
    published: Vec<String>,
    is_stale: bool,
}

fn read<N: NotificationType>(notification: &Notification) -> Option<N::Params> {
    (notification.method == N::METHOD.as_str()).then(|| serde::Deserialize::deserialize(&notification.params).ok())?
}

fn reply<R: RequestType>(request: &Request, answer: impl FnOnce(R::Params) -> R::Result) -> Option<Response> {
    let id = request.id.clone();
    (request.method == R::METHOD.as_str()).then(|| match serde::Deserialize::deserialize(&request.params) {
        Ok(params) => Response::new_ok(id, answer(params)),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    })
}

fn file(uri: &Uri) -> PathBuf {
    real_path(&protocol::path(uri))
}

impl Server {
    fn note(&mut self, notification: &Notification) {
        if let Some(opened) = read::<DidOpenTextDocumentNotification>(notification) {
            let path = file(&opened.text_document.uri);
            self.overlays.insert(&path, &opened.text_document.text);
            self.open.insert(path, opened.text_document.uri);
        } else if let Some(closed) = read::<DidCloseTextDocumentNotification>(notification) {
            let path = file(&closed.text_document.uri);
            self.overlays.remove(&path);
            self.open.remove(&path);
        } else if let Some(changed) = read::<DidChangeTextDocumentNotification>(notification) {
            return self.edit(&file(&changed.text_document.text_document_identifier.uri), changed.content_changes);
        } else if let Some(changed) = read::<DidChangeWatchedFilesNotification>(notification) {
            return changed.changes.iter().for_each(|change| self.note_change_on_disk(&file(&change.uri)));
        } else if notification.method != "textDocument/didSave" {
            return;
        }
        // Any file may have changed on the disk by now.
        self.diagnoses.clear();
        self.is_stale = true;
    }

    /// `path` may be a folder. Most changes in a project concern no story, and cost no run.
    fn note_change_on_disk(&mut self, path: &Path) {
        let before = self.diagnoses.len();
        self.diagnoses.retain(|_, diagnosis| !diagnosis.inputs.iter().any(|input| input.starts_with(path)));
        // Another story may have begun to use an open file.
        self.is_stale |= self.diagnoses.len() < before || is_story_file(path);
    }

    fn edit(&mut self, path: &Path, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(mut text) = self.overlays.get(path).map(|text| text.to_string()) else { return };
        for change in changes {
            match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let (start, end) = (offset(&text, part.range.start), offset(&text, part.range.end));
                    text.replace_range(start..end.max(start), &part.text);
                }
            }
        }
        self.overlays.insert(path, &text);
        self.diagnoses.retain(|_, diagnosis| !diagnosis.inputs.contains(path));
        self.is_stale = true;
    }

    fn stories_of(&self, path: &Path, workspace: &mut Workspace) -> Vec<PathBuf> {
        stories_of(path, self.open.keys().map(PathBuf::as_path), workspace)
    }

    /// Compiles the stories that have changed, and gives each file's list of diagnostics.
    fn refresh(&mut self) -> Vec<Notification> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let mut workspace = Workspace::new(&self.overlays);
        let stories: BTreeSet<_> = self.open.keys().flat_map(|path| self.stories_of(path, &mut workspace)).collect();
        self.diagnoses.retain(|story, _| stories.contains(story));
        for story in stories {
            self.diagnoses.entry(story).or_insert_with_key(|story| diagnose(story, &self.overlays, &self.options));
        }
        let mut lists: BTreeMap<_, Vec<_>> = self.open.values().map(|uri| (uri.0.clone(), Vec::new())).collect();
        for (path, diagnostic) in self.diagnoses.values().flat_map(|diagnosis| &diagnosis.found) {
            let list = lists.entry(self.open.get(path).cloned().unwrap_or_else(|| protocol::uri(path)).0).or_default();
            // Two stories find the same fault in a file that they share.
            if !list.iter().any(|known: &Diagnostic| known.range == diagnostic.range && known.code == diagnostic.code) {
                list.push(diagnostic.clone());
            }
        }
        let gone = self.published.iter().filter(|uri| !lists.contains_key(*uri)).map(|uri| (uri, Vec::new()));
        let updates = gone.chain(lists.iter().map(|(uri, list)| (uri, list.clone()))).map(|(uri, diagnostics)| {
            let params = PublishDiagnosticsParams { uri: Uri(uri.clone()), version: None, diagnostics };
            Notification::new(PublishDiagnosticsNotification::METHOD.as_str().to_owned(), params)
        });
        let updates = updates.collect();
        self.published = lists.into_keys().collect();
        updates
    }

    fn answer(&self, request: Request) -> Response {
        let completions = |cursor: &EditorCursor| Some(CompletionResponse::CompletionItemList(cursor.completions()?));
        let definition =
            |cursor: &EditorCursor| Some(DefinitionResponse::Definition(Definition::Location(cursor.definition()?)));
        reply::<CompletionRequest>(&request, |asked| self.at(&asked.text_document_position_params, completions))
            .or_else(|| {
                reply::<HoverRequest>(&request, |asked| {
                    self.at(&asked.text_document_position_params, |cursor| cursor.hover())
                })
            })
            .or_else(|| {
                reply::<DefinitionRequest>(&request, |asked| self.at(&asked.text_document_position_params, definition))
            })
            .unwrap_or_else(|| {
                Response::new_err(
                    request.id,
                    ErrorCode::MethodNotFound as i32,
                    format!("`{}` is not served", request.method),
                )
            })
    }

    fn at<T>(&self, place: &TextDocumentPositionParams, ask: impl FnOnce(&EditorCursor) -> Option<T>) -> Option<T> {
        let path = file(&place.text_document.uri);
        let stories = self.stories_of(&path, &mut Workspace::new(&self.overlays));
        ask(&EditorCursor {
            path: &path,
            position: place.position,
            stories: &stories,
            overlays: &self.overlays,
            options: &self.options,
        })
    }
}
