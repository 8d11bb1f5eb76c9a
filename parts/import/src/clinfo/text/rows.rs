//! Finding a report's rows in a text, and reading the keys that each row gives.

use super::labels::{Field, Label, Tool, number_of_constant};
use super::layout::{Layout, Row, SURE};
use super::values;
use crate::clinfo::spelling::{self, abi};
use crate::pasted::lines::{End, Line, is_of_sane_length};
use cl_dump::Answer;
use cl_info::ValueKind;
use serde_json::Value as Json;

/// A line, and the row that it is, if it is one.
pub struct Entry<'a> {
    pub line: &'a Line<'a>,
    pub row: Option<Row<'a>>,
}

pub fn entries<'a>(layout: Layout, lines: &'a [Line<'a>]) -> Vec<Entry<'a>> {
    lines.iter().map(|line| Entry { line, row: layout.row(&line.text) }).collect()
}

/// Each report in a text, without the prose and the other programs' output around it.
pub fn reports<'e, 'a>(entries: &'e [Entry<'a>]) -> impl Iterator<Item = &'e [Entry<'a>]> {
    let opens_report =
        |entry: &Entry| entry.row.is_some_and(|row| matches!(row.label, Label::PlatformCount));
    entries.chunk_by(move |_, next| !opens_report(next)).filter_map(trimmed)
}

/// From the first to the last run of rows that is surely clinfo's.
fn trimmed<'e, 'a>(entries: &'e [Entry<'a>]) -> Option<&'e [Entry<'a>]> {
    let (mut start, mut end, mut at) = (None, 0, 0);
    for run in entries.chunk_by(|a, b| a.row.is_some() && b.row.is_some()) {
        let rows = run.iter().filter_map(|entry| entry.row);
        if rows.map(|row| usize::from(row.certainty)).sum::<usize>() >= SURE.into() {
            start.get_or_insert(at);
            end = at + run.len();
        }
        at += run.len();
    }
    Some(&entries[start?..end])
}

/// What a row gives, with the lines below it that belong to it.
pub struct Reading {
    /// `None` if it was not understood.
    pub answers: Option<Vec<(Field, Answer)>>,
    pub lines: usize,
}

/// Reads the row that is the first of `entries`. `length` is how many items an `Items` row needs.
pub fn read(tool: &Tool, row: Row, entries: &[Entry], length: Option<usize>) -> Reading {
    let value = row.value.trim_end();
    let one_line = |answers| Reading { answers, lines: 1 };
    let only = |field: Field, answer: Option<Answer>| Some(vec![(field, answer?)]);
    if !is_of_sane_length(value) {
        return one_line(None);
    }
    if let Some(field) = row.label.field()
        && let Some(failure) = spelling::failure(value)
    {
        // In a row of several keys, the error does not tell which one failed.
        let is_single = !matches!(row.label, Label::Keys(fields) if fields.len() > 1);
        return one_line(only(field, is_single.then(|| failure.into())));
    }
    match *row.label {
        Label::Keys(fields) => match fields[..] {
            // The value may be on the next line, with too little to show that it was wrapped.
            [Some(_)] if value.is_empty() && is_followed_by_stray_text(entries) => one_line(None),
            [Some(field)] if field.key.value_kind() == ValueKind::NameVersion => {
                let (text, lines) = with_items_below(row, entries);
                let answer = text.and_then(|text| values::answer(tool, field.key, &text));
                Reading { answers: only(field, answer), lines }
            }
            [Some(field)] => one_line(only(field, values::answer(tool, field.key, value))),
            _ => one_line(compound(tool, fields, value)),
        },
        Label::Table { field, rows } => table(tool, field, rows, value, entries),
        Label::Items { field, .. } => items(field, length, entries),
        Label::Ranges(field) => {
            let mask = values::mask(value);
            one_line(only(field, mask.and_then(|m| values::answer_from_number(field.key, m))))
        }
        Label::Pci { bus, slot, domain } => one_line(nvidia_address(value, [bus, slot, domain])),
        _ => one_line(None),
    }
}

fn is_followed_by_stray_text(entries: &[Entry]) -> bool {
    entries.get(1).is_some_and(|next| next.row.is_none() && !next.line.follows_blank)
}

fn compound(tool: &Tool, fields: &[Option<Field>], text: &str) -> Option<Vec<(Field, Answer)>> {
    let parts = values::parts(text);
    if parts.len() != fields.len() {
        return None;
    }
    let mut answers = Vec::new();
    for (field, part) in fields.iter().zip(parts) {
        if let Some(field) = *field {
            answers.push((field, values::answer(tool, field.key, part)?));
        }
    }
    Some(answers)
}

/// The text of a list that has a line for each item, if its end is seen, and its number of lines.
fn with_items_below(row: Row, entries: &[Entry]) -> (Option<String>, usize) {
    let is_item = |entry: &&Entry| {
        let text = entry.line.text.trim();
        // A wrapped item leaves its name or its version alone on a line.
        entry.row.is_none() && (text.ends_with(')') || text.split_whitespace().nth(2).is_none())
    };
    let below: Vec<_> = entries[1..].iter().take_while(is_item).collect();
    let mut text = row.value.trim().to_owned();
    for entry in &below {
        text.extend([" ", entry.line.text.trim()]);
    }
    // `--raw` has all of the items on the one line.
    let has_end = below.len() + 1 < entries.len() || text.contains(":0x");
    ((has_end && is_of_sane_length(&text)).then_some(text), below.len() + 1)
}

fn table(tool: &Tool, field: Field, needed: u32, remark: &str, entries: &[Entry]) -> Reading {
    let (mut stated, mut set, mut lines) = (0_u64, 0, 1);
    for entry in &entries[1..] {
        let Some((bit, is_set)) = bit_in_table(tool, field, entry) else { break };
        stated |= bit;
        set |= if is_set { bit } else { 0 };
        lines += 1;
    }
    let answers = if stated.count_ones() >= needed {
        values::answer_from_number(field.key, set).map(|answer| vec![(field, answer)])
    } else {
        // clinfo prints no table for a precision that the device lacks, whatever the key says.
        (remark == spelling::NOTHING).then(Vec::new)
    };
    Reading { answers, lines }
}

fn bit_in_table(tool: &Tool, field: Field, entry: &Entry) -> Option<(u64, bool)> {
    let row = entry.row?;
    let (Label::Bit(constants), ValueKind::Flags(names)) = (row.label, field.key.value_kind())
    else {
        return None;
    };
    let bit = number_of_constant(constants, Some(names))?.try_into().ok()?;
    Some((bit, values::truth(tool, row.value.trim_end())?))
}

fn items(field: Field, length: Option<usize>, entries: &[Entry]) -> Reading {
    let mut numbers = Vec::new();
    for entry in entries.iter().take_while(|entry| entry.line.end == End::Whole) {
        let Some(Row { label: Label::Items { .. }, value, .. }) = entry.row else { break };
        numbers.push(value.trim_end().parse::<u64>().map_or(Json::Null, Json::from));
    }
    let lines = numbers.len().max(1);
    let is_whole = length == Some(numbers.len());
    let answer = Answer::from_json(field.key, &numbers.into(), abi()).filter(|_| is_whole);
    Reading { answers: answer.map(|answer| vec![(field, answer)]), lines }
}

/// Undoes what clinfo did: it takes NVIDIA's slot for a device and a function, and prints a
/// domain of 0 when the driver has no such key.
fn nvidia_address(text: &str, [bus, slot, domain]: [Field; 3]) -> Option<Vec<(Field, Answer)>> {
    let (domain_number, [bus_number, device, function]) = spelling::pci_address(text)?;
    let mut numbers =
        vec![(bus, u64::from(bus_number)), (slot, u64::from(device) * 8 + u64::from(function))];
    if let Some(number @ 1..) = domain_number {
        numbers.push((domain, number.into()));
    }
    let answer =
        |(field, n): (Field, u64)| Some((field, values::answer_from_number(field.key, n)?));
    numbers.into_iter().map(answer).collect()
}
