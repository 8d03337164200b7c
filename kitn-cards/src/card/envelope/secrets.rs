//! Keeping `ServerOnly` values out of what an app may pass on to a browser or a model.

use crate::base::issue::{Path, Segment};
use crate::read::json::{Json, JsonRef};
use crate::{Issue, Issues, Keyword};

/// The issues of a card's whole data, with nothing quoted that `public`, the browser's, lacks.
pub(crate) fn redacted(mut issues: Issues, public: &Json) -> Issues {
    for issue in &mut issues.0 {
        let (mut here, mut path) = (Some(public.root()), Path::default());
        for segment in issue.path.segments() {
            let Some(parent) = here else { break };
            here = child(parent, segment);
            path.push(segment.clone());
        }
        let is_missing = issue.keyword == Keyword::Required && path == issue.path;
        if here.is_none() && !is_missing {
            let message = "is a server-only value that does not fit the field".to_owned();
            *issue = Issue { path, message, ..issue.clone() };
        }
    }
    issues
}

/// A digest of the keys and scalars in any order, since a `HashSet` is written in any order.
pub(super) fn contents(json: &Json) -> u64 {
    let scalars = (0..json.nodes.len()).map(|at| json.at(at)).filter(|it| it.node().size() == 1);
    scalars.map(JsonRef::digest).fold(0, u64::wrapping_add)
}

fn child<'j>(parent: JsonRef<'j>, segment: &Segment) -> Option<JsonRef<'j>> {
    match segment {
        Segment::Key(key) => parent.get(key),
        Segment::Index(index) => parent.items().nth(*index),
    }
}
