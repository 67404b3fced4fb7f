//! An export's bytes as text: unzipped within limits, and in whatever encoding it was saved.

use std::io::{Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use galaxy_model::limits::{MAX_IMPORT_BYTES, MAX_ZIP_RATIO, MIB};
use quick_xml::{Reader, events::Event};
use zip::ZipArchive;

use crate::text::{self, Text};

const DAMAGED_ZIP: &str = "the zip is damaged or cut short; download it again";

pub struct Contents {
    /// Each with its name, if it was in a zip.
    pub documents: Vec<(Option<String>, Text)>,
    pub home: Option<url::Url>,
}

/// `room` is what is left of the limit. A zip's own sizes are not trusted.
fn read_within(source: impl Read, room: &mut usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(*room as u64 + 1).read_to_end(&mut bytes).context("it is damaged or cut short")?;
    *room = room.checked_sub(bytes.len()).with_context(too_large)?;
    Ok(bytes)
}

fn too_large() -> String {
    format!("its text is larger than the limit of {} MiB", MAX_IMPORT_BYTES / MIB)
}

pub fn open(mut source: impl Read + Seek) -> Result<Contents> {
    let mut magic = Vec::new();
    source.by_ref().take(2).read_to_end(&mut magic).context("it cannot be read")?;
    let size = source.seek(std::io::SeekFrom::End(0))?;
    source.rewind()?;
    let mut room = MAX_IMPORT_BYTES;
    let bytes = match magic[..] {
        [] => bail!("it is empty"),
        [b'P', b'K'] => return unzip(source),
        [0x1F, 0x8B] => read_within(flate2::read::MultiGzDecoder::new(source), &mut room)?,
        _ if size > MAX_IMPORT_BYTES as u64 => bail!(too_large()),
        _ => read_within(source, &mut room)?,
    };
    Ok(Contents { documents: vec![(None, decode(&bytes)?)], home: None })
}

fn unzip(source: impl Read + Seek) -> Result<Contents> {
    let mut zip = ZipArchive::new(source).context(DAMAGED_ZIP)?;
    let names = zip
        .file_names()
        .map(|name| Ok(name?.replace('\\', "/")))
        .collect::<Result<Vec<String>>>()
        .context(DAMAGED_ZIP)?;
    let ending = |endings: &[&str]| -> Vec<usize> {
        let is_wanted =
            |name: &str| endings.iter().any(|end| name.to_lowercase().ends_with(end)) && !name.contains("__MACOSX/");
        (0..names.len()).filter(|&at| is_wanted(&names[at])).collect()
    };
    // Takeout has a second feed, of the account's comments on any blog, and themes that are XML too.
    let mut chosen = ending(&["feed.atom"]);
    chosen.retain(|&at| !names[at].split('/').any(|folder| folder == "Comments"));
    if chosen.len() > 1 {
        let feeds: Vec<&str> = chosen.iter().take(10).map(|&at| names[at].as_str()).collect();
        bail!("the zip holds {} blogs; unzip it and import one of these: {}", chosen.len(), feeds.join(", "));
    }
    let settings = chosen
        .first()
        .and_then(|&at| names.iter().position(|name| *name == names[at].replace("feed.atom", "settings.csv")));
    if chosen.is_empty() {
        chosen = ending(&[".xml", ".atom", ".wxr"]);
    }
    ensure!(!chosen.is_empty(), "the zip holds no feed.atom and no XML file");
    let mut room = MAX_IMPORT_BYTES;
    let mut extract = |at: usize| {
        let entry = zip.by_index(at).with_context(|| format!("{} cannot be unzipped", names[at]))?;
        let is_bomb = entry.size() > MIB as u64 && entry.size() / MAX_ZIP_RATIO > entry.compressed_size();
        ensure!(
            !is_bomb,
            "{} would unzip to more than {MAX_ZIP_RATIO} times its size, as only a zip bomb does",
            names[at]
        );
        ensure!(entry.size() <= room as u64, too_large());
        read_within(entry, &mut room)
    };
    let documents =
        chosen.iter().map(|&at| Ok((Some(names[at].clone()), decode(&extract(at)?)?))).collect::<Result<_>>()?;
    Ok(Contents { documents, home: settings.and_then(|at| blogspot_home(&extract(at).ok()?)) })
}

/// The one setting that is read: the feed itself does not say where the blog was.
fn blogspot_home(settings: &[u8]) -> Option<url::Url> {
    let mut table = csv::Reader::from_reader(settings);
    let column = table.headers().ok()?.iter().position(|heading| heading == "blog_subdomain")?;
    let row = table.records().next()?.ok()?;
    format!("https://{}.blogspot.com", row.get(column).filter(|name| !name.is_empty())?).parse().ok()
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let Event::Decl(declaration) = Reader::from_reader(bytes.trim_ascii_start()).read_event().ok()? else {
        return None;
    };
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(&declaration.encoding()?.ok()?).map(Encoding::output_encoding)
}

fn decode(bytes: &[u8]) -> Result<Text> {
    // An editor that saves in another encoding leaves the declaration as it was.
    let (sound, stray) = bytes.utf8_chunks().fold((0, 0), |(sound, stray), chunk| {
        (sound + chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count() / 2, stray + chunk.invalid().len())
    });
    let encoding = if sound > 4 * stray { Some(UTF_8) } else { declared(bytes).filter(|declared| *declared != UTF_8) };
    let Text { text, legacy } = text::decode(bytes, encoding).map_err(|fault| anyhow::anyhow!("it {fault}"))?;
    Ok(Text { text: crate::text::tidy(&text), legacy })
}
