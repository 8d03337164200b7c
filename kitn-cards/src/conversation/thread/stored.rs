//! A thread's stored form: `{"version": 1, "cards": [envelope, ..], "staleAfterMs": n}`.

use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::CardThread;
use crate::base::issue::excerpt;
use crate::{CardEnvelope, EnvelopeData};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a thread of cards")]
struct Stored<Envelope> {
    version: Version,
    cards: Vec<Envelope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stale_after_ms: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "u64")]
struct Version(u64);

const CURRENT: Version = Version(1);

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        if version == CURRENT.0 {
            return Ok(CURRENT);
        }
        Err(format!(
            "the thread is in format version {version}, and this release of kitn-cards reads version {}",
            CURRENT.0
        ))
    }
}

impl<S: EnvelopeData> Serialize for CardThread<S> {
    fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
        let stale_after_ms =
            self.stale_after.map(|duration| duration.as_millis().try_into().unwrap_or(u64::MAX));
        Stored { version: CURRENT, cards: self.iter().collect(), stale_after_ms }
            .serialize(serializer)
    }
}

impl<'de, S: EnvelopeData> Deserialize<'de> for CardThread<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::<CardEnvelope<S>>::deserialize(deserializer)?;
        let mut thread =
            Self { stale_after: stored.stale_after_ms.map(Duration::from_millis), ..Self::new() };
        for card in stored.cards {
            if let Some(twin) = thread.cards.insert(card.id.clone(), card) {
                return Err(D::Error::custom(format!(
                    "two cards have the id {}",
                    excerpt(&twin.id)
                )));
            }
        }
        Ok(thread)
    }
}
