//! The files that make up a game, from a zip, a folder or one text.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Read},
    path::Path,
};

use galaxy_homebrew::{
    script::{EXAMPLES_FILE, SOURCE_FILE},
    shipped::Shipped,
};
use galaxy_model::limits::{MAX_GAME_FILE_BYTES, MAX_IMAGE_BYTES, MAX_PICTURES_IN_A_GAME, MIB};
use galaxy_store::images::Image;
use zip::ZipArchive;

use crate::{markup::pictures::prepare, text};

pub const GAME_FILE: &str = "game.md";
const MAX_BYTES: usize = 4 * MAX_IMAGE_BYTES;

#[derive(Default)]
pub struct Bundle {
    /// Markdown, scripts and examples, by their names in lower case.
    texts: BTreeMap<String, String>,
    pub pictures: BTreeMap<String, Image>,
    bytes: usize,
}

fn decoded(name: &str, bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > MAX_GAME_FILE_BYTES {
        return Err(format!("A game’s text can be at most {} MiB.", MAX_GAME_FILE_BYTES / MIB));
    }
    Ok(text::tidy(&text::decode(bytes, None).map_err(|fault| format!("{name} {fault}."))?.text))
}

impl Bundle {
    /// It is slow work if there are pictures.
    pub fn of_bytes(bytes: &[u8]) -> Result<Self, String> {
        let mut bundle = Self::default();
        if !bytes.starts_with(b"PK\x03\x04") {
            bundle.texts.insert(GAME_FILE.to_owned(), decoded("That file", bytes)?);
            return Ok(bundle);
        }
        let broken = |_| "The zip file is damaged or cut short.".to_owned();
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
        for at in 0..zip.len() {
            let entry = zip.by_index(at).map_err(broken)?;
            if let Some(path) = entry.enclosed_name().filter(|_| !entry.is_dir()) {
                bundle.add(&path, || Ok(entry))?;
            }
        }
        Ok(bundle)
    }

    pub fn of_folder(folder: &Path) -> Result<Self, String> {
        let (mut bundle, pictures) = (Self::default(), folder.join("images"));
        for folder in [folder].into_iter().chain(Some(&*pictures).filter(|it| it.is_dir())) {
            let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            for path in
                entries.map_err(|error| error.to_string())?.iter().map(fs::DirEntry::path).filter(|it| it.is_file())
            {
                bundle.add(&path, || fs::File::open(&path))?;
            }
        }
        Ok(bundle)
    }

    pub fn of_shipped(game: &Shipped) -> Self {
        let texts = [(GAME_FILE, game.text), (SOURCE_FILE, game.source), (EXAMPLES_FILE, game.examples)];
        Self { texts: texts.map(|(name, text)| (name.to_owned(), text.to_owned())).into(), ..Self::default() }
    }

    /// A file that is no part of a game is not opened.
    fn add<R: Read>(&mut self, path: &Path, open: impl FnOnce() -> std::io::Result<R>) -> Result<(), String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let key = name.to_lowercase();
        let is_text =
            !key.ends_with(".d.luau") && [".md", ".luau", ".lua", ".txt"].iter().any(|end| key.ends_with(end));
        // macOS adds a hidden twin of each file.
        if name.starts_with('.')
            || key == "thumbs.db"
            || !(is_text || path.parent().is_some_and(|it| it.ends_with("images")))
        {
            return Ok(());
        }
        let mut content = Vec::new();
        let read = open().and_then(|file| file.take((MAX_BYTES - self.bytes) as u64 + 1).read_to_end(&mut content));
        self.bytes += read.map_err(|_| format!("{name} is damaged, or cannot be read."))?;
        if self.bytes > MAX_BYTES {
            return Err(format!("Unzipped, it is larger than {} MiB.", MAX_BYTES / MIB));
        }
        if is_text {
            let twin = self.texts.insert(key, decoded(&name, &content)?);
            return twin.map_or(Ok(()), |_| Err(format!("It holds two files called {name}.")));
        }
        if self.pictures.len() == MAX_PICTURES_IN_A_GAME {
            return Err(format!("A game can have at most {MAX_PICTURES_IN_A_GAME} pictures."));
        }
        let picture = prepare(&content).map_err(|fault| format!("{name}: {fault}"))?;
        self.pictures.insert(name, picture);
        Ok(())
    }

    /// The file of this name, or else the only one that ends in one of these.
    fn one(&self, name: &str, ends: &[&str]) -> Result<Option<&str>, String> {
        let mut alike = self.texts.iter().filter(|(each, _)| ends.iter().any(|end| each.ends_with(end)));
        match (self.texts.get(name), alike.next(), alike.next()) {
            (Some(text), ..) | (_, Some((_, text)), None) => Ok(Some(text)),
            (_, Some((first, _)), Some((second, _))) => {
                Err(format!("It holds {first} and {second}. Call the right one {name}."))
            }
            (None, None, _) => Ok(None),
        }
    }

    pub fn text(&self) -> Result<&str, String> {
        match self.one(GAME_FILE, &[".md"])? {
            Some(text) if text.trim().is_empty() => Err("That file is empty.".to_owned()),
            Some(text) => Ok(text),
            None => Err("It must hold exactly one .md file, which is the game.".to_owned()),
        }
    }

    /// Its source and its examples.
    pub fn script(&self) -> Result<Option<(&str, &str)>, String> {
        let (source, examples) = (self.one(SOURCE_FILE, &[".luau", ".lua"])?, self.texts.get(EXAMPLES_FILE));
        for (start, wanted, is_missing) in
            [("script", SOURCE_FILE, source.is_none()), ("example", EXAMPLES_FILE, examples.is_none())]
        {
            if let Some(stray) =
                self.texts.keys().find(|name| is_missing && name.starts_with(start) && name.ends_with(".txt"))
            {
                return Err(format!("It holds {stray}, which would not be read. Call it {wanted}."));
            }
        }
        if source.is_none() && examples.is_some_and(|text| !text.trim().is_empty()) {
            return Err(format!("It holds {EXAMPLES_FILE}, and no {SOURCE_FILE} for them to test."));
        }
        Ok(source.map(|source| (source, examples.map_or("", String::as_str))))
    }
}
