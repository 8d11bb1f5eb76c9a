//! Telling a row's label from its value, in each layout that a clinfo prints.

use super::labels::{Label, Tool};
use crate::clinfo::generated::{AMD, CLINFO};
use crate::pasted::evidence::Position;
use crate::pasted::lines::{Line, split_row};
use cl_dump::ReportFormat;
use cl_info::{device, platform};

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
    pub position: Option<Position>,
    /// Without the spaces around it.
    pub value: &'a str,
    pub owner: Owner<'a>,
    /// How sure it is that the line is clinfo's, from 0 to `SURE`.
    pub certainty: u8,
}

pub const SURE: u8 = 3;

/// What a row belongs to, in the layouts that say so on each line. A platform is told by its
/// suffix or its number, where the line has either.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Owner<'a> {
    Unstated,
    /// The row stands above a platform's devices.
    Heading {
        platform: &'a str,
    },
    Device {
        platform: &'a str,
        number: usize,
    },
}

/// Whether a text is likely a row, in any layout.
pub fn is_row(text: &str) -> bool {
    Layout::ALL.iter().any(|layout| layout.row(text).is_some_and(|row| row.certainty > 1))
}

impl Layout {
    const ALL: [Self; 5] = [Self::Columns, Self::Raw, Self::Amd, Self::List, Self::Collapsed];

    /// The layout that explains the most of the lines, and how many.
    pub fn likeliest(lines: &[Line]) -> (Self, usize) {
        let mut best = (Self::Columns, 0);
        for layout in Self::ALL {
            let rows = lines.iter().filter_map(|line| layout.row(&line.text));
            let count = rows.filter(|row| row.certainty > 0).count();
            // `Collapsed` takes prose for rows more easily, so it needs a clear lead.
            if count > best.1 * if layout == Self::Collapsed { 2 } else { 1 } {
                best = (layout, count);
            }
        }
        best
    }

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

    /// Whether each line says which platform and device it is about.
    pub fn states_owners(self) -> bool {
        matches!(self, Self::Raw | Self::List)
    }

    pub fn row(self, line: &str) -> Option<Row<'_>> {
        let line = line.trim_start();
        match self {
            Self::Columns => in_columns(line, true),
            Self::Collapsed => in_columns(line, false),
            Self::Raw => raw(line),
            Self::List => in_list(line),
            Self::Amd => after_colon(line),
        }
    }

    /// Whether a value has swallowed the row after it, as when a newline was lost.
    pub fn has_row_within(self, value: &str) -> bool {
        if !value.contains([' ', '\t', ':', '_', '[']) {
            return false;
        }
        let is_owner = |word: &str| {
            let owner = word.split_once('[').and_then(|(_, rest)| rest.strip_suffix(']'));
            owner.is_some_and(|owner| owner.contains('/'))
        };
        if self == Self::Raw && value.split(' ').any(is_owner) {
            return true;
        }
        // An error names its key.
        let value =
            value.strip_prefix('<').and_then(|it| it.split_once('>')).map_or(value, |it| it.1);
        let layout = if self == Self::Columns { Self::Collapsed } else { self };
        // Names have words such as `Global`, which are labels too.
        let least_certainty = if layout == Self::Collapsed { 2 } else { 0 };
        // A constant may have the name of a key, but no value follows it.
        let is_row = |row: Row| {
            let is_constant =
                self == Self::Raw && row.owner == Owner::Unstated && !value.contains("  ");
            row.certainty >= least_certainty && !is_constant
        };
        let end = value.char_indices().nth(300).map_or(value.len(), |(at, _)| at);
        let mut starts = value[..end].char_indices().filter(|&(at, c)| {
            !c.is_lowercase() && c != '_' || at == 0 || value[..at].ends_with(' ')
        });
        starts.any(|(at, c)| c != ' ' && layout.row(&value[at..end]).is_some_and(is_row))
    }
}

impl<'a> Row<'a> {
    fn new(label: &'static Label, value: &'a str, certainty: u8) -> Self {
        Self { label, position: None, value: value.trim(), owner: Owner::Unstated, certainty }
    }

    /// A row with a label for people. Other programs' output and prose may have the short ones.
    fn labelled(tool: &'static Tool, text: &str) -> Option<Self> {
        let (label, position) = tool.label(text).filter(|_| !text.starts_with('#'))?;
        Some(Self { position, ..Self::new(label, "", if text.contains(' ') { 2 } else { 1 }) })
    }

    fn with_value(self, value: &'a str) -> Option<Self> {
        let value = value.trim();
        match self.label {
            Label::PlatformCount if value.parse::<u32>().is_err() => None,
            Label::PlatformCount => Some(Self { value, certainty: SURE, ..self }),
            // Each of Intel's queue families has a row with the label of a table.
            Label::Table { .. } if value.starts_with(char::is_alphabetic) => None,
            _ => Some(Self { value, ..self }),
        }
    }
}

fn in_columns(line: &str, needs_gap: bool) -> Option<Row<'_>> {
    if line.starts_with("cl") && line.split_once("(NULL,").is_some_and(|it| !it.0.contains(' ')) {
        return Some(Row::new(&Label::Aside, "", 2));
    }
    if let Some((row, value)) = split_row(line, needs_gap, |text| Row::labelled(&CLINFO, text)) {
        return row.with_value(value);
    }
    // One old label has a tab before its vendor's name.
    let (start, rest) = line.split_once("(Intel)")?;
    Row::labelled(&CLINFO, &format!("{} (Intel)", start.trim_end()))?.with_value(rest)
}

/// Such as `[AMD/0]  CL_DEVICE_NAME  Hawaii`. The rows that describe a platform have no prefix.
fn raw(line: &str) -> Option<Row<'_>> {
    let (owner, rest) = match line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((prefix, rest)) => match prefix.rsplit_once('/')? {
            (platform, "*") => (Owner::Heading { platform }, rest.trim_start()),
            (platform, number) => {
                (Owner::Device { platform, number: number.parse().ok()? }, rest.trim_start())
            }
        },
        None => (Owner::Unstated, line),
    };
    if !rest.starts_with("CL_") && !rest.starts_with('#') {
        return None;
    }
    let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    // clinfo ends one name in lower case.
    let label = CLINFO.raw_label(name).or_else(|| CLINFO.raw_label(&name.to_ascii_uppercase()))?;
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
    let (owner, certainty) = if let Some(platform) = place.strip_prefix("Platform #") {
        (Owner::Heading { platform }, if number(platform)? == 0 { SURE } else { 2 })
    } else if let Some(index) = device_in_tree {
        (Owner::Device { platform: "", number: number(index)? }, 2)
    } else if let Some((platform, index)) = place.split_once('.') {
        number(platform)?;
        (Owner::Device { platform, number: number(index)? }, if index == "0" { 2 } else { 0 })
    } else {
        (Owner::Heading { platform: place }, u8::from(number(place)? == 0))
    };
    let is_heading = matches!(owner, Owner::Heading { .. });
    let key = if is_heading { platform::NAME.info() } else { device::NAME.info() };
    Some(Row { owner, ..Row::new(CLINFO.raw_label(key.name())?, name, certainty) })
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
        return Row::labelled(&AMD, line.trim_end()).filter(|row| matches!(row.label, Label::Skip));
    };
    let without_index = label.split_once('[').map_or(label, |(label, _)| label);
    Row::labelled(&AMD, without_index.trim_end())?.with_value(value)
}
