//! A card's content.

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Writer;
use crate::builtin::AspectRatio;
use crate::view::{Block, FrameSize, FrameSource, Phrase};

impl Writer<'_> {
    pub(super) fn blocks(&self, blocks: &[Block]) -> Markup {
        html!(@for block in blocks { (self.block(block)) })
    }

    fn block(&self, block: &Block) -> Markup {
        match block {
            Block::Heading(text) => {
                self.heading(u8::from(self.view.layout.title.is_some()), "kc-heading", text)
            }
            Block::Text(text) => html!(p { (self.say(text)) }),
            Block::Note(text) => html!(p.kc-note { (self.say(text)) }),
            Block::Link(url, text) if url.is_data() => html!(p { (text) }),
            Block::Link(url, text) => {
                html!(p { a.kc-link href=(url.as_str()) target="_blank" rel="noopener noreferrer nofollow" { (text) } })
            }
            Block::Image(url, alt) if self.view.may_load(url) => {
                html!(img.kc-image src=(url.as_str()) alt=(alt) referrerpolicy="no-referrer";)
            }
            Block::Image(_, alt) => html!(p.kc-unloaded { (alt) }),
            Block::Icon(url) => {
                html!(@if self.view.may_load(url) { img.kc-icon src=(url.as_str()) alt="" referrerpolicy="no-referrer"; })
            }
            Block::Frame { source, title, size } => self.frame(source, title, *size),
            Block::Code(code) => html!(pre.kc-code tabindex="0" { code { (code) } }),
            Block::Facts(facts) => html! {
                dl.kc-facts { @for (label, blocks) in facts { dt { (self.say(label)) } dd { (self.blocks(blocks)) } } }
            },
            Block::List(items) => {
                html!(ul.kc-list { @for item in items { li { (self.blocks(item)) } } })
            }
            Block::Checklist(items) => html! {
                ul.kc-checklist {
                    @for (is_done, item) in items {
                        li.kc-done[*is_done] {
                            span.kc-mark role="img" aria-label=(self.say(if *is_done { &Phrase::Done } else { &Phrase::NotDone })) {}
                            div { (self.blocks(item)) }
                        }
                    }
                }
            },
            Block::Table { columns, rows } => html! {
                div.kc-table tabindex="0" {
                    table {
                        thead { tr { @for column in columns { th scope="col" { (self.say(column)) } } } }
                        tbody { @for row in rows { tr { @for cell in row { td { (self.blocks(cell)) } } } } }
                    }
                }
            },
            Block::Details { summary, notes, is_open, blocks } => html! {
                details.kc-details open[*is_open || (self.view.loads_remote && matches!(blocks[..], [Block::Frame { .. }]))] {
                    summary { (self.say(summary)) @for note in notes { " " span.kc-note { (self.say(note)) } } }
                    (self.blocks(blocks))
                }
            },
        }
    }

    fn frame(&self, source: &FrameSource, title: &Phrase, size: FrameSize) -> Markup {
        // The text goes in the fragment, so that the sandbox is one static page.
        let inline = |kind: &str, text: &str| {
            let page = self.html.sandbox.as_ref().filter(|_| self.view.loads_remote)?;
            Some(format!("{page}#{kind}={}", utf8_percent_encode(text, NON_ALPHANUMERIC)))
        };
        let src = match source {
            FrameSource::Page(url) | FrameSource::Player(url) => {
                (self.view.may_load(url) && !url.is_data()).then(|| url.as_str().to_owned())
            }
            FrameSource::Document(text) => inline("html", text),
            FrameSource::Data(url) => inline("url", url),
        };
        let (sandbox, referrer, allow) = match source {
            // YouTube refuses to play for a page that it cannot name.
            FrameSource::Player(_) => (
                "allow-scripts allow-same-origin",
                "strict-origin",
                Some("fullscreen; encrypted-media"),
            ),
            _ => ("allow-scripts", "no-referrer", None),
        };
        let (ratio, height) = match size {
            FrameSize::Height(pixels) => (None, Some(pixels)),
            FrameSize::Ratio(AspectRatio::Wide) => (Some("16:9"), None),
            FrameSize::Ratio(AspectRatio::Standard) => (Some("4:3"), None),
            FrameSize::Ratio(AspectRatio::Square) => (Some("1:1"), None),
            FrameSize::Ratio(AspectRatio::Tall) => (Some("9:16"), None),
        };
        html! {
            @if let Some(src) = src {
                iframe.kc-frame src=(src) title=(self.say(title)) sandbox=(sandbox) referrerpolicy=(referrer)
                    allow=[allow] data-ratio=[ratio] height=[height] {}
            } @else if matches!(source, FrameSource::Document(_) | FrameSource::Data(_)) {
                p.kc-unloaded { (self.say(&Phrase::NotLoaded)) }
            }
        }
    }
}
