//! A game or an edition that a command is given.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result};
use galaxy_homebrew::script::{EXAMPLES_FILE, SOURCE_FILE};
use galaxy_model::limits::{MAX_UPLOAD_BYTES, MIB};
use galaxy_site::rulebooks::bundle::{Bundle, GAME_FILE};

/// Its name, and its files or what is wrong with them. One of a folder's own files stands for the folder.
pub(super) fn open(path: &Path) -> Result<(String, Result<Bundle, String>)> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
    let is_a_part = path.is_file() && [GAME_FILE, SOURCE_FILE, EXAMPLES_FILE].iter().any(|part| path.ends_with(part));
    if is_a_part || path.is_dir() {
        let folder = if is_a_part { path.with_file_name(".") } else { path.to_owned() };
        return Ok((name, Bundle::of_folder(&folder)));
    }
    let unreadable = || format!("{name}: cannot be read");
    let source: Box<dyn Read> =
        if is_stdin { Box::new(std::io::stdin()) } else { Box::new(File::open(path).with_context(unreadable)?) };
    let mut bytes = Vec::new();
    source.take(MAX_UPLOAD_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    anyhow::ensure!(
        bytes.len() <= MAX_UPLOAD_BYTES,
        "{name}: is larger than the limit of {} MiB",
        MAX_UPLOAD_BYTES / MIB
    );
    Ok((name, Bundle::of_bytes(&bytes)))
}
