//! An HTML table as a Markdown one, with every figure under its own heading.

use htmd::{
    element_handler::{Context, Handlers},
    node::Node,
};

/// A table with more places than this is written out row by row.
const MOST_PLACES: usize = 20_000;
const WIDEST: usize = 100;

struct Cell {
    text: String,
    is_heading: bool,
    columns: usize,
    rows: usize,
    rule: &'static str,
}

fn inline(handlers: &dyn Handlers, node: &Node<'_>) -> String {
    let text = handlers.walk_children_content(node, Context::INLINE);
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("\\|", "|").replace('|', "&#124;")
}

fn cell(handlers: &dyn Handlers, node: &Node<'_>) -> Cell {
    let span = |name| node.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1_usize);
    let looks = ["align", "style", "class", "data-align"]
        .map(|name| node.attr(name).map(|value| value.to_lowercase().replace(' ', "")));
    let is_aligned = |side: &str| {
        looks.iter().flatten().any(|look| {
            look == side || look.contains(&format!("text-align:{side}")) || look.contains(&format!("text-align-{side}"))
        })
    };
    Cell {
        text: inline(handlers, node),
        is_heading: node.tag_name() == Some("th"),
        columns: span("colspan").clamp(1, WIDEST),
        // Zero reaches to the end.
        rows: Some(span("rowspan")).filter(|rows| *rows > 0).unwrap_or(usize::MAX),
        rule: if is_aligned("right") {
            "--:"
        } else if is_aligned("center") {
            ":-:"
        } else {
            "---"
        },
    }
}

fn bold(text: &str) -> String {
    if text.is_empty() || text.contains("**") { text.to_owned() } else { format!("**{text}**") }
}

/// Each place's cell. One that spans rows stands in each of them, and one that spans columns in the first.
fn grid(rows: &[Vec<Cell>]) -> Option<Vec<Vec<Option<&Cell>>>> {
    let mut places: Vec<Vec<Option<Option<&Cell>>>> = vec![Vec::new(); rows.len()];
    for (top, row) in rows.iter().enumerate() {
        let mut left = 0;
        for cell in row {
            left += places[top].iter().skip(left).take_while(|place| place.is_some()).count();
            let right = left + cell.columns;
            if right > WIDEST || right * rows.len() > MOST_PLACES {
                return None;
            }
            for line in places.iter_mut().skip(top).take(cell.rows) {
                line.resize(line.len().max(right), None);
                line[left..right].fill(Some(None));
                line[left] = Some(Some(cell));
            }
            left = right;
        }
    }
    Some(places.into_iter().map(|line| line.into_iter().map(Option::flatten).collect()).collect())
}

fn as_table(rows: &[Vec<Cell>]) -> Option<String> {
    let grid = grid(rows)?;
    let width = grid.iter().map(Vec::len).max().filter(|width| *width > 1)?;
    let has_headings = rows.iter().flatten().any(|cell| cell.is_heading);
    // Markdown's tables need a heading row. With headings only down the side, it is left empty.
    let is_headed = rows[0].iter().skip(1).all(|cell| cell.is_heading)
        && rows[0].iter().any(|cell| cell.is_heading)
        && (rows[0].len() > 1 || rows[0][0].columns == 1);
    let takes_first = is_headed || !has_headings && rows[0].iter().all(|cell| cell.rows == 1);
    if rows.len() == 1 && !has_headings {
        return None;
    }
    let line = |cells: &[Option<&Cell>], is_heading: bool| {
        let text = |at: usize| match cells.get(at).copied().flatten() {
            Some(cell) if cell.is_heading && !is_heading => bold(&cell.text),
            Some(cell) => cell.text.clone(),
            None => String::new(),
        };
        format!("| {} |\n", (0..width).map(text).collect::<Vec<_>>().join(" | "))
    };
    let rule = |at: usize| grid.last().and_then(|last| last.get(at).copied().flatten()).map_or("---", |cell| cell.rule);
    let rules = (0..width).map(rule).collect::<Vec<_>>().join(" | ");
    let body: String = grid.iter().skip(usize::from(takes_first)).map(|cells| line(cells, false)).collect();
    Some(format!("{}| {rules} |\n{body}", line(if takes_first { &grid[0] } else { &[] }, true)))
}

/// None for a table of one row or column, which is only a layout.
pub(super) fn as_markdown(handlers: &dyn Handlers, table: &Node<'_>) -> Option<String> {
    let (mut titles, mut rows, mut feet) = (Vec::new(), Vec::new(), Vec::new());
    let is_cell = |node: &Node<'_>| matches!(node.tag_name(), Some("td" | "th"));
    for section in &table.children() {
        if section.tag_name() == Some("caption") {
            titles.push(inline(handlers, &section));
        }
        for row in section.children().iter().filter(|row| row.tag_name() == Some("tr")) {
            let cells: Vec<Cell> = row.children().iter().filter(is_cell).map(|node| cell(handlers, &node)).collect();
            if section.tag_name() == Some("tfoot") { &mut feet } else { &mut rows }.push(cells);
        }
    }
    rows.append(&mut feet);
    if rows.iter().all(|row| row.len() < 2) || rows.len() == 1 && rows[0].iter().all(|cell| !cell.is_heading) {
        return None;
    }
    // A first row that is one wide cell is a title, and names no column.
    let title_rows =
        rows.iter().take_while(|row| matches!(&row[..], [] | [Cell { columns: 2.., rows: 1, .. }])).count();
    titles.extend(rows.drain(..title_rows).flatten().map(|cell| cell.text));
    let has_headings = rows.iter().flatten().any(|cell| cell.is_heading);
    if title_rows > 0 && !has_headings {
        let blank = || Cell { text: String::new(), is_heading: true, columns: 1, rows: 1, rule: "---" };
        rows.insert(0, vec![blank(), blank()]);
    }
    let in_lines = || {
        rows.iter()
            .map(|row| row.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" · ") + "\n\n")
            .collect()
    };
    let titles: String = titles.iter().map(|title| format!("{}\n\n", bold(title))).collect();
    Some(format!("\n\n{titles}{}\n", as_table(&rows).unwrap_or_else(in_lines)))
}
