//! A group's own game as one file: an edition's file with its design, zipped with its pictures if it has any.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read, Write},
};

use anyhow::Result;
use galaxy_engine::catalog::Catalog;
use galaxy_homebrew::{desk::Access, file::GameFile, referee::Act};
use galaxy_model::{
    ids::UserId,
    limits::{MAX_GAME_FILE_BYTES, MAX_IMAGE_BYTES, MAX_IMAGE_BYTES_PER_CAMPAIGN, MAX_PICTURES_IN_A_GAME, MIB},
    routes::to,
};
use galaxy_store::{Db, campaigns::Campaign, images::Image};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{file, own};
use crate::{
    error::refused,
    markup::pictures::prepare,
    play::{CampaignTx, refereeing::instruct},
    text,
};

const FOLDER: &str = "images/";

#[derive(Default)]
pub struct WholeGame {
    pub game: GameFile,
    /// It refers to a picture as `images/` and its name.
    pub rulebook: String,
    /// By that name.
    pub pictures: BTreeMap<String, Image>,
}

fn unzip(bytes: &[u8]) -> Result<(Vec<u8>, BTreeMap<String, Image>), String> {
    let broken = |_| "The zip file is damaged or cut short.".to_owned();
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let (mut texts, mut pictures, mut room) = (Vec::new(), BTreeMap::new(), 4 * MAX_IMAGE_BYTES);
    for at in 0..zip.len() {
        let entry = zip.by_index(at).map_err(broken)?;
        let path = entry.enclosed_name().unwrap_or_default();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_text = name.to_lowercase().ends_with(".md");
        // macOS adds a hidden twin of each file.
        if entry.is_dir()
            || name.starts_with('.')
            || !(is_text || path.parent().is_some_and(|it| it.ends_with("images")))
        {
            continue;
        }
        let mut content = Vec::new();
        entry
            .take(room as u64 + 1)
            .read_to_end(&mut content)
            .map_err(|_| format!("{name} in the zip file is damaged."))?;
        room = room
            .checked_sub(content.len())
            .ok_or(format!("Unzipped, it is larger than {} MiB.", 4 * MAX_IMAGE_BYTES / MIB))?;
        if is_text {
            texts.push(content);
        } else if pictures.len() == MAX_PICTURES_IN_A_GAME {
            return Err(format!("A game can have at most {MAX_PICTURES_IN_A_GAME} pictures."));
        } else if !name.eq_ignore_ascii_case("thumbs.db") {
            pictures.insert(name.clone(), prepare(&content).map_err(|fault| format!("{name}: {fault}"))?);
        }
    }
    let [text] = texts.try_into().map_err(|_| "The zip file must hold exactly one .md file, which is the game.")?;
    Ok((text, pictures))
}

impl WholeGame {
    /// A rulebook with no game gives an empty one. It is slow work if there are pictures.
    pub fn read(bytes: &[u8], catalog: &Catalog) -> Result<Self> {
        let (bytes, pictures) = if bytes.starts_with(b"PK\x03\x04") {
            unzip(bytes).map_err(refused)?
        } else {
            (bytes.to_vec(), BTreeMap::new())
        };
        if bytes.len() > MAX_GAME_FILE_BYTES {
            return Err(refused(format!("A game’s text can be at most {} MiB.", MAX_GAME_FILE_BYTES / MIB)));
        }
        let text = text::decode(&bytes, None).map_err(|fault| refused(format!("That file {fault}.")))?.text;
        if text.trim().is_empty() {
            return Err(refused("That file is empty."));
        }
        let read = file::read(&text::tidy(&text), catalog).map_err(|faults| refused(faults.join(" ")))?;
        if !read.game.has_own_rules() {
            return Err(refused(format!("That is an edition of {}. Import it among the rulebooks.", read.game.title)));
        }
        let game = read.own_game.unwrap_or_default();
        let map = game.design.map.as_ref().and_then(|map| map.picture.as_ref());
        if let Some(missing) = map.filter(|picture| !pictures.contains_key(&picture.key)) {
            return Err(refused(format!(
                "The map’s picture, {FOLDER}{}, is missing. Send the whole zip file.",
                missing.key
            )));
        }
        Ok(Self { game, rulebook: read.text, pictures })
    }

    /// The file's extension, and its bytes.
    pub async fn write(db: &mut Db, campaign: &Campaign, game: GameFile) -> Result<(&'static str, Vec<u8>)> {
        let mut edition = own::current(db, campaign).await?;
        let mut keys = own::pictures_in(&edition.text);
        keys.extend(game.design.map.iter().flat_map(|map| &map.picture).map(|picture| picture.key.clone()));
        let mut pictures = BTreeMap::new();
        for key in keys {
            edition.text = edition.text.replace(&*to::IMAGE.with(&key).of(&campaign.slug), &format!("{FOLDER}{key}"));
            pictures.extend(
                db.image_for(campaign.id, &key, false, None, false).await?.map(|it| (format!("{FOLDER}{key}"), it)),
            );
        }
        let text = file::write(&edition, Some(game))?.into_bytes();
        if pictures.is_empty() {
            return Ok(("md", text));
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [("game.md".to_owned(), text)].into_iter().chain(pictures) {
            zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))?;
            zip.write_all(&bytes)?;
        }
        Ok(("zip", zip.finish()?.into_inner()))
    }

    /// In place of the campaign's game, and of its rulebook unless this has none.
    pub async fn install(mut self, tx: &mut CampaignTx, by: UserId) -> Result<()> {
        let id = tx.campaign.id;
        for (name, image) in self.pictures {
            if tx.db.bytes_of_images(id).await? >= MAX_IMAGE_BYTES_PER_CAMPAIGN {
                return Err(refused("This campaign has no room for the game’s pictures."));
            }
            let (key, map) = (image.key.clone(), self.game.design.map.as_mut().and_then(|map| map.picture.as_mut()));
            map.into_iter().filter(|picture| picture.key == name).for_each(|picture| picture.key.clone_from(&key));
            self.rulebook = self
                .rulebook
                .replace(&format!("({FOLDER}{name}"), &format!("({}", to::IMAGE.with(&key).of(&tx.campaign.slug)));
            tx.db.add_image(id, by, tx.now, image).await?;
            tx.db.put_image_in_game(id, &key).await?;
        }
        instruct(tx, Access::Full, Act::Load(Box::new(self.game))).await?;
        if self.rulebook.is_empty() {
            Ok(())
        } else {
            own::amend(tx, self.rulebook, "The game was loaded".to_owned()).await
        }
    }
}
