//! CSV that a spreadsheet opens as text and numbers, never as formulas.

use anyhow::Result;

pub const CSV: &str = "text/csv; charset=utf-8";

/// A spreadsheet would run a cell that starts like a formula.
fn inert(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠']);
    let is_number = cell.parse::<i32>().is_ok_and(|number| number.to_string() == cell);
    // Where the list separator is a semicolon, each item of a list becomes a cell.
    let listed = ["=", "+", "-", "@"].iter().fold(cell.to_owned(), |cell, sign| {
        cell.replace(&format!("; {sign}"), &format!("; '{sign}")).replace(&format!(";{sign}"), &format!(";'{sign}"))
    });
    if is_formula && !is_number { format!("'{listed}") } else { listed }
}

pub fn write(headings: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    // Excel needs the mark to read UTF-8.
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{FEFF}".as_bytes().to_vec());
    writer.write_record(headings.iter().map(|heading| inert(heading.as_ref())))?;
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell)))?;
    }
    Ok(writer.into_inner()?)
}
