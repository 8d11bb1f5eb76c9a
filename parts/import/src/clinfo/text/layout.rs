//! Telling a row's label from its value, in each layout that a clinfo prints.

use super::labels::{Label, Tool};
use crate::clinfo::generated::{AMD, CLINFO};
use cl_dump::ReportFormat;
use cl_info::{device, platform};

/// How far from its label the value starts, in the rows that name the devices of a NULL platform.
/// Other names are indented less, and so padded more.
const NESTED_LABEL_WIDTH: usize = 46;
/// In words.
const LONGEST_LABEL: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    /// clinfo's report.
    Columns,
    /// The same, copied from a web page that showed each run of spaces as one.
    Collapsed,
    Raw,
    List,
    Amd,
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    pub label: &'static Label,
    /// Without the space before it.
    pub value: &'a str,
    pub owner: Owner<'a>,
    /// How sure it is that the line is clinfo's, from 1 to `SURE`.
    pub certainty: u8,
}

pub const SURE: u8 = 3;

/// What a row belongs to, in the layouts that say so on each line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Owner<'a> {
    Unstated,
    /// The row stands above a platform's devices.
    Heading,
    Device {
        platform: &'a str,
        number: usize,
    },
}

impl Layout {
    pub const ALL: [Self; 5] = [Self::Columns, Self::Collapsed, Self::Raw, Self::List, Self::Amd];

    pub fn format(self) -> ReportFormat {
        match self {
            Self::Columns | Self::Collapsed => ReportFormat::Clinfo,
            Self::Raw => ReportFormat::ClinfoRaw,
            Self::List => ReportFormat::ClinfoList,
            Self::Amd => ReportFormat::AmdClinfo,
        }
    }

    pub fn tool(self) -> &'static Tool {
        if self == Self::Amd { &AMD } else { &CLINFO }
    }

    pub fn row(self, line: &str) -> Option<Row<'_>> {
        let line = line.trim_start();
        match self {
            Self::Columns => in_columns(line),
            Self::Collapsed => collapsed(line),
            Self::Raw => raw(line),
            Self::List => in_list(line),
            Self::Amd => after_colon(line),
        }
    }
}

impl<'a> Row<'a> {
    fn new(label: &'static Label, value: &'a str, certainty: u8) -> Self {
        Self { label, value: value.trim_start(), owner: Owner::Unstated, certainty }
    }

    /// A row with a label for people. Other programs' output and prose may have the short ones.
    fn labelled(tool: &'static Tool, label: &str, value: &'a str) -> Option<Self> {
        let known = tool.label(label).filter(|_| !is_raw_label(label))?;
        let certainty = match known {
            Label::PlatformCount if value.trim().parse::<u32>().is_err() => return None,
            Label::PlatformCount => SURE,
            _ if label.contains(' ') => 2,
            _ => 1,
        };
        Some(Self::new(known, value, certainty))
    }
}

fn is_raw_label(label: &str) -> bool {
    label.starts_with("CL_") || label.starts_with('#')
}

/// The calls that clinfo tries on a NULL platform.
fn null_platform_call(line: &str) -> Option<Row<'_>> {
    let (function, _) = line.split_once("(NULL,")?;
    (function.starts_with("cl") && !function.contains(' ')).then(|| Row::new(&Label::Aside, "", 2))
}

/// The row whose label is the first words of `line`, as many as make a label that `accepts`.
fn longest_label(line: &str, accepts: impl Fn(&str) -> bool) -> Option<Row<'_>> {
    let mut found = null_platform_call(line);
    let (mut label, mut rest) = (String::new(), line);
    for word in line.split_whitespace().take(LONGEST_LABEL) {
        label.extend([if label.is_empty() { "" } else { " " }, word]);
        rest = &rest.trim_start()[word.len()..];
        if accepts(rest) {
            found = Row::labelled(&CLINFO, &label, rest).or(found);
        }
    }
    found
}

fn in_columns(line: &str) -> Option<Row<'_>> {
    let is_gap = |rest: &str| {
        let mut next = rest.chars();
        rest.starts_with('\t') || next.by_ref().take(2).all(char::is_whitespace)
    };
    let row = longest_label(line, is_gap)?;
    let opens = row.label.field().is_some_and(|field| CLINFO.is_first(field.key));
    if opens && line.len() - row.value.len() == NESTED_LABEL_WIDTH {
        return Some(Row::new(&Label::Skip, "", row.certainty));
    }
    Some(row)
}

fn collapsed(line: &str) -> Option<Row<'_>> {
    longest_label(line, |_| true)
}

/// Such as `[AMD/0]  CL_DEVICE_NAME  Hawaii`. The rows that describe a platform have no prefix.
fn raw(line: &str) -> Option<Row<'_>> {
    let (owner, rest) = match line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((prefix, rest)) => match prefix.rsplit_once('/')? {
            (_, "*") => (Owner::Heading, rest),
            (platform, number) => (Owner::Device { platform, number: number.parse().ok()? }, rest),
        },
        None => (Owner::Unstated, line),
    };
    let rest = rest.trim_start();
    let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    if !is_raw_label(name) {
        return None;
    }
    // clinfo ends one name in lower case.
    let label = CLINFO.label(name).or_else(|| CLINFO.label(&name.to_ascii_uppercase()))?;
    let is_of_device = label.field().is_some_and(|field| field.is_of_device());
    if is_of_device != matches!(owner, Owner::Device { .. }) {
        return None;
    }
    let is_bare = owner == Owner::Unstated && label.field().is_some();
    Some(Row { owner, ..Row::new(label, value, if is_bare { 2 } else { SURE }) })
}

/// `Platform #0: name` and `+-- Device #0: name` or, with `--raw`, `0: name` and `0.0: name`.
fn in_list(line: &str) -> Option<Row<'_>> {
    let (place, name) = line.split_once(':').filter(|(_, name)| name.starts_with(' '))?;
    let number = |text: &str| text.parse::<usize>().ok();
    let device_in_tree = place.trim_start_matches(['`', '+']).strip_prefix("-- Device #");
    let (owner, certainty) = if let Some(index) = place.strip_prefix("Platform #") {
        (Owner::Heading, if number(index)? == 0 { SURE } else { 2 })
    } else if let Some(index) = device_in_tree {
        (Owner::Device { platform: "", number: number(index)? }, 2)
    } else if let Some((platform, index)) = place.split_once('.') {
        number(platform)?;
        let number = number(index)?;
        (Owner::Device { platform, number }, if place == "0.0" { 2 } else { 0 })
    } else {
        (Owner::Heading, u8::from(number(place)? == 0))
    };
    let key = if owner == Owner::Heading { platform::NAME.info() } else { device::NAME.info() };
    Some(Row { owner, ..Row::new(CLINFO.label(key.name())?, name, certainty) })
}

fn after_colon(line: &str) -> Option<Row<'_>> {
    // It stops with these, in place of a count of none.
    match line.trim_end() {
        "ERROR: clGetPlatformIDs(-1001)" => {
            return Some(Row::new(&Label::PlatformCount, "0", SURE));
        }
        "ERROR: clGetDeviceIDs(-1)" => return Some(Row::new(&Label::DeviceCount, "0", 2)),
        _ => {}
    }
    let Some((label, value)) = line.split_once(':') else {
        let heading = Row::labelled(&AMD, line.trim_end(), "")?;
        return matches!(heading.label, Label::Skip).then_some(heading);
    };
    let without_index = label.split_once('[').map_or(label, |(label, _)| label);
    Row::labelled(&AMD, without_index.trim_end(), value)
}
