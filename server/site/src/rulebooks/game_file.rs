//! A group's own game as one file: an edition's file with its design, zipped with its pictures and its script.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use anyhow::Result;
use galaxy_engine::catalog::Catalog;
use galaxy_homebrew::{
    desk::Access,
    file::GameFile,
    referee::Act,
    script::{EXAMPLES_FILE, SOURCE_FILE, Script, TYPES, TYPES_FILE},
    shipped::Shipped,
};
use galaxy_model::{ids::UserId, limits::MAX_IMAGE_BYTES_PER_CAMPAIGN, routes::to};
use galaxy_store::{
    Db,
    campaigns::Campaign,
    editions::Edition,
    images::{Image, Viewer},
};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{
    bundle::{Bundle, GAME_FILE},
    file, own,
};
use crate::{
    error::refused,
    play::{CampaignTx, refereeing::instruct},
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

impl WholeGame {
    /// A rulebook with no game gives an empty one. It is slow work if there are pictures.
    pub fn read(bytes: &[u8], catalog: &Catalog) -> Result<Self> {
        let whole = Self::of(Bundle::of_bytes(bytes).map_err(refused)?, catalog)?;
        match whole.game.design.script.iter().flat_map(|script| script.faults()).next() {
            Some(fault) => Err(refused(format!("{SOURCE_FILE}:{}: {}", fault.line, fault.detail))),
            None => Ok(whole),
        }
    }

    pub fn shipped(game: &Shipped, catalog: &Catalog) -> Result<Self> {
        Self::of(Bundle::of_shipped(game), catalog)
    }

    pub fn of(bundle: Bundle, catalog: &Catalog) -> Result<Self> {
        let read = file::read(bundle.text().map_err(refused)?, catalog).map_err(|faults| refused(faults.join(" ")))?;
        if !read.game.has_own_rules() {
            return Err(refused(format!("That is an edition of {}. Import it among the rulebooks.", read.game.title)));
        }
        let mut game = read.own_game.unwrap_or_default();
        if let Some((source, examples)) = bundle.script().map_err(refused)? {
            game.design.script = Some(Script::new(source, examples).into());
        }
        let pictures = bundle.pictures;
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
                db.image_for(campaign.id, &key, false, Viewer::default())
                    .await?
                    .map(|it| (format!("{FOLDER}{key}"), it)),
            );
        }
        Self::pack(&edition, game, pictures)
    }

    /// Likewise. `pictures` are by their paths.
    pub fn pack(
        edition: &Edition,
        mut game: GameFile,
        pictures: BTreeMap<String, Vec<u8>>,
    ) -> Result<(&'static str, Vec<u8>)> {
        let script = game.design.script.take();
        let text = file::write(edition, Some(game))?.into_bytes();
        if pictures.is_empty() && script.is_none() {
            return Ok(("md", text));
        }
        let script = script
            .iter()
            .flat_map(|it| [(SOURCE_FILE, it.source()), (EXAMPLES_FILE, it.examples()), (TYPES_FILE, TYPES)]);
        let script = script.map(|(name, text)| (name.to_owned(), text.as_bytes().to_vec()));
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [(GAME_FILE.to_owned(), text)].into_iter().chain(script).chain(pictures) {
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
        tx.db.delete_script_draft(id).await?;
        if self.rulebook.is_empty() {
            Ok(())
        } else {
            own::amend(tx, self.rulebook, "The game was loaded".to_owned()).await
        }
    }
}
