use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::is_default;
use crate::base::rule::url::check_no_script;
use crate::{Card, CardData, Issue};

/// Show what you built: a live preview, its source files, or both.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[card(at_least_one_of(src, files))]
pub struct Artifact {
    /// What the preview frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(format = "uri", schemes("https", "http", "data", "blob"), "x-kai-format" = "url")]
    pub src: Option<String>,
    /// Shown as code, not run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_items = 500, unique_by = "path")]
    pub files: Option<Vec<ArtifactFile>>,
    /// Use code if there is no src.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card("x-kai-control" = "select")]
    pub tab: ArtifactTab,
    /// The path to open on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 1024)]
    pub active_file: Option<String>,
    /// Shown in place of src.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 2048)]
    pub display_url: Option<String>,
    /// Pixels, or a CSS length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Height>,
}

/// A file of an [`Artifact`].
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[card(description = "")]
pub struct ArtifactFile {
    /// With / between folders.
    #[card(max_length = 1024, check = is_no_script)]
    pub path: String,
    /// Its preview, if not src + path.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(format = "uri", schemes("https", "http", "data", "blob"), "x-kai-format" = "url")]
    pub url: Option<String>,
    /// Its whole source. Give it for every text file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// For highlighting, like tsx.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 40)]
    pub language: Option<String>,
    /// Picks its icon and viewer.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    #[card(description = "", "x-kai-control" = "select")]
    pub kind: Option<FileKind>,
    /// Lines added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additions: Option<u64>,
    /// Lines removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletions: Option<u64>,
    /// How it changed, for a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "", "x-kai-control" = "select")]
    pub status: Option<FileStatus>,
}

/// A view of an [`Artifact`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum ArtifactTab {
    #[default]
    Preview,
    Code,
}

/// What an [`ArtifactFile`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum FileKind {
    Html,
    Pdf,
    Image,
    Other,
}

/// How an [`ArtifactFile`] differs from its last version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
    Untracked,
}

/// The height of an [`Artifact`]. Convert a `u32` or a `&str`.
#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum Height {
    Pixels(#[card(minimum = 1)] Number),
    Css(#[card(max_length = 32)] String),
}

impl From<u32> for Height {
    fn from(pixels: u32) -> Self {
        Self::Pixels(pixels.into())
    }
}

impl From<&str> for Height {
    fn from(css: &str) -> Self {
        Self::Css(css.to_owned())
    }
}

/// A file with no `url` is previewed at its path, which the browser resolves as a URL.
fn is_no_script(path: &str) -> Result<(), Vec<Issue>> {
    let mut issues = Vec::new();
    check_no_script(path, &mut issues);
    if issues.is_empty() { Ok(()) } else { Err(issues) }
}

impl Artifact {
    /// A preview of a URL.
    pub fn preview(src: impl Into<String>) -> Self {
        Self { src: Some(src.into()), files: None, tab: ArtifactTab::Preview, ..Self::code([]) }
    }

    /// Source files, opening on the code tab.
    pub fn code(files: impl IntoIterator<Item = ArtifactFile>) -> Self {
        let files = Some(Vec::from_iter(files));
        Self {
            src: None,
            files,
            tab: ArtifactTab::Code,
            active_file: None,
            display_url: None,
            height: None,
        }
    }

    setters! {
        some src: impl Into<String>,
        some files: impl Into<Vec<ArtifactFile>>,
        some active_file: impl Into<String>,
        some display_url: impl Into<String>,
        some height: impl Into<Height>,
        plain tab: ArtifactTab,
    }
}

impl ArtifactFile {
    /// A file with only a path.
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            url: None,
            code: None,
            language: None,
            kind: None,
            additions: None,
            deletions: None,
            status: None,
        }
    }

    setters! {
        some url: impl Into<String>,
        some code: impl Into<String>,
        some language: impl Into<String>,
        some kind: FileKind,
        some additions: u64,
        some deletions: u64,
        some status: FileStatus,
    }
}
