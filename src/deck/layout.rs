//! Which layout a slide's content asks for.

use super::merge::{add_steps, merge_texts};
use super::model::{Block, BlockKind, DeckSlide, Flow, ProseRole, SlideLayout};

/// How many characters of text still make a cover, a section's subtitle, and a statement.
const COVER_TEXT: usize = 400;
const SUBTITLE_TEXT: usize = 90;
const STATEMENT_TEXT: usize = 280;
/// Of the line that says whose a quotation is, relative to the quotation.
const SOURCE_SIZE: f64 = 0.62;

/// Gives each slide its layout, and its texts their final form.
pub fn choose_layouts(slides: &mut [DeckSlide]) {
    let count = |level: usize| slides.iter().filter(|slide| title_level(slide) == Some(level)).count();
    // Where most titles are `##`, a `#` opens a section.
    let has_sections = count(1) < count(2) + count(3);
    for (index, slide) in slides.iter_mut().enumerate() {
        let by_content = by_content(slide, index == 0, has_sections);
        // Another tool's class for centring gives way to a layout that is made for such content.
        let has_own_layout = !matches!(by_content, SlideLayout::Page | SlideLayout::Columns);
        let layout = match slide.layout {
            Some(SlideLayout::Center) if slide.master.is_none() && has_own_layout => by_content,
            Some(SlideLayout::ImageLeft | SlideLayout::ImageRight) if !has_picture(slide) => by_content,
            asked => asked.unwrap_or(by_content),
        };
        slide.layout = Some(layout);
        let shows_picture = matches!(layout, SlideLayout::Image | SlideLayout::ImageLeft | SlideLayout::ImageRight);
        if shows_picture && slide.backdrop.pictures.is_empty() {
            let first = slide.body.iter().position(|part| matches!(part, Flow::Block(block) if block.is_picture()));
            if let Some(Flow::Block(picture)) = first.map(|index| slide.body.remove(index)) {
                slide.backdrop.pictures.push(picture);
            }
        }
        if matches!(layout, SlideLayout::Cover | SlideLayout::Section)
            && slide.title.is_none()
            && matches!(&slide.body[..], [Flow::Block(only)] if only.role() == Some(ProseRole::Paragraph))
            && let Some(Flow::Block(mut only)) = slide.body.pop()
        {
            add_steps(&mut only);
            slide.title = Some(only);
        }
        if layout == SlideLayout::Quote
            && let [Flow::Block(quote), .., Flow::Block(source)] = &mut slide.body[..]
            && (quote.role(), source.role()) == (Some(ProseRole::Quote), Some(ProseRole::Paragraph))
        {
            source.look.size = source.look.size.or(Some(SOURCE_SIZE));
        }
        for part in &mut slide.body {
            // The layout sets a quotation apart, and a subtitle is no heading.
            if let Flow::Block(Block { kind: BlockKind::Text(prose), .. }) = part
                && matches!(
                    (layout, prose.role),
                    (SlideLayout::Quote, ProseRole::Quote) | (SlideLayout::Section, ProseRole::Heading(_))
                )
            {
                prose.role = ProseRole::Paragraph;
            }
        }
        slide.body = merge_texts(std::mem::take(&mut slide.body), if slide.title.is_some() { 3 } else { 2 });
    }
}

fn title_level(slide: &DeckSlide) -> Option<usize> {
    if let ProseRole::Heading(level) = slide.title.as_ref()?.role()? { Some(level) } else { None }
}

fn has_picture(slide: &DeckSlide) -> bool {
    !slide.backdrop.pictures.is_empty() || Flow::blocks(&slide.body).iter().any(|block| block.is_picture())
}

fn by_content(slide: &DeckSlide, is_first: bool, has_sections: bool) -> SlideLayout {
    let blocks = Flow::blocks(&slide.body);
    let all = |test: fn(ProseRole) -> bool| blocks.iter().all(|block| block.role().is_some_and(test));
    let is_plain = all(|role| matches!(role, ProseRole::Heading(_) | ProseRole::Paragraph));
    // The addresses of links are not seen.
    let seen = |markdown: &str| -> usize {
        let parts = markdown.split("](<").map(|part| part.split_once(">)").map_or(part, |(_, rest)| rest));
        parts.map(unicode_width::UnicodeWidthStr::width).sum()
    };
    let length: usize = blocks.iter().filter_map(|block| block.prose()).map(|prose| seen(&prose.markdown)).sum();
    let has_columns = slide.body.iter().any(|part| matches!(part, Flow::Columns(_)));
    let has_script = slide.scripts.iter().any(|(_, script)| script.get("children").is_some());
    if slide.title.is_some() {
        let is_cover = blocks.iter().all(|block| {
            block.is_picture() || matches!(block.role(), Some(ProseRole::Heading(_) | ProseRole::Paragraph))
        });
        let is_subtitle = all(|role| matches!(role, ProseRole::Heading(_))) && blocks.len() <= 2
            || is_plain && length <= SUBTITLE_TEXT && has_sections && title_level(slide) == Some(1);
        return match () {
            () if has_script => SlideLayout::Page,
            () if is_first && is_cover && length <= COVER_TEXT && (title_level(slide) == Some(1) || is_plain) => {
                SlideLayout::Cover
            }
            () if has_columns => SlideLayout::Columns,
            () if is_subtitle => SlideLayout::Section,
            () => SlideLayout::Page,
        };
    }
    let is_quote = blocks.first().is_some_and(|block| block.role() == Some(ProseRole::Quote))
        && all(|role| matches!(role, ProseRole::Quote | ProseRole::Paragraph));
    match &blocks[..] {
        _ if has_columns => SlideLayout::Columns,
        [] if !slide.backdrop.pictures.is_empty() => SlideLayout::Image,
        _ if is_quote && length <= COVER_TEXT => SlideLayout::Quote,
        [only] if only.prose().is_none() => SlideLayout::Center,
        _ if is_plain && length <= STATEMENT_TEXT => SlideLayout::Center,
        _ => SlideLayout::Page,
    }
}
