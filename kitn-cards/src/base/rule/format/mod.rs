//! The `format`s that a derived field can have, each by the RFC that JSON Schema names.

mod host;
mod idna;
mod time;
mod uri;

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::base::text::{each, same};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    DateTime,
    Date,
    Time,
    Duration,
    Email,
    Hostname,
    Ipv4,
    Ipv6,
    Uri,
    UriReference,
    Uuid,
}

impl Format {
    pub(crate) const ALL: &[(&str, Self)] = &[
        ("date-time", Self::DateTime),
        ("date", Self::Date),
        ("time", Self::Time),
        ("duration", Self::Duration),
        ("email", Self::Email),
        ("hostname", Self::Hostname),
        ("ipv4", Self::Ipv4),
        ("ipv6", Self::Ipv6),
        ("uri", Self::Uri),
        ("uri-reference", Self::UriReference),
        ("uuid", Self::Uuid),
    ];

    pub(crate) const fn named(name: &str) -> Option<Self> {
        let all = Self::ALL;
        each!(for (known, format) in all {
            if same(known, name) {
                return Some(*format);
            }
        });
        None
    }

    pub(crate) fn is_url(self) -> bool {
        matches!(self, Self::Uri | Self::UriReference)
    }

    pub(crate) fn is_match(self, text: &str) -> bool {
        match self {
            Self::DateTime => time::is_date_time(text.as_bytes()),
            Self::Date => time::is_date(text.as_bytes()),
            Self::Time => time::is_time(text.as_bytes()),
            Self::Duration => time::is_duration(text),
            Self::Email => host::is_email(text),
            Self::Hostname => host::is_hostname(text),
            Self::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
            Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Self::Uri => uri::is_uri(text),
            Self::UriReference => uri::is_reference(text),
            Self::Uuid => is_uuid(text.as_bytes()),
        }
    }

    /// For a message that says "must be ...".
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::DateTime => "a date and time with an offset, like 2030-01-31T09:30:00Z",
            Self::Date => "a date like 2030-01-31",
            Self::Time => "a time with an offset, like 09:30:00Z",
            Self::Duration => "a duration like P1DT2H",
            Self::Email => "an e-mail address",
            Self::Hostname => "a host name",
            Self::Ipv4 => "an IPv4 address",
            Self::Ipv6 => "an IPv6 address",
            Self::Uri => "an absolute URL",
            Self::UriReference => "a URL",
            Self::Uuid => "a UUID",
        }
    }
}

fn is_uuid(text: &[u8]) -> bool {
    const LAYOUT: &[u8; 36] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let Ok(text) = <&[u8; 36]>::try_from(text) else { return false };
    // No early exit, so that it compiles to a few vector operations.
    text.iter().zip(LAYOUT).fold(true, |valid, (byte, wanted)| {
        let is_hex = (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
        valid & ((*wanted == b'x') & is_hex | (*wanted == b'-') & (*byte == b'-'))
    })
}
