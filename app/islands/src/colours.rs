const COLOURS: usize = 12;

/// The class that sets `--empire`.
pub fn colour(seat: usize) -> String {
    format!("empire-{}", seat % COLOURS)
}
