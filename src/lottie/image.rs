//! Image layers.

use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kurbo::Size;

use super::job::{ITEM, LayerReader};
use super::json::Json;
use super::sprite::{Sprite, SpriteFrame};
use super::value::{PIXELS, number, quoted};
use crate::source::{DOT_LOTTIE_FOLDERS, Result, real_path};

impl LayerReader<'_> {
    pub fn image(&self, name: &str, layer: &Json) -> Result<Option<Sprite>> {
        let asset = self.job.asset(layer)?;
        let written = asset.need("p", "the file of an image")?;
        let file = written.as_text().ok_or_else(|| written.malformed("this should be the name of a file"))?;
        self.job.spend(asset.weight() + 10 * ITEM, layer)?;
        let source = match self.image_source(asset, file) {
            Ok(source) => source?,
            Err((what, hint)) => {
                self.leave_out(written, what, hint);
                return Ok(None);
            }
        };
        self.job.spend(4 * source.len(), layer)?;
        let size =
            Size::new(asset.need("w", "the width")?.number()?.abs(), asset.need("h", "the height")?.number()?.abs());
        let kind = if file.starts_with("data:image/svg") || file.ends_with(".svg") { "svg" } else { "image" };
        let sprite = Sprite::new(name, kind, quoted(&source), SpriteFrame::Box(size));
        Ok(Some(
            sprite.with("w", number(size.width, PIXELS)).with("h", number(size.height, PIXELS)).with("fit", "fill"),
        ))
    }

    /// How the story names an image, or else what is wrong with it and the way out. The inner error refuses the file.
    fn image_source(&self, asset: &Json, file: &str) -> Result<Result<String>, (&'static str, &'static str)> {
        if file.starts_with("data:") {
            return Ok(Ok(file.to_owned()));
        }
        if let Some(bytes) = self.job.archive.borrow_mut().as_mut().and_then(|archive| archive.image(file)) {
            // Pictures are told apart by their content.
            return Ok(Ok(format!("data:;base64,{}", BASE64_STANDARD.encode(bytes))));
        }
        let name = format!("{}/{file}", asset.text("u").unwrap_or_default().trim_end_matches('/'));
        if name.contains("://") {
            return Err(("an image from the network", "save it beside the animation, or embed it when exporting"));
        }
        // Exporters write `/images/` for the folder beside the animation.
        let mut names = vec![name.trim_start_matches(['/', '\\']).to_owned()];
        // An archive that was unpacked has its images beside the folder of its animations.
        let own = real_path(self.job.sources.path(asset.span.file));
        let unpacked =
            DOT_LOTTIE_FOLDERS.iter().filter(|[animations, _]| own.parent().is_some_and(|it| it.ends_with(animations)));
        names.extend(unpacked.map(|[_, images]| format!("../{images}/{}", file.rsplit('/').next().unwrap_or(file))));
        let found = names.iter().find_map(|name| {
            let path = self.job.sources.beside(asset.span, name);
            self.job.wanted.borrow_mut().insert(path.clone());
            path.canonicalize().ok().filter(|path| path.is_file())
        });
        let found =
            found.ok_or(("an image whose file is missing", "put it where the animation says, relative to it"))?;
        Ok(self.job.sources.check_root(&found, asset.span).map(|()| seen_from(self.job.story_path, &found)))
    }
}

/// The way from the folder of `story`, which need not exist yet, to a file with a canonical path.
fn seen_from(story: &Path, file: &Path) -> String {
    let story = real_path(story);
    let folder: Vec<Component> = story.parent().unwrap_or(&story).components().collect();
    let shared = folder.iter().zip(file.components()).take_while(|(own, other)| *own == other).count();
    let up = std::iter::repeat_n(Component::ParentDir, if shared == 0 { 0 } else { folder.len() - shared });
    up.chain(file.components().skip(shared)).collect::<PathBuf>().to_string_lossy().replace('\\', "/")
}
