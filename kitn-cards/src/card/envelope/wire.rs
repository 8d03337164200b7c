//! An envelope in serde's terms.

use std::sync::Arc;

use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::leftovers::Leftovers;
use super::secrets::{contents, redacted};
use super::{CardEnvelope, CardResolution, EnvelopeData, RawJson};
use crate::base::issue::excerpt;
use crate::read::json::Json;
use crate::read::{Options, Plan, Source, UNLIMITED, check_json, open, write};
use crate::schema::{Audience, Node};
use crate::{CardData, Issue, Issues};

impl<T: EnvelopeData> Serialize for CardEnvelope<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = self.data_json().map_err(S::Error::custom)?;
        self.serialize_members(serializer, &data, self.version(), 0)?.end()
    }
}

impl<T: EnvelopeData> CardEnvelope<T> {
    /// The data as a browser gets it.
    pub(crate) fn data_json(&self) -> Result<Json, serde_json::Error> {
        self.with_leftovers(T::write_data(&self.data, Audience::Browser)?.json)
    }

    pub(crate) fn with_leftovers(&self, json: Json) -> Result<Json, serde_json::Error> {
        let Some(leftovers) = self.leftovers.as_ref().filter(|it| it.card_type == self.card_type())
        else {
            return Ok(json);
        };
        let mut data = json.root().to_exact_value()?;
        leftovers.restore(&mut data);
        Json::from_value(&data, UNLIMITED.depth).map_err(serde::ser::Error::custom)
    }

    /// Starts a map with room for `more` members. A format that writes a struct as a list could
    /// not tell which of the optional members it has.
    pub(crate) fn serialize_members<S: Serializer>(
        &self,
        serializer: S,
        data: &Json,
        version: u32,
        more: usize,
    ) -> Result<S::SerializeMap, S::Error> {
        let (is_text, revision) = (serializer.is_human_readable(), self.revision_at(version));
        let optional =
            [self.title.is_some(), self.resolution.is_some(), revision > 1, version != 1];
        let len = 3 + optional.into_iter().filter(|is_there| *is_there).count() + more;
        let mut map = serializer.serialize_map(Some(len))?;
        map.serialize_entry("type", self.card_type())?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("data", &data.root())?;
        if let Some(title) = &self.title {
            map.serialize_entry("title", title)?;
        }
        match &self.resolution {
            Some(resolution) if is_text => map.serialize_entry("resolution", resolution)?,
            // A binary format may write a struct as a list, and `arbitrary_precision` a number as
            // one.
            Some(resolution) => {
                let json = write(resolution).map_err(S::Error::custom)?;
                map.serialize_entry("resolution", &json.root())?;
            }
            None => {}
        }
        if revision > 1 {
            map.serialize_entry("revision", &revision)?;
        }
        if version != 1 {
            map.serialize_entry("version", &version)?;
        }
        Ok(map)
    }
}

/// A card for the front end to draw.
#[derive(CardData, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a card envelope")]
pub(crate) struct Envelope<'a> {
    /// Which card it is, and so which schema `data` follows.
    #[serde(rename = "type")]
    #[card(min_length = 1)]
    pub(crate) card_type: String,
    /// An envelope with the same id replaces this one.
    #[card(min_length = 1)]
    pub(crate) id: String,
    /// The card's own fields.
    #[serde(borrow)]
    #[card(as = Value)]
    pub(crate) data: RawJson<'a>,
    /// A heading around the card.
    #[serde(default)]
    pub(crate) title: Option<String>,
    #[serde(borrow, default)]
    #[card(as = Option<CardResolution>)]
    pub(crate) resolution: Option<RawJson<'a>>,
    /// Which revision of this card it is, if not the first. Send it back with each event.
    #[serde(default)]
    #[card(minimum = 1)]
    pub(crate) revision: Option<u32>,
    /// The version of the card's schema, if not the first.
    #[serde(default)]
    #[card(minimum = 1)]
    pub(crate) version: Option<u32>,
}

impl Envelope<'_> {
    /// An error that names the card.
    pub(crate) fn error<E: serde::de::Error>(&self, issues: impl Into<Issues>) -> E {
        E::custom(format!("card {}: {}", excerpt(&self.id), issues.into().summary(3)))
    }

    pub(crate) fn open_resolution(&self) -> Result<Option<CardResolution>, Issues> {
        self.resolution.as_ref().map(|raw_json| open(raw_json.parse()?).held()).transpose()
    }

    /// `source` is the envelope's data, perhaps with its `ServerOnly` values. Leftovers never come
    /// from those.
    pub(crate) fn open_data<T: EnvelopeData>(
        &self,
        source: Json,
    ) -> Result<(T, Option<Arc<Leftovers>>), Issues> {
        open_data(&self.card_type, self.version.unwrap_or(1), source, || Ok(self.data.parse()?))
    }

    /// [`Self::open_data`] for data with `ServerOnly` values, which must stay so whatever has
    /// become of their fields. Only an upgrade may bring one out.
    pub(crate) fn open_secret_data<T: EnvelopeData>(
        &self,
        whole: Json,
        public: Json,
    ) -> Result<(T, Option<Arc<Leftovers>>), Issues> {
        let opened = self.open_data::<T>(whole).map_err(|issues| redacted(issues, &public))?;
        let version = self.version.unwrap_or(1);
        if T::contract_of(&opened.0).is_some_and(|contract| contract.version != version) {
            return Ok(opened);
        }
        let shown =
            |card: &T| T::write_data(card, Audience::Browser).ok().map(|it| contents(&it.json));
        let (without, _) = T::open_data(&self.card_type, version, public)?;
        match (shown(&opened.0), shown(&without)) {
            (Some(with), Some(without)) if with == without => Ok(opened),
            _ => Err(Issue::hard("has a server-only value that its type would now show").into()),
        }
    }

    pub(crate) fn holding<T: EnvelopeData>(
        self,
        (data, leftovers): (T, Option<Arc<Leftovers>>),
        resolution: Option<CardResolution>,
    ) -> CardEnvelope<T> {
        let Self { card_type, id, title, revision, version, .. } = self;
        let (revision, stored) = (revision.unwrap_or(1).max(1), version.unwrap_or(1));
        let (card_type, version) =
            if T::IS_TYPED { (String::new(), None) } else { (card_type, Some(stored)) };
        let card = CardEnvelope::of(card_type, id, data);
        CardEnvelope { title, resolution, revision, version, leftovers, ..card }
            .upgraded_from(stored)
    }
}

/// The card that `source` holds, and the members of `public` that its type lacks.
pub(super) fn open_data<T: EnvelopeData>(
    card_type: &str,
    version: u32,
    source: Json,
    public: impl FnOnce() -> Result<Json, Issues>,
) -> Result<(T, Option<Arc<Leftovers>>), Issues> {
    let (card, has_more) = T::open_data(card_type, version, source)?;
    let Some(contract) = T::contract_of(&card).filter(|_| has_more) else {
        return Ok((card, None));
    };
    // This spells each alias as its field's name, and changes nothing else.
    let stored =
        check_json(Plan::of(contract.node), public()?, Options::of(Source::Rust), &UNLIMITED)
            .held()?;
    let written = |audience| match T::write_data(&card, audience) {
        Ok(written) => Ok(written.json.root().to_value()),
        Err(error) => Err(Issue::unwritable(error)),
    };
    let (whole, opened) = (written(Audience::Server)?, written(Audience::Browser)?);
    let leftovers = Leftovers::new(contract.card_type, stored.root().to_value(), &whole, opened);
    Ok((card, Some(Arc::new(leftovers))))
}

impl<'de, T: EnvelopeData> Deserialize<'de> for CardEnvelope<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let envelope = Envelope::deserialize(deserializer)?;
        let open =
            || Ok((envelope.open_data(envelope.data.parse()?)?, envelope.open_resolution()?));
        let (data, resolution) =
            open().map_err(|issues: Issues| envelope.error::<D::Error>(issues))?;
        Ok(envelope.holding(data, resolution))
    }
}

impl CardData for CardEnvelope {
    const NODE: &'static Node<'static> = Envelope::NODE;
}
