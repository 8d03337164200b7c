//! A thread's stored form: `{"version": n, "cards": [..], "staleAfterMs": n}`.
//!
//! In version 1 a card is an envelope of five members. Version 2 adds the envelope's `revision` and
//! `version`, and `serverData`, `call` and `event`. A thread that needs none of those is written
//! as version 1, so that an earlier release can still open it.

use std::time::Duration;

use serde::de::Error;
use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::CardThread;
use super::entry::{Call, Entry, OutdatedCard, StoredData};
use crate::base::issue::excerpt;
use crate::card::envelope::{Envelope, RawJson};
use crate::read::{open, write};
use crate::{EnvelopeData, Issues};

const LATEST: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a thread of cards")]
struct Stored<Card> {
    version: Version,
    cards: Vec<Card>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stale_after_ms: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "u64")]
struct Version(u64);

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        crate::base::version::check("thread", version, 1..=LATEST).map(|()| Self(version))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a card envelope")]
struct StoredCard<'a> {
    #[serde(rename = "type")]
    card_type: String,
    id: String,
    #[serde(borrow)]
    data: RawJson<'a>,
    #[serde(default)]
    title: Option<String>,
    #[serde(borrow, default)]
    resolution: Option<RawJson<'a>>,
    #[serde(default)]
    revision: Option<u32>,
    #[serde(default)]
    version: Option<u32>,
    #[serde(borrow, default)]
    server_data: Option<RawJson<'a>>,
    #[serde(default)]
    call: Option<StoredCall>,
    #[serde(borrow, default)]
    event: Option<RawJson<'a>>,
}

/// The digests are hexadecimal, because many stores round a 64-bit number.
#[derive(Serialize, Deserialize)]
struct StoredCall {
    key: String,
    last: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
}

impl<S: EnvelopeData> Entry<S> {
    fn extras(&self) -> usize {
        [self.stored.whole.is_some(), self.call.is_some(), self.event.is_some()]
            .map(usize::from)
            .iter()
            .sum()
    }

    fn fits_version_1(&self) -> bool {
        let revision =
            self.card.as_ref().map_or_else(|it| it.envelope.revision, |it| it.revision_at(1));
        self.extras() == 0 && revision == 1 && self.stored.version == 1
    }
}

impl<S: EnvelopeData> Serialize for Entry<S> {
    fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
        let (StoredData { version, data, whole }, more) = (&self.stored, self.extras());
        let mut map = match &self.card {
            Ok(card) => card.serialize_members(serializer, data, *version, more)?,
            Err(card) => card.envelope.serialize_members(serializer, data, *version, more)?,
        };
        if let Some(whole) = whole {
            map.serialize_entry("serverData", &whole.root())?;
        }
        if let Some(Call { key, last, id }) = &self.call {
            let (key, last) = (format!("{key:016x}"), format!("{last:016x}"));
            map.serialize_entry("call", &StoredCall { key, last, id: id.clone() })?;
        }
        if let Some(event) = &self.event {
            map.serialize_entry("event", &write(event).map_err(Out::Error::custom)?.root())?;
        }
        map.end()
    }
}

impl<'de, S: EnvelopeData> Deserialize<'de> for Entry<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCard {
            card_type,
            id,
            data,
            title,
            resolution,
            revision,
            version,
            server_data,
            call,
            event,
        } = StoredCard::deserialize(deserializer)?;
        let envelope = Envelope { card_type, id, data, title, resolution, revision, version };
        let parts = || -> Result<_, Issues> {
            let whole = server_data.map(|part| part.parse().map(Box::new)).transpose()?;
            let stored =
                StoredData { version: version.unwrap_or(1), data: envelope.data.parse()?, whole };
            let event = event.map(|part| open(part.parse()?).held()).transpose()?;
            Ok((stored, envelope.open_resolution()?, event))
        };
        let (mut stored, resolution, event) =
            parts().map_err(|issues| envelope.error::<D::Error>(issues))?;
        let hex =
            |digits: &str| u64::from_str_radix(digits, 16).map_err(<D::Error as Error>::custom);
        let call = call
            .map(|it| {
                Ok::<_, D::Error>(Call { key: hex(&it.key)?, last: hex(&it.last)?, id: it.id })
            })
            .transpose()?;
        // The clone is kept, because it has no spare capacity.
        let kept = stored.data.clone();
        let parsed = std::mem::replace(&mut stored.data, kept);
        let opened = match stored.whole.as_deref().filter(|_| S::IS_TYPED) {
            None => envelope.open_data(parsed),
            Some(whole) => envelope.open_secret_data(whole.clone(), parsed),
        };
        let card = match opened {
            Ok(data) => Ok(envelope.holding(data, resolution)),
            Err(issues) => {
                let envelope = envelope.holding((stored.data.root().to_value(), None), resolution);
                Err(Box::new(OutdatedCard { envelope, issues }))
            }
        };
        Ok(Self { card, stored, call, event })
    }
}

impl<S: EnvelopeData> Serialize for CardThread<S> {
    fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
        let version =
            Version(if self.cards.values().all(Entry::fits_version_1) { 1 } else { LATEST });
        let stale_after_ms =
            self.stale_after.map(|duration| duration.as_millis().try_into().unwrap_or(u64::MAX));
        Stored { version, cards: self.cards.values().collect(), stale_after_ms }
            .serialize(serializer)
    }
}

impl<'de, S: EnvelopeData> Deserialize<'de> for CardThread<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::<Entry<S>>::deserialize(deserializer)?;
        let mut thread =
            Self { stale_after: stored.stale_after_ms.map(Duration::from_millis), ..Self::new() };
        thread.cards.reserve(stored.cards.len());
        for entry in stored.cards {
            let id = entry.card.as_ref().map_or_else(|it| &it.envelope.id, |it| &it.id).clone();
            if thread.cards.contains_key(&id) {
                return Err(Error::custom(format!("two cards have the id {}", excerpt(&id))));
            }
            thread.calls.extend(entry.call.as_ref().map(|call| (call.key, thread.cards.len())));
            thread.cards.insert(id, entry);
        }
        Ok(thread)
    }
}
