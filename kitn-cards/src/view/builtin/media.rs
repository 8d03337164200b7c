//! Link, embed and artifact.

use iri_string::types::{IriAbsoluteStr, IriReferenceStr};

use super::text;
use crate::builtin::{
    Artifact, ArtifactFile, ArtifactTab, Embed, EmbedProvider, FileKind, Height, Link,
};
use crate::view::{Block, FrameSize, FrameSource, Layout, Phrase, Url};

pub(super) fn link(card: Link) -> Layout {
    let host = Url::new(&card.url).and_then(|url| Some(url.host()?.to_owned()));
    // The real host always comes first, whatever the model calls the site.
    let name = card.site_name.or(card.domain).filter(|name| Some(name) != host.as_ref());
    let site = Vec::from_iter(host.into_iter().chain(name)).join(" · ");
    let title = text(card.title).map_or_else(|| card.url.clone(), |title| title.to_string());
    let image = card.image.as_deref().and_then(Url::image);
    let blocks = [
        image.map(|url| Block::Image(url, card.image_alt.unwrap_or_default())),
        Some(Block::link(&card.url, title)),
        text(card.description).map(Block::Text),
        card.favicon.as_deref().and_then(Url::image).map(Block::Icon),
        text(Some(site)).map(Block::Note),
    ];
    Layout::default().blocks(blocks.into_iter().flatten())
}

pub(super) fn embed(card: Embed) -> Layout {
    let start = card.start.unwrap_or(0);
    let (player, page) = match (card.provider, card.video_id()) {
        (EmbedProvider::YouTube, Some(id)) => (
            Some(format!("https://www.youtube-nocookie.com/embed/{id}?start={start}")),
            Some(format!("https://www.youtube.com/watch?v={id}&t={start}")),
        ),
        (EmbedProvider::Vimeo, Some(id)) => (
            Some(format!("https://player.vimeo.com/video/{id}?dnt=1#t={start}s")),
            Some(format!("https://vimeo.com/{id}#t={start}s")),
        ),
        _ => (None, card.url),
    };
    let (title, page) = (text(card.title), page.as_deref().and_then(site));
    let source = player
        .as_deref()
        .and_then(site)
        .map(FrameSource::Player)
        .or(page.clone().map(FrameSource::Page));
    let frame = source.map(|source| Block::Frame {
        source,
        title: title.clone().unwrap_or(Phrase::Video),
        size: FrameSize::Ratio(card.aspect_ratio),
    });
    // A remote poster would load only with the player, which hides it.
    let poster = card.poster.as_deref().and_then(Url::image).filter(Url::is_data);
    let open = page.map(|url| {
        let text = url.host().unwrap_or_default().to_owned();
        Block::Link(url, text)
    });
    let blocks = [poster.map(|url| Block::Image(url, String::new())), frame, open];
    Layout { title, ..Layout::default() }.blocks(blocks.into_iter().flatten())
}

fn site(url: &str) -> Option<Url> {
    Url::new(url).filter(|url| url.host().is_some())
}

pub(super) fn artifact(card: Artifact) -> Layout {
    let files = card.files.as_deref().unwrap_or_default();
    let active = files.iter().position(|file| Some(&file.path) == card.active_file.as_ref());
    let is_page =
        |file: &&ArtifactFile| file.kind == Some(FileKind::Html) || file.path.ends_with(".html");
    let size = FrameSize::Height(card.height.as_ref().and_then(pixels).unwrap_or(420));
    let frame = |source| Block::Frame { source, title: Phrase::Preview, size };
    let at_url = |url: &str, is_image: bool| match site(url) {
        _ if is_image => Some(Block::Image(Url::image(url)?, String::new())),
        Some(url) => Some(frame(FrameSource::Page(url))),
        None => url.starts_with("data:").then(|| frame(FrameSource::Data(url.to_owned()))),
    };
    let of_file = |file: &ArtifactFile| {
        let url = file.url.clone().or_else(|| beside(card.src.as_deref()?, &file.path));
        let document = file.code.clone().filter(|_| is_page(&file)).map(FrameSource::Document);
        url.and_then(|url| at_url(&url, file.kind == Some(FileKind::Image))).or(document.map(frame))
    };
    let preview = (active.and_then(|at| of_file(&files[at])))
        .or_else(|| at_url(card.src.as_deref()?, false))
        .or_else(|| files.iter().filter(is_page).chain(files).find_map(of_file));
    let shows_code = card.tab == ArtifactTab::Code || preview.is_none();
    let host = match &preview {
        Some(Block::Frame { source: FrameSource::Page(url), .. } | Block::Image(url, _)) => {
            url.host().map(Phrase::from)
        }
        _ => None,
    };
    let preview = preview.map(|preview| Block::Details {
        summary: Phrase::Preview,
        notes: host.into_iter().chain(text(card.display_url.clone())).collect(),
        is_open: !shows_code,
        blocks: vec![preview],
    });
    let listed =
        files.iter().enumerate().map(|(at, it)| file(it, shows_code && at == active.unwrap_or(0)));
    Layout::default().blocks(preview.into_iter().chain(listed))
}

fn file(file: &ArtifactFile, is_open: bool) -> Block {
    let notes = [
        text(file.language.clone()),
        file.status.map(Phrase::FileStatus),
        file.additions.map(|count| format!("+{count}").into()),
        file.deletions.map(|count| format!("−{count}").into()),
    ];
    let link =
        file.url.as_deref().and_then(site).map(|url| Block::link(url.as_str(), url.as_str()));
    Block::Details {
        summary: text(Some(file.path.clone())).unwrap_or(Phrase::None),
        notes: notes.into_iter().flatten().collect(),
        is_open,
        blocks: vec![
            file.code.clone().map(Block::Code).or(link).unwrap_or(Block::Note(Phrase::None)),
        ],
    }
}

/// A path, as a browser resolves it against the preview's URL.
fn beside(base: &str, path: &str) -> Option<String> {
    let base = IriAbsoluteStr::new(site(base).and(base.split('#').next())?).ok()?;
    Some(IriReferenceStr::new(path).ok()?.resolve_against(base).to_string())
}

/// A page's policy may forbid inline styles, so a CSS length is turned into pixels.
fn pixels(height: &Height) -> Option<u16> {
    let pixels = match height {
        Height::Pixels(number) => number.as_f64()?,
        Height::Css(length) => [("px", 1.0), ("rem", 16.0), ("em", 16.0), ("vh", 8.0), ("", 1.0)]
            .iter()
            .find_map(|(unit, scale)| {
                Some(length.trim().strip_suffix(unit)?.parse::<f64>().ok()? * scale)
            })?,
    };
    Some(pixels.clamp(80.0, 1200.0) as u16)
}
