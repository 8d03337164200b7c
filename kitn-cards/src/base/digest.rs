/// A hash that is the same in every release and on every machine, since threads store it. It tells
/// honest inputs apart; nothing that must be safe depends on it.
pub(crate) fn digest(parts: &[&[u8]]) -> u64 {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        (product as u64 ^ (product >> 64) as u64).wrapping_add(1)
    };
    parts.iter().fold(0, |hash, part| {
        let (words, rest) = part.as_chunks();
        let words = words.iter().map(|word| u64::from_le_bytes(*word));
        words
            .chain(rest.iter().map(|byte| u64::from(*byte)))
            .fold(mix(hash, part.len() as u64), mix)
    })
}
