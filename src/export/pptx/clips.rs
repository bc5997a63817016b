//! Clips on slides: a picture of the first frame that names a video file, and the timing that starts it.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::geometry::percentage;
use super::package::Relations;
use crate::export::Video;
use crate::export::clips::{EmbeddedClip, VideoFile};

/// What a click on a clip's picture does.
pub const PLAY_ON_CLICK: &str = r#"<a:hlinkClick r:id="" action="ppaction://media"/>"#;

#[derive(Default)]
pub struct Clips {
    /// By the id of the pixels of the first frame. `None` for one that stays a picture.
    files: FxHashMap<u64, Option<ClipFile>>,
    /// The timing of those on the slide at hand.
    nodes: String,
    node_count: usize,
}

struct ClipFile {
    name: String,
    loops: bool,
    volume: f64,
}

impl Clips {
    pub fn knows(&self, poster: u64) -> bool {
        self.files.contains_key(&poster)
    }

    pub fn plays(&self, poster: u64) -> bool {
        self.files.get(&poster).is_some_and(Option::is_some)
    }

    /// Gives the file to add to the package, which it takes from `videos` the first time. Office programs play no video
    /// that has transparency.
    pub fn add(
        &mut self,
        poster: u64,
        clip: Option<EmbeddedClip>,
        videos: &mut [VideoFile],
    ) -> Option<(String, Vec<u8>)> {
        let Some(EmbeddedClip { run, file, volume }) = clip.filter(|clip| videos[clip.file].video == Video::Mp4) else {
            self.files.insert(poster, None);
            return None;
        };
        let name = format!("clip{}.mp4", file + 1);
        self.files.insert(poster, Some(ClipFile { name: name.clone(), loops: run.excerpt.rounds.is_none(), volume }));
        let bytes = std::mem::take(&mut videos[file].bytes);
        (!bytes.is_empty()).then_some((name, bytes))
    }

    /// The content of the `nvPr` of a picture that has this id on the slide. It is empty unless that is a clip.
    pub fn place(&mut self, poster: u64, id: usize, relations: &mut Relations) -> String {
        let Some(Some(ClipFile { name, loops, volume })) = self.files.get(&poster) else { return String::new() };
        self.node_count += 1;
        // The root of the timing has the id 1.
        let node = self.node_count + 1;
        let (volume, repeat) = (percentage(*volume), if *loops { r#" repeatCount="indefinite""# } else { "" });
        _ = write!(
            self.nodes,
            r#"<p:video><p:cMediaNode vol="{volume}"><p:cTn id="{node}"{repeat} fill="hold" display="0"><p:stCondLst><p:cond delay="0"/></p:stCondLst></p:cTn><p:tgtEl><p:spTgt spid="{id}"/></p:tgtEl></p:cMediaNode></p:video>"#
        );
        let [video, media] = ["video", "media"].map(|kind| relations.id(kind, format!("../media/{name}")));
        format!(
            r#"<a:videoFile r:link="{video}"/><p:extLst><p:ext uri="{{DAA4B4D4-6D71-4841-9C94-3DE7FCFB9230}}"><p14:media xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main" r:embed="{media}"/></p:ext></p:extLst>"#
        )
    }

    /// The element that starts the clips which have been placed since the last slide.
    pub fn take_timing(&mut self) -> String {
        if std::mem::take(&mut self.node_count) == 0 {
            return String::new();
        }
        format!(
            r#"<p:timing><p:tnLst><p:par><p:cTn id="1" dur="indefinite" restart="never" nodeType="tmRoot"><p:childTnLst>{}</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>"#,
            std::mem::take(&mut self.nodes)
        )
    }
}
