//! Reading the keys that a row gives, where there is evidence that its value is whole.

use super::labels::{Field, Label, Tool, number_of_constant};
use super::layout::{Layout, Row};
use super::outline::branch;
use super::report::{Report, Role};
use super::values;
use crate::clinfo::spelling::{self, NOTHING, abi};
use crate::pasted::marks::{LONGEST_VALUE, is_damaged};
use cl_dump::{Answer, Answers};
use cl_info::{Extension, KeyInfo, Value, ValueKind, device};
use cl_keys::KeyPolicy;
use serde_json::Value as Json;
use std::ops::Range;

/// About as many rows as one device has.
const NEAR: usize = 150;

pub enum Reading {
    Answers(Vec<(Field, Answer)>),
    /// The row is as the program printed it, but does not state a key exactly.
    Inexact,
    /// Nothing proves the row whole.
    Damaged,
}

/// Reads the first of `rows`, and says how many it took. `earlier` has the device's keys so far.
pub fn read(report: &Report, rows: Range<usize>, earlier: &Answers) -> (Reading, usize) {
    let (at, tool) = (rows.start, report.layout.tool());
    let Row { label, value, .. } = report.entries[at].row;
    let Some(field) = label.field() else {
        let is_title = matches!(label, Label::Skip);
        return (if is_title { Reading::Answers(Vec::new()) } else { Reading::Inexact }, 1);
    };
    let only = |answer: Option<Answer>| Some(vec![(field, answer?)]);
    if report.evidence.is_joined(at) {
        return (Reading::Damaged, 1);
    }
    // A pager's `>` may close an error too early.
    if let Some(failure) = spelling::failure(value).filter(|_| !report.evidence.is_clipped(at)) {
        // In a row of several keys, the error does not tell which one failed.
        let is_single = !matches!(label, Label::Keys(fields) if fields.len() > 1);
        let answers = only(is_single.then(|| failure.into()));
        return (answers.map_or(Reading::Inexact, Reading::Answers), 1);
    }
    let mut text = value.to_owned();
    for item in &report.evidence.lines(at)[1..] {
        text.extend(["\n", item.text.trim()]);
    }
    let answers = match *label {
        _ if text.len() > LONGEST_VALUE => None,
        Label::Table { rows: needed, .. } => return table(report, rows, field, needed),
        Label::Items { count, .. } => return items(report, rows, field, earlier.value(count.key)),
        Label::Keys([_]) => only(values::answer(tool, field.key, &text)),
        Label::Keys(fields) => compound(tool, fields, value),
        Label::Ranges(_) => {
            only(values::mask(value).and_then(|mask| values::answer_from_number(field.key, mask)))
        }
        Label::Pci { bus, slot, domain } => nvidia_address(value, [bus, slot, domain]),
        _ => None,
    };
    let reading = match answers {
        _ if !is_proven(report, at, field.key, &text, earlier) => Reading::Damaged,
        Some(answers) => Reading::Answers(answers),
        None if is_damaged(value) => Reading::Damaged,
        None => Reading::Inexact,
    };
    (reading, 1)
}

/// Whether the value is known not to have lost its end.
fn is_proven(report: &Report, at: usize, key: &KeyInfo, text: &str, earlier: &Answers) -> bool {
    let evidence = &report.evidence;
    if text == NOTHING || values::proves_itself(key, text) {
        return true;
    }
    if text.is_empty() && !evidence.may_be_empty(at) {
        return false;
    }
    if at + 1 == report.entries.len() {
        return ends_report(report, key, text, earlier);
    }
    if key.value_kind() == ValueKind::NameVersion && report.layout != Layout::Raw {
        // grep can keep every row of a platform, and still only the first line of its list.
        let plain = key.unversioned_twin().filter(|twin| twin.has_own_rows());
        let has_every_name = plain.is_none_or(|plain| {
            matches!(earlier.value(plain), Some(Value::Text(names)) if names.split_whitespace().count() <= text.lines().count())
        });
        // The rest of a wrapped row can look like an item.
        let is_name = |line: &str| line.split(' ').next().is_some_and(|word| word.contains('_'));
        let has_only_names = !key.has_own_rows() || text.lines().all(is_name);
        // grep can drop lines by their indent, and then no list goes on below its label.
        let may_have_lost_lines = evidence.lines(at).len() == 1 && has_bare_table(report, at);
        return !may_have_lost_lines
            && evidence.is_whole_list(at)
            && has_only_names
            && (evidence.has_blanks() || has_every_name);
    }
    // A clip between two names shows only in the list below, which has more of them.
    let was_clipped = key.versioned_twin().is_some()
        && key.has_own_rows()
        && evidence.is_at_margin(at)
        && evidence.lines(at + 1).len() > text.split_whitespace().count().max(1);
    evidence.is_whole(at) && !was_clipped
}

/// Whether a table that stands near this row has lost all of its own.
fn has_bare_table(report: &Report, at: usize) -> bool {
    let near = &report.entries[at.saturating_sub(NEAR)..report.entries.len().min(at + NEAR)];
    near.windows(2).any(|pair| {
        matches!(pair[0].row.label, Label::Table { .. })
            && pair[0].row.value != NOTHING
            && !matches!(pair[1].row.label, Label::Bit(_))
    })
}

/// Whether the report's last row is one with which the program ends, and has its usual form.
fn ends_report(report: &Report, key: &KeyInfo, text: &str, earlier: &Answers) -> bool {
    let at = report.entries.len() - 1;
    if report.entries[at].role == Role::Loader {
        let version = text.strip_prefix("OpenCL ").map(str::as_bytes);
        return key.id() == cl_info::icd_loader_oclicd::OCL_VERSION.info().id()
            && matches!(version, Some([b'0'..=b'9', b'.', b'0'..=b'9']));
    }
    if !report.evidence.has_its_end(at) {
        return false;
    }
    if report.layout == Layout::List {
        return branch(report, at) != Some('+');
    }
    let extensions = device::EXTENSIONS.info();
    if key.unversioned_twin().is_some_and(|twin| twin.id() == extensions.id()) {
        // It has as many items as the plain list, and the last has all of its version.
        let names = earlier.text(device::EXTENSIONS).split_whitespace().count();
        let last_version = text.rsplit_once("0x").map_or("", |(_, version)| version);
        return text.matches("0x").count() == names && last_version.len() >= 6;
    }
    // clinfo goes on to the versions if the device has any, and AMD's program never does.
    let is_last = report.layout == Layout::Amd
        || !report.evidence.has_gaps()
            && earlier.get(device::VERSION.info().id()).is_some()
            && earlier.get(device::NUMERIC_VERSION.info().id()).is_none();
    let last_name = text.split_whitespace().next_back().and_then(Extension::named);
    key.id() == extensions.id() && is_last && last_name.is_some() && !report.evidence.has_wraps()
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

fn table(report: &Report, rows: Range<usize>, field: Field, needed: u32) -> (Reading, usize) {
    let (mut stated, mut set, mut length) = (0_u64, 0, 1);
    for at in rows.clone().skip(1).take_while(|&at| report.evidence.adjoins(at)) {
        let row = report.entries[at].row;
        let Some((bit, is_set)) = bit_in_table(report.layout.tool(), field, row) else { break };
        if stated & bit != 0 {
            break;
        }
        stated |= bit;
        set |= if is_set { bit } else { 0 };
        length += 1;
    }
    // clinfo prints no table for a precision that the device lacks, whatever the key says.
    if report.entries[rows.start].row.value == NOTHING {
        return (Reading::Answers(Vec::new()), length);
    }
    let answer =
        values::answer_from_number(field.key, set).filter(|_| stated.count_ones() >= needed);
    (answer.map_or(Reading::Damaged, |answer| Reading::Answers(vec![(field, answer)])), length)
}

fn bit_in_table(tool: &Tool, field: Field, row: Row) -> Option<(u64, bool)> {
    let (Label::Bit(constants), ValueKind::Flags(names)) = (row.label, field.key.value_kind())
    else {
        return None;
    };
    let bit = number_of_constant(constants, Some(names))?.try_into().ok()?;
    Some((bit, values::truth(tool, row.value)?))
}

/// Rows such as `Max work items[0]`, of which the device has announced `count`.
fn items(
    report: &Report,
    rows: Range<usize>,
    field: Field,
    count: Option<&Value>,
) -> (Reading, usize) {
    let mut numbers = Vec::new();
    for at in rows {
        let Row { label: Label::Items { .. }, value, .. } = report.entries[at].row else { break };
        let number = value.parse::<u64>().ok().filter(|_| report.evidence.is_whole(at));
        numbers.push(number.map_or(Json::Null, Json::from));
    }
    let length = numbers.len();
    let answer = Answer::from_json(field.key, &numbers.into(), abi())
        .filter(|_| count == Some(&Value::Integer(length as i128)));
    (answer.map_or(Reading::Damaged, |answer| Reading::Answers(vec![(field, answer)])), length)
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
