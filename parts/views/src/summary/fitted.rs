//! The summary on a terminal, where each kind of device has one line however narrow that is.

use super::{HEADS, Row};
use cl_document::{Section, Text, Tone, width_of};
use cl_info::printable;

const GAP: usize = 2;
/// The devices of a file stand this far in from its heading.
const INDENT: usize = 2;

/// The columns in which equal cards differ. The one with no head has the notes.
const INDIVIDUAL: [&str; 3] = ["Filter", "PCI", ""];

/// The steps that make the table narrower, in order: a column, and the width that it is cut to.
const SAVINGS: [(&str, usize); 17] = [
    ("Name", 48),
    ("Driver", 24),
    ("Platform", 28),
    ("PCI", 0),
    ("Multiple", 0),
    ("Type", 0),
    ("Vendor", 0),
    ("Driver", 12),
    ("Platform", 14),
    ("Name", 36),
    ("Units", 0),
    ("", 0),
    ("OpenCL", 0),
    ("Name", 24),
    ("Driver", 0),
    ("Platform", 0),
    ("Memory", 0),
];

type Line = [String; HEADS.len()];

/// `machines` has each one's rows, under the name of its file if it has one.
pub fn write(page: &mut Section, machines: &[(Option<String>, Vec<Row>)], width: usize) {
    let heads = HEADS.map(str::to_owned);
    let folded = Vec::from_iter(machines.iter().map(|(file, rows)| (file, fold(rows))));
    let indent = if folded.iter().any(|(file, _)| file.is_some()) { INDENT } else { 0 };
    let lines = folded.iter().flat_map(|(_, lines)| lines).chain([&heads]);
    let widths = column_widths(lines, width.saturating_sub(indent));

    page.line(Text::from(lay_out(&heads, &widths, indent)).tone(Tone::Faint));
    for (file, lines) in &folded {
        if let Some(file) = file {
            page.line(if lines.is_empty() { format!("{file} (no device)") } else { file.clone() });
        }
        for line in lines {
            page.line(lay_out(line, &widths, indent));
        }
    }
}

fn column(head: &str) -> usize {
    HEADS.iter().position(|each| *each == head).expect("it is one of the heads")
}

/// Equal cards become one line, which has the first one's filter and address.
fn fold(rows: &[Row]) -> Vec<Line> {
    let mut kinds: Vec<(Line, usize)> = Vec::new();
    let mut positions = std::collections::HashMap::new();
    for row in rows {
        let line: Line = row.each_ref().map(|cell| printable(&cell.string).into_owned());
        let mut kind = line.clone();
        for head in INDIVIDUAL {
            kind[column(head)].clear();
        }
        let position = *positions.entry(kind).or_insert(kinds.len());
        if position == kinds.len() {
            kinds.push((line, 0));
        }
        kinds[position].1 += 1;
    }
    for (line, count) in kinds.iter_mut().filter(|(_, count)| *count > 1) {
        line[column("Name")].insert_str(0, &format!("{count} × "));
        for head in INDIVIDUAL {
            if !matches!(line[column(head)].as_str(), "" | "-") {
                line[column(head)].push('…');
            }
        }
    }
    kinds.into_iter().map(|(line, _)| line).collect()
}

/// A column of width 0 is left out.
fn column_widths<'a>(lines: impl Iterator<Item = &'a Line>, room: usize) -> Vec<usize> {
    let mut wanted = vec![0; HEADS.len()];
    for line in lines {
        for (width, cell) in wanted.iter_mut().zip(line) {
            *width = width_of(cell).max(*width);
        }
    }
    let total = |widths: &[usize]| -> usize {
        widths.iter().filter(|&&width| width > 0).map(|width| width + GAP).sum::<usize>() - GAP
    };
    let mut widths = wanted.clone();
    for (head, most) in SAVINGS {
        if total(&widths) > room {
            widths[column(head)] = most.min(widths[column(head)]);
        }
    }
    // The name takes the room that is left over, or gives up what is still lacking.
    let name = column("Name");
    widths[name] = (widths[name] + room).saturating_sub(total(&widths)).clamp(1, wanted[name]);
    widths
}

fn lay_out(line: &Line, widths: &[usize], indent: usize) -> String {
    let mut text = " ".repeat(indent);
    for (cell, &width) in line.iter().zip(widths).filter(|(_, width)| **width > 0) {
        let cell = cut(cell, width);
        text += &cell;
        text += &" ".repeat(width.saturating_sub(width_of(&cell)) + GAP);
    }
    text.trim_end().into()
}

fn cut(text: &str, width: usize) -> String {
    if width_of(text) <= width {
        return text.into();
    }
    let mut start = String::from_iter(text.chars().take(width));
    while width_of(&start) >= width {
        start.pop();
    }
    start + "…"
}
