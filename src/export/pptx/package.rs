//! The files of a presentation, in their zip archive.

use std::fmt::Write as _;
use std::io::{self, Seek, Write};

use kurbo::Size;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::slide::{EMPTY_TREE, SlidePart};
use crate::render::vector::svg::escaped;
use crate::timeline::Timeline;

pub const NAMESPACES: &str = concat!(
    r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" "#,
    r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main""#,
);
const THEME: &str = include_str!("theme.xml");
const COLOR_MAP: &str = concat!(
    r#"<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" "#,
    r#"accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>"#,
);
/// An upright page, in EMU.
const NOTES_PAGE: Size = Size::new(6_858_000.0, 9_144_000.0);
/// The ids of masters and layouts start here, and those of slides at 256.
const FIRST_MASTER_ID: u32 = 1 << 31;

/// What a part refers to. Each reference has the id `rIdN`, counted from 1.
#[derive(Default)]
pub struct Relations(indexmap::IndexSet<(&'static str, String)>);

impl Relations {
    pub fn id(&mut self, kind: &'static str, target: impl Into<String>) -> String {
        format!("rId{}", self.0.insert_full((kind, target.into())).0 + 1)
    }

    fn to(targets: &[(&'static str, &str)]) -> Self {
        Self(targets.iter().map(|(kind, target)| (*kind, (*target).to_owned())).collect())
    }

    fn xml(&self) -> String {
        let mut xml =
            r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">"#.to_owned();
        for ((kind, target), id) in self.0.iter().zip(1..) {
            let family = if kind.starts_with("metadata/") { "package" } else { "officeDocument" };
            let mode = if *kind == "hyperlink" { r#" TargetMode="External""# } else { "" };
            let kind = match *kind {
                "media" => "http://schemas.microsoft.com/office/2007/relationships/media".to_owned(),
                _ => format!("http://schemas.openxmlformats.org/{family}/2006/relationships/{kind}"),
            };
            _ = write!(xml, r#"<Relationship Id="rId{id}" Type="{kind}" Target="{}"{mode}/>"#, escaped(target));
        }
        xml + "</Relationships>"
    }
}

pub struct Package<W: Write + Seek> {
    zip: ZipWriter<W>,
    /// The elements that give each part's content type.
    types: String,
    slides: usize,
    has_notes: bool,
}

impl<W: Write + Seek> Package<W> {
    pub fn new(out: W) -> Self {
        Self { zip: ZipWriter::new(out), types: String::new(), slides: 0, has_notes: false }
    }

    fn add_file(&mut self, name: &str, bytes: &[u8], method: CompressionMethod) -> io::Result<()> {
        self.zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method))?;
        self.zip.write_all(bytes)
    }

    fn add_xml(&mut self, name: &str, xml: &str) -> io::Result<()> {
        let file = format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}");
        self.add_file(name, file.as_bytes(), CompressionMethod::Deflated)
    }

    /// `kind` is the end of its content type.
    fn add_part(&mut self, name: &str, kind: &str, xml: &str, relations: &Relations) -> io::Result<()> {
        _ = write!(
            self.types,
            r#"<Override PartName="/{name}" ContentType="application/vnd.openxmlformats-{kind}+xml"/>"#
        );
        if let Some((folder, file)) = name.rsplit_once('/').filter(|_| !relations.0.is_empty()) {
            self.add_xml(&format!("{folder}/_rels/{file}.rels"), &relations.xml())?;
        }
        self.add_xml(name, xml)
    }

    /// A part of the presentation proper, in the folder that is named after its kind.
    fn add_numbered(&mut self, kind: &str, number: usize, xml: &str, relations: &Relations) -> io::Result<()> {
        let content_type = format!("officedocument.presentationml.{kind}");
        self.add_part(&format!("ppt/{kind}s/{kind}{number}.xml"), &content_type, xml, relations)
    }

    pub fn add_media(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.add_file(&format!("ppt/media/{name}"), bytes, CompressionMethod::Stored)
    }

    pub fn add_slide(
        &mut self,
        SlidePart { xml, mut relations, media, has_title }: SlidePart,
        notes: &str,
    ) -> io::Result<()> {
        self.slides += 1;
        let number = self.slides;
        for (name, picture) in media {
            self.add_media(&name, picture.bytes())?;
        }
        relations.id("slideLayout", format!("../slideLayouts/slideLayout{}.xml", if has_title { 1 } else { 2 }));
        if !notes.is_empty() {
            self.has_notes = true;
            relations.id("notesSlide", format!("../notesSlides/notesSlide{number}.xml"));
            let slide = format!("../slides/slide{number}.xml");
            let own = Relations::to(&[("notesMaster", "../notesMasters/notesMaster1.xml"), ("slide", &slide)]);
            self.add_numbered(
                "notesSlide",
                number,
                &format!("<p:notes {NAMESPACES}>{}</p:notes>", notes_page(notes)),
                &own,
            )?;
        }
        self.add_numbered("slide", number, &xml, &relations)
    }

    /// `size` is that of a slide.
    pub fn finish(mut self, timeline: &Timeline, size: Size) -> io::Result<()> {
        self.add_master(size)?;
        let mut relations = Relations::default();
        let master = relations.id("slideMaster", "slideMasters/slideMaster1.xml");
        relations.id("theme", "theme/theme1.xml");
        let mut xml = format!(
            r#"<p:presentation {NAMESPACES}><p:sldMasterIdLst><p:sldMasterId id="{FIRST_MASTER_ID}" r:id="{master}"/></p:sldMasterIdLst>"#
        );
        if self.has_notes {
            let master = format!("<p:notesMaster {NAMESPACES}>{}{COLOR_MAP}</p:notesMaster>", notes_page(""));
            self.add_numbered("notesMaster", 1, &master, &Relations::to(&[("theme", "../theme/theme2.xml")]))?;
            self.add_part("ppt/theme/theme2.xml", "officedocument.theme", THEME, &Relations::default())?;
            let id = relations.id("notesMaster", "notesMasters/notesMaster1.xml");
            _ = write!(xml, r#"<p:notesMasterIdLst><p:notesMasterId r:id="{id}"/></p:notesMasterIdLst>"#);
        }
        xml += "<p:sldIdLst>";
        for number in 1..=self.slides {
            let id = relations.id("slide", format!("slides/slide{number}.xml"));
            _ = write!(xml, r#"<p:sldId id="{}" r:id="{id}"/>"#, 255 + number);
        }
        let sides = |size: Size| format!(r#"cx="{:.0}" cy="{:.0}""#, size.width, size.height);
        _ = write!(xml, "</p:sldIdLst><p:sldSz {}/><p:notesSz {}/></p:presentation>", sides(size), sides(NOTES_PAGE));
        self.add_settings(&mut relations)?;
        self.add_part("ppt/presentation.xml", "officedocument.presentationml.presentation.main", &xml, &relations)?;
        self.add_part(
            "docProps/core.xml",
            "package.core-properties",
            &core_properties(timeline),
            &Relations::default(),
        )?;
        let roots = Relations::to(&[
            ("officeDocument", "ppt/presentation.xml"),
            ("metadata/core-properties", "docProps/core.xml"),
        ]);
        self.add_xml("_rels/.rels", &roots.xml())?;
        let mut types = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">"#.to_owned();
        let relations_type = "application/vnd.openxmlformats-package.relationships+xml";
        for (extension, kind) in [
            ("rels", relations_type),
            ("xml", "application/xml"),
            ("png", "image/png"),
            ("jpeg", "image/jpeg"),
            ("mp4", "video/mp4"),
        ] {
            _ = write!(types, r#"<Default Extension="{extension}" ContentType="{kind}"/>"#);
        }
        self.add_xml("[Content_Types].xml", &format!("{types}{}</Types>", self.types))?;
        self.zip.finish()?;
        Ok(())
    }

    /// PowerPoint's own files always have these, though they say nothing here.
    fn add_settings(&mut self, relations: &mut Relations) -> io::Result<()> {
        let table_styles = format!(r#"<a:tblStyleLst {NAMESPACES} def="{{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}}"/>"#);
        let parts = [
            ("presProps", format!("<p:presentationPr {NAMESPACES}/>")),
            ("viewProps", format!("<p:viewPr {NAMESPACES}/>")),
            ("tableStyles", table_styles),
        ];
        parts.into_iter().try_for_each(|(kind, xml)| {
            relations.id(kind, format!("{kind}.xml"));
            let content_type = format!("officedocument.presentationml.{kind}");
            self.add_part(&format!("ppt/{kind}.xml"), &content_type, &xml, &Relations::default())
        })
    }

    /// A plain master, with one layout for slides that have a title and one for the others.
    fn add_master(&mut self, size: Size) -> io::Result<()> {
        let title = placeholder(2, "Title", r#"type="title""#, [0.08, 0.06, 0.84, 0.14], size, Some(""));
        let mut relations = Relations::default();
        let mut layouts = String::new();
        for ((kind, name, shapes), number) in
            [("titleOnly", "Title Only", &title[..]), ("blank", "Blank", "")].into_iter().zip(1..)
        {
            let tree = format!(r#"<p:cSld name="{name}"><p:spTree>{EMPTY_TREE}{shapes}</p:spTree></p:cSld>"#);
            let xml = format!(r#"<p:sldLayout {NAMESPACES} type="{kind}" preserve="1">{tree}</p:sldLayout>"#);
            self.add_numbered(
                "slideLayout",
                number,
                &xml,
                &Relations::to(&[("slideMaster", "../slideMasters/slideMaster1.xml")]),
            )?;
            let id = relations.id("slideLayout", format!("../slideLayouts/slideLayout{number}.xml"));
            _ = write!(layouts, r#"<p:sldLayoutId id="{}" r:id="{id}"/>"#, FIRST_MASTER_ID + number as u32);
        }
        relations.id("theme", "../theme/theme1.xml");
        let background = r#"<p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>"#;
        let tree = format!("<p:cSld>{background}<p:spTree>{EMPTY_TREE}{title}</p:spTree></p:cSld>");
        let styles = r#"<p:txStyles><p:titleStyle><a:lvl1pPr algn="l"><a:defRPr sz="3600"/></a:lvl1pPr></p:titleStyle><p:bodyStyle/><p:otherStyle/></p:txStyles>"#;
        let xml = format!(
            "<p:sldMaster {NAMESPACES}>{tree}{COLOR_MAP}<p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst>{styles}</p:sldMaster>"
        );
        self.add_numbered("slideMaster", 1, &xml, &relations)?;
        self.add_part("ppt/theme/theme1.xml", "officedocument.theme", THEME, &Relations::default())
    }
}

/// `area` is its left, top, width and height, as parts of the page.
fn placeholder(id: u32, name: &str, role: &str, area: [f64; 4], page: Size, text: Option<&str>) -> String {
    let [x, y, width, height] =
        [area[0] * page.width, area[1] * page.height, area[2] * page.width, area[3] * page.height];
    let paragraph = |line: &str| match line {
        "" => "<a:p/>".to_owned(),
        line => format!("<a:p><a:r><a:t>{}</a:t></a:r></a:p>", escaped(line)),
    };
    let body = text.map(|text| {
        format!("<p:txBody><a:bodyPr/><a:lstStyle/>{}</p:txBody>", text.split('\n').map(paragraph).collect::<String>())
    });
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="{name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {role}/></p:nvPr></p:nvSpPr><p:spPr><a:xfrm><a:off x="{x:.0}" y="{y:.0}"/><a:ext cx="{width:.0}" cy="{height:.0}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr>{}</p:sp>"#,
        body.unwrap_or_default()
    )
}

fn notes_page(notes: &str) -> String {
    let picture = placeholder(2, "Slide", r#"type="sldImg" idx="2""#, [0.1, 0.08, 0.8, 0.3375], NOTES_PAGE, None);
    let body = placeholder(3, "Notes", r#"type="body" idx="1""#, [0.1, 0.46, 0.8, 0.46], NOTES_PAGE, Some(notes));
    format!("<p:cSld><p:spTree>{EMPTY_TREE}{picture}{body}</p:spTree></p:cSld>")
}

fn core_properties(timeline: &Timeline) -> String {
    let mut xml = concat!(
        r#"<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" "#,
        r#"xmlns:dc="http://purl.org/dc/elements/1.1/">"#
    )
    .to_owned();
    for (tag, text) in [("title", &timeline.title), ("language", &timeline.language)] {
        xml.extend(text.as_deref().map(|text| format!("<dc:{tag}>{}</dc:{tag}>", escaped(text))));
    }
    xml + "</cp:coreProperties>"
}
