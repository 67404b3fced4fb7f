use galaxy_engine::kit::dice::{D6, Dice, commitment, mix};

fn rolls(seed: u8, stream: &str, count: u64) -> Vec<u8> {
    let mut dice = Dice::seeded([seed; 32]);
    (0..count).map(|index| dice.roll(stream, index, D6).value).collect()
}

/// The values come from OpenSSL's ChaCha20, following the method in `kit::dice`. Finished games depend on them.
#[test]
fn rolls_are_pinned() {
    assert_eq!(rolls(7, "pinned", 16), [2, 4, 5, 6, 3, 6, 1, 4, 1, 6, 4, 4, 6, 1, 4, 2]);
    assert_eq!(commitment(&[7; 32]), "4bb06f8e4e3a7715d201d573d0aa423762e55dabd61a2c02278fa56cc6d294e0");
}

#[test]
fn the_seed_the_stream_and_each_contribution_all_matter() {
    assert_ne!(rolls(7, "a", 16), rolls(8, "a", 16));
    assert_ne!(rolls(7, "a", 16), rolls(7, "b", 16));
    assert_ne!(mix(["ab", "c"]), mix(["a", "bc"]));
}

#[test]
fn each_face_is_as_likely_as_another() {
    let rolls = rolls(1, "fair", 6000);
    for face in 1..=6 {
        assert!((880..1120).contains(&rolls.iter().filter(|&&roll| roll == face).count()), "face {face}");
    }
}
