use serde::{Deserialize, Serialize};

use super::is_default;
use crate::base::rule::url::split_scheme;
use crate::{Card, CardData, Issue};

/// Show a video or another embedded player.
#[derive(Debug, Clone, PartialEq, Eq, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[card(when(provider = "generic", require(url)))]
#[card(when(provider = ["youtube", "vimeo"], at_least_one_of(id, url)))]
#[card(check = Embed::has_playable_url)]
pub struct Embed {
    /// generic frames an https player URL.
    #[card(hard, "x-kai-control" = "select")]
    pub provider: EmbedProvider,
    /// The video id. Wins over url.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 64, pattern = "^[A-Za-z0-9_-]+$", hard)]
    pub id: Option<String>,
    /// The video's page or player.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(format = "uri", schemes("https", "http"), "x-kai-format" = "url")]
    pub url: Option<String>,
    /// For screen readers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 300)]
    pub title: Option<String>,
    /// Shown before play.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(format = "uri", schemes("https", "http", "data"), "x-kai-format" = "url")]
    pub poster: Option<String>,
    /// Seconds to start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card("x-kai-unit" = "seconds")]
    pub start: Option<u64>,
    /// Width to height.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card(description = "", "x-kai-control" = "select")]
    pub aspect_ratio: AspectRatio,
}

/// Whose player an [`Embed`] uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum EmbedProvider {
    YouTube,
    Vimeo,
    Generic,
}

/// The shape of an [`Embed`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum AspectRatio {
    #[default]
    #[serde(rename = "16:9")]
    Wide,
    #[serde(rename = "4:3")]
    Standard,
    #[serde(rename = "1:1")]
    Square,
    #[serde(rename = "9:16")]
    Tall,
}

impl Embed {
    /// A YouTube video, by id.
    pub fn youtube(id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..Self::of(EmbedProvider::YouTube) }
    }

    /// A Vimeo video, by id.
    pub fn vimeo(id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..Self::of(EmbedProvider::Vimeo) }
    }

    /// A video or a player, by URL.
    pub fn new(provider: EmbedProvider, url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..Self::of(provider) }
    }

    fn of(provider: EmbedProvider) -> Self {
        Self {
            provider,
            id: None,
            url: None,
            title: None,
            poster: None,
            start: None,
            aspect_ratio: AspectRatio::Wide,
        }
    }

    setters! {
        some title: impl Into<String>,
        some poster: impl Into<String>,
        some start: u64,
        plain aspect_ratio: AspectRatio,
    }

    /// The id at YouTube or Vimeo, if it is safe to put in a URL.
    #[cfg(feature = "view")]
    pub(crate) fn video_id(&self) -> Option<&str> {
        let id = self.id.as_deref().or_else(|| {
            let page = Page::of(split_scheme(self.url.as_deref()?)?.1);
            if self.provider == EmbedProvider::Vimeo { page.vimeo_id() } else { page.youtube_id() }
        });
        id.filter(|id| id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)))
    }

    /// The front end draws an error for a URL in which it finds no video.
    fn has_playable_url(&self) -> Result<(), Issue> {
        let Some(url) = &self.url else { return Ok(()) };
        if self.provider != EmbedProvider::Generic && self.id.is_some() {
            return Ok(());
        }
        let Some((scheme, rest)) =
            split_scheme(url).filter(|(scheme, _)| matches!(&**scheme, "http" | "https"))
        else {
            // The field's own rules report it.
            return Ok(());
        };
        let message = match self.provider {
            EmbedProvider::Generic if scheme != "https" => "must be https for a generic player",
            EmbedProvider::YouTube if Page::of(rest).youtube_id().is_none() => {
                "must be a YouTube video's URL; or give `id`"
            }
            EmbedProvider::Vimeo if Page::of(rest).vimeo_id().is_none() => {
                "must be a Vimeo video's URL; or give `id`"
            }
            _ => return Ok(()),
        };
        Err(Issue::hard(message).at("url"))
    }
}

struct Page<'a> {
    host: String,
    path: &'a str,
    query: &'a str,
}

impl<'a> Page<'a> {
    /// From what follows a URL's scheme.
    fn of(url: &'a str) -> Self {
        let url = url.trim_start_matches('/').split('#').next().unwrap_or_default();
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let (host, path) = url.split_once('/').unwrap_or((url, ""));
        let host =
            host.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
        Self { host: host.to_ascii_lowercase(), path, query }
    }

    fn site(&self) -> &str {
        self.host.strip_prefix("www.").unwrap_or(&self.host)
    }

    fn youtube_id(&self) -> Option<&'a str> {
        let id = match self.site() {
            "youtu.be" => Some(self.path),
            "youtube.com" | "m.youtube.com" | "youtube-nocookie.com" => {
                let in_query = self.query.split('&').find_map(|pair| pair.strip_prefix("v="));
                in_query.or_else(|| {
                    ["shorts/", "embed/", "v/"]
                        .iter()
                        .find_map(|route| self.path.strip_prefix(route))
                })
            }
            _ => None,
        };
        id?.split('/').next().filter(|id| !id.is_empty())
    }

    fn vimeo_id(&self) -> Option<&'a str> {
        let is_id = |segment: &&str| {
            !segment.is_empty() && segment.bytes().all(|byte| byte.is_ascii_digit())
        };
        self.path
            .split('/')
            .find(is_id)
            .filter(|_| matches!(self.site(), "vimeo.com" | "player.vimeo.com"))
    }
}
