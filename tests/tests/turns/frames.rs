//! Bedrock's binary stream, framed here by hand.

use kitn_cards::provider::Bedrock;
use kitn_cards::turn::{Turn, TurnError, TurnErrorKind, TurnReader};

use crate::fixtures::{ARGUMENTS, bedrock};
use crate::read;

fn frame((name, value): (&str, &str), payload: &str) -> Vec<u8> {
    let length = (value.len() as u16).to_be_bytes();
    let header = [&[name.len() as u8], name.as_bytes(), &[7], &length, value.as_bytes()].concat();
    let lengths = [16 + header.len() + payload.len(), header.len()];
    let mut frame = lengths.map(|it| (it as u32).to_be_bytes()).concat();
    for part in [[&header, payload.as_bytes()].concat(), Vec::new()] {
        frame.extend(crc32fast::hash(&frame).to_be_bytes());
        frame.extend(part);
    }
    frame
}

fn stream() -> Vec<u8> {
    let frames = bedrock(ARGUMENTS, "tool_use").into_iter().flat_map(|event| {
        let (kind, payload) = event.as_object().unwrap().iter().next().unwrap();
        frame((":event-type", kind), &payload.to_string())
    });
    frames.collect()
}

fn push(bytes: &[u8], size: usize) -> Result<Turn, TurnError> {
    let mut reader = TurnReader::new::<Bedrock>();
    bytes.chunks(size).for_each(|packet| reader.push(packet, |_| ()));
    reader.finish()
}

#[test]
fn frames_split_anywhere_give_the_turn_of_their_events() {
    let expected = read::<Bedrock>(&bedrock(ARGUMENTS, "tool_use")).unwrap();
    (1..40)
        .chain([usize::MAX])
        .for_each(|size| assert_eq!(push(&stream(), size).unwrap(), expected));
}

#[test]
fn a_damaged_or_short_stream_is_no_turn() {
    let whole = stream();
    for at in 0..whole.len() {
        assert_eq!(push(&whole[..at], 64).unwrap_err().kind(), TurnErrorKind::Dropped);
        let mut damaged = whole.clone();
        damaged[at] ^= 0x10;
        assert!(push(&damaged, 64).is_err(), "{at}");
    }
    assert_eq!(push(&[1, 255, 255, 255], 1).unwrap_err().kind(), TurnErrorKind::Limit);
    assert!(push(&[0; 64], 3).is_err());
}

#[test]
fn an_exception_is_the_providers_error() {
    let error = frame((":exception-type", "throttlingException"), r#"{"message":"slow down"}"#);
    let error = push(&error, 9).unwrap_err();
    assert_eq!((error.code(), error.message()), (Some("throttlingException"), Some("slow down")));
}
