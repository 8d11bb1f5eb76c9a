//! A table in a terminal. Columns that do not fit go on below, in another panel.

use super::screen::{BOLD, PLAIN, Screen, Style, style_of, widest_word, width_of, wrap};
use crate::text::{Shape, Text, Tone};
use crate::tree::{RowKind, Table, TableRow};
use cl_info::printable;
use std::borrow::Cow;

const GAP: usize = 2;
/// One long cell must not widen every row.
const MAX_WIDTH: usize = 100;
/// In a comparison, labels and values wrap down to these widths before a column goes on below.
const NARROWEST_LABEL: usize = 28;
const NARROWEST_VALUE: usize = 14;
/// A comparison's cell that would fill more lines than this takes the whole width instead.
const MAX_LINES: usize = 5;

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    start: usize,
    width: usize,
    /// The width at which none of its cells wraps.
    wanted: usize,
}

/// A cell as it is printed.
struct Cell<'a> {
    text: Cow<'a, str>,
    indent: usize,
    shape: Shape,
    style: Style,
}

impl<'a> Cell<'a> {
    fn new(text: Option<&'a Text>) -> Self {
        match text {
            Some(Text { string, shape, tone, .. }) => {
                Self { text: printable(string), indent: 0, shape: *shape, style: style_of(*tone) }
            }
            None => Self { text: "".into(), indent: 0, shape: Shape::Prose, style: PLAIN },
        }
    }

    fn from_row(row: &'a TableRow, column: usize) -> Self {
        let is_indented = column == 0 && row.kind == RowKind::Part;
        Self { indent: if is_indented { GAP } else { 0 }, ..Self::new(row.cells.get(column)) }
    }

    /// The least width that it can be wrapped to.
    fn least_width(&self) -> usize {
        self.indent + widest_word(&self.text)
    }
}

pub fn table(screen: &mut Screen, table: &Table, margin: usize) {
    let room = screen.width.saturating_sub(margin);
    let panels = panels(table, room);
    let has_several = panels.len() > 1;
    for (position, mut panel) in panels.into_iter().enumerate() {
        if position > 0 {
            screen.end_line();
        }
        widen(&mut panel, room);
        let mut start = margin;
        for column in &mut panel {
            column.start = start;
            start += column.width + GAP;
        }
        if !table.wraps_cells || !table.compared.is_empty() {
            heads(screen, table, &panel);
        }
        let mut shown = Vec::from_iter(&table.rows);
        if has_several {
            shown.retain(|row| !is_all_unknown(row, &panel));
        }
        rows(screen, table, &shown, &panel);
    }
}

fn is_all_unknown(row: &TableRow, panel: &[Column]) -> bool {
    let is_unknown = |column: &Column| {
        row.cells.get(column.index).is_some_and(|cell| cell.tone == Tone::Unknown)
    };
    panel[1..].iter().all(is_unknown)
}

fn rows(screen: &mut Screen, table: &Table, rows: &[&TableRow], panel: &[Column]) {
    let groups = rows.chunk_by(|_, next| next.kind != RowKind::Group);
    let is_only_a_title = |rows: &&[&TableRow]| matches!(rows, [row] if row.kind == RowKind::Group);
    for (position, rows) in groups.filter(|rows| !is_only_a_title(rows)).enumerate() {
        if position > 0 {
            screen.end_line();
        }
        for each in rows {
            match each.kind {
                RowKind::Group => group(screen, table, each, panel),
                RowKind::Plain | RowKind::Part => row(screen, table, each, panel),
            }
        }
    }
}

/// A column at its least width.
fn measure(table: &Table, index: usize, room: usize) -> Column {
    let letter = if table.wraps_cells { width_of(&group_head(table, index)) } else { 0 };
    let head = width_of(&Cell::new(table.heads.get(index)).text);
    let (mut widest, mut least) = (letter, letter);
    for row in &table.rows {
        let cell = Cell::from_row(row, index);
        widest = widest.max(cell.indent + width_of(&cell.text));
        least = least.max(cell.least_width());
    }
    let wanted = widest.max(head).min(MAX_WIDTH);
    let width = if !table.wraps_cells {
        wanted.min(least.max(room / 3 * 2))
    } else if index < table.label_columns {
        widest.min(NARROWEST_LABEL).max(least).min(room / 4 * 3).min(wanted)
    } else {
        widest.min(NARROWEST_VALUE)
    };
    Column { index, start: 0, width, wanted }
}

/// Deals the columns into panels that fit `room`. Each starts with the label columns.
fn panels(table: &Table, room: usize) -> Vec<Vec<Column>> {
    let mut labels = Vec::from_iter((0..table.heads.len()).map(|i| measure(table, i, room)));
    let mut others = labels.split_off(table.label_columns.min(labels.len()));
    others.retain(|column| column.wanted > 0);
    let labels_width = total_width(&labels);

    let mut panels = Vec::new();
    let (mut panel, mut filled) = (labels.clone(), labels_width);
    for mut column in others {
        column.width = column.width.min(room.saturating_sub(labels_width + GAP)).max(1);
        if panel.len() > labels.len() && filled + GAP + column.width > room {
            panels.push(std::mem::replace(&mut panel, labels.clone()));
            filled = labels_width;
        }
        filled += GAP + column.width;
        panel.push(column);
    }
    panels.push(panel);
    panels
}

fn total_width(columns: &[Column]) -> usize {
    let with_gaps: usize = columns.iter().map(|column| column.width + GAP).sum();
    with_gaps.saturating_sub(GAP)
}

/// Shares the spare room evenly among the columns that want more.
fn widen(panel: &mut [Column], room: usize) {
    let mut spare = room.saturating_sub(total_width(panel));
    for _ in 0..MAX_WIDTH {
        for column in panel.iter_mut() {
            if spare > 0 && column.width < column.wanted {
                column.width += 1;
                spare -= 1;
            }
        }
    }
}

fn heads(screen: &mut Screen, table: &Table, panel: &[Column]) {
    let mut cells = Vec::new();
    for column in panel {
        let cell = Cell { style: BOLD, ..Cell::new(table.heads.get(column.index)) };
        // The letters on each group's line are enough to tell the columns apart.
        if table.wraps_cells && cell.least_width() > column.width {
            return;
        }
        cells.push(cell);
    }
    side_by_side(screen, &cells, panel);
}

/// What stands above a column on each group's line: its letter, or else its own head.
fn group_head(table: &Table, column: usize) -> Cow<'_, str> {
    table.letter(column).map_or_else(|| Cell::new(table.heads.get(column)).text, Cow::from)
}

fn group(screen: &mut Screen, table: &Table, row: &TableRow, panel: &[Column]) {
    let mut cells = vec![Cell { style: BOLD, ..Cell::from_row(row, 0) }];
    for column in &panel[1..] {
        let text = group_head(table, column.index);
        cells.push(Cell { text, style: style_of(Tone::Faint), ..Cell::new(None) });
    }
    side_by_side(screen, &cells, panel);
}

fn row(screen: &mut Screen, table: &Table, row: &TableRow, panel: &[Column]) {
    let mut cells = Vec::from_iter(panel.iter().map(|column| Cell::from_row(row, column.index)));
    let overflows = |(cell, column): (&Cell, &Column)| {
        let is_tall = table.wraps_cells && width_of(&cell.text) > MAX_LINES * column.width;
        is_tall || cell.least_width() > column.width
    };
    if screen.width == usize::MAX || !cells.iter().zip(panel).any(overflows) {
        return side_by_side(screen, &cells, panel);
    }
    // A cell does not fit its column, so the label takes a line of its own.
    let (margin, label) = (panel[0].start, std::mem::replace(&mut cells[0], Cell::new(None)));
    screen.put_wrapped(margin + label.indent, &label.text, label.shape, label.style);
    if !cells.iter().zip(panel).any(overflows) {
        return side_by_side(screen, &cells, panel);
    }
    // And if that is not enough, so does each value.
    for (cell, column) in cells.iter().zip(panel).skip(1) {
        if cell.text.is_empty() {
            continue;
        }
        let letter = if table.wraps_cells { group_head(table, column.index) } else { "".into() };
        screen.put(margin + GAP, &letter, style_of(Tone::Faint));
        screen.put_wrapped(margin + GAP + letter.len() + GAP, &cell.text, cell.shape, cell.style);
    }
}

/// Prints each cell in its column, wrapped unless the text goes to a pipe.
fn side_by_side(screen: &mut Screen, cells: &[Cell], panel: &[Column]) {
    let mut wrapped = Vec::new();
    for (cell, column) in cells.iter().zip(panel) {
        let room = if screen.width == usize::MAX { usize::MAX } else { column.width };
        wrapped.push(wrap(&cell.text, cell.shape, room.saturating_sub(cell.indent)));
    }
    for line in 0..wrapped.iter().map(Vec::len).max().unwrap_or_default() {
        for ((lines, cell), column) in wrapped.iter().zip(cells).zip(panel) {
            let text = lines.get(line).copied().unwrap_or_default();
            screen.put(column.start + cell.indent, text, cell.style);
        }
        screen.end_line();
    }
}
