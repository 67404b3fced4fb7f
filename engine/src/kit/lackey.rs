//! A deck as LackeyCCG saves it: on each line a count, a tab and a name, under headings that end with a colon.

use std::collections::HashSet;

use super::lookup::stem;

/// The deck as rows under their headings, line for line; and its parts that have no place here. None if it is no deck,
/// and a line's number if that line spoils it.
pub(super) fn as_rows(text: &str) -> Option<Result<(String, Vec<String>), usize>> {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let card = |line: &str| {
        let (count, name) = line.split_once('\t').filter(|(_, name)| !name.contains('\t'))?;
        count.parse::<u32>().ok().map(|count| (count, name.trim().to_owned()))
    };
    let lines = || text.lines().map(str::trim);
    let is_sound = |line: &str| line.is_empty() || line.ends_with(':') || card(line).is_some();
    let is_table = lines().any(|line| !is_sound(line) && line.contains('\t'));
    if is_table || lines().all(|line| card(line).is_none()) {
        return None;
    }
    if let Some(at) = lines().position(|line| !is_sound(line)) {
        return Some(Err(at + 1));
    }
    let (mut rows, mut unused, mut names) = (String::from("id,name,count,deck\n"), Vec::new(), HashSet::new());
    let mut part = Ok("draw");
    for line in lines() {
        match (card(line), part) {
            (Some((count, name)), Ok(deck)) => {
                let name = name.replace('"', "\"\"");
                let id = if names.insert(name.to_lowercase()) { name.clone() } else { format!("{name} {deck}") };
                rows += &format!("\"{id}\",\"{name}\",{count},{deck}");
            }
            (Some(_), Err(heading)) if !unused.contains(&heading) => unused.push(heading),
            (None, _) if !line.is_empty() => {
                part = match stem(line) {
                    heading if heading.starts_with("seed") => Ok("seed"),
                    heading if heading.ends_with("tent") => Ok("tent"),
                    heading if ["deck", "drawdeck"].contains(&&*heading) => Ok("draw"),
                    _ => Err(line.trim_end_matches(':')),
                }
            }
            _ => {}
        }
        rows.push('\n');
    }
    Some(Ok((rows, unused.into_iter().map(str::to_owned).collect())))
}
