use iri_string::types::IriStr;

/// A URL that is safe to put on a page: `http` or `https` with a host, `mailto`, or a `data:`
/// image.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Url {
    text: String,
    host: Option<String>,
}

impl Url {
    /// `None` if the URL is of another kind, or is not well formed.
    pub fn new(text: &str) -> Option<Self> {
        let is_image = text.get(..11).is_some_and(|it| it.eq_ignore_ascii_case("data:image/"));
        let host = match IriStr::new(text).ok() {
            _ if is_image => None,
            url => match &*url?.scheme_str().to_ascii_lowercase() {
                "mailto" => None,
                "http" | "https" => {
                    let host = url?.authority_components()?.host();
                    Some((!host.is_empty()).then(|| host.to_ascii_lowercase())?)
                }
                _ => return None,
            },
        };
        Some(Self { text: text.to_owned(), host })
    }

    /// [`new`](Self::new), without `mailto`.
    pub(super) fn image(text: &str) -> Option<Self> {
        Self::new(text).filter(|url| url.host.is_some() || url.is_data())
    }

    /// The whole URL.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The host of an `http` or `https` URL, in lower case.
    pub fn host(&self) -> Option<&str> {
        self.host.as_deref()
    }

    /// Whether it holds a picture itself. A link to one is drawn as text.
    pub fn is_data(&self) -> bool {
        self.text.starts_with(['d', 'D'])
    }
}
