//! Mines return types from the AsciiDoc tables of the specification.

use crate::c;
use crate::input::{Input, Place};
use std::collections::BTreeMap;

/// A type that a table gives a name. Many such names are not keys, and some types not types.
pub struct Documented {
    pub at: Place,
    pub c_type: String,
}

pub fn mine(pages: &[Input]) -> BTreeMap<String, Vec<Documented>> {
    let mut found: BTreeMap<String, Vec<Documented>> = BTreeMap::new();
    for cells in pages.iter().flat_map(tables) {
        let has_input = cells.iter().take(4).any(|(_, text)| text.trim() == "Input Type");
        let type_cells = cells.iter().skip(if has_input { 2 } else { 1 });
        for ((at, heading), (_, type_cell)) in cells.iter().zip(type_cells) {
            let Some(c_type) = c::type_spelling(&without_markup(type_cell)) else {
                continue;
            };
            for name in names_in(heading) {
                let (at, c_type) = (at.clone(), c_type.clone());
                found.entry(name).or_default().push(Documented { at, c_type });
            }
        }
    }
    found
}

/// The cells of each table, in reading order.
fn tables(page: &Input) -> Vec<Vec<(Place, String)>> {
    const NOT_CONTENT: [&str; 5] = ["//", "include::", "ifdef::", "ifndef::", "endif::"];
    let mut tables = Vec::new();
    let mut open: Option<Vec<(Place, String)>> = None;
    for (line, number) in page.text.lines().zip(1..) {
        if line.starts_with("|===") {
            match open.take() {
                Some(cells) => tables.push(cells),
                None => open = Some(Vec::new()),
            }
        } else if let Some(cells) = &mut open
            && !NOT_CONTENT.iter().any(|start| line.starts_with(start))
        {
            let mut parts = line.split('|');
            if let (Some(more), Some((_, text))) = (parts.next(), cells.last_mut()) {
                text.extend(["\n", more]);
            }
            cells.extend(parts.map(|text| (page.place(number), text.to_owned())));
        }
    }
    tables
}

/// The constants that a cell introduces: at the start of a line or as an anchor, not in passing.
fn names_in(cell: &str) -> Vec<String> {
    let cell = cell.replace("&#8203;", "").replace("{wbro}", "");
    let leading = cell.lines().filter_map(|line| c::words(line).next());
    let starts_with_name = leading.clone().next().is_some_and(|word| word.starts_with("CL_"));
    let anchors = c::words(&cell).filter_map(|word| word.strip_suffix("_anchor"));
    let names = anchors.chain(leading.filter(|_| starts_with_name));
    let names = names.filter(|name| name.starts_with("CL_") && !name.ends_with("_anchor"));
    names.map(str::to_owned).collect()
}

fn without_markup(cell: &str) -> String {
    let text = cell.split("footnote:").next().unwrap_or_default();
    let text = text.replace("_TYPE}", "").replace("&#8203;", "");
    let text = text.replace(['{', '}', '`', '+', '\\'], "");
    // Leading stars make it bold; only trailing ones make it a pointer.
    match text.trim().strip_prefix('*') {
        Some(bold) => bold.replacen('*', "", 1),
        None => text,
    }
}
