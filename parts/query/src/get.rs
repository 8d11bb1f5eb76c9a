//! The values of some keys on each device.

use crate::condition::{Candidate, ExtensionName};
use crate::property::{Property, Scope};
use crate::words::nearest;
use cl_info::{Extension, Value, printable};
use cl_machine::{Answer, Error, Inventory, Origin, Pairs, json};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

/// A row for each device, and a column for each key. `Display` separates the columns by tabs, and
/// leaves a field empty where there is no value.
///
/// ```
/// use cl_machine::Inventory;
///
/// let keys = ["name".parse()?, "max_compute_units".parse()?];
/// let mut values = cl_query::Values::new(&keys);
/// values.add(Some("node1"), &Inventory::sample());
/// assert_eq!(values.to_string(), "node1\tNVIDIA H200\t132\n");
/// # Ok::<(), cl_machine::Error>(())
/// ```
#[derive(Debug)]
pub struct Values {
    columns: Vec<Column>,
    /// `Sample` if any of the machines is.
    origin: Origin,
    /// Whether rows start with a file's name.
    has_files: bool,
    rows: Vec<ValueRow>,
}

/// What `get` can print of a device.
#[derive(Debug, Clone, Copy)]
pub enum Column {
    Key(Property),
    /// Whether it lists this extension or OpenCL C feature.
    Extension(&'static Extension),
    /// Its filter string.
    Filter,
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if let Some(property) = Scope::Device.property(name) {
            Ok(Column::Key(property))
        } else if let Some(extension) = ExtensionName::find(name.trim()) {
            Ok(Column::Extension(extension))
        } else if name.trim().eq_ignore_ascii_case(Column::Filter.name()) {
            Ok(Column::Filter)
        } else if ExtensionName::could_be(name)
            && !name.to_ascii_lowercase().starts_with("cl_device_")
            && name.contains(char::is_lowercase)
        {
            // A misspelt extension would be false on every device.
            let extensions = Extension::all().iter().map(|extension| extension.name().into());
            let nearest =
                nearest(name, extensions.chain(Property::all().map(Property::short_name)));
            Err(Error::new(format!(
                "{name:?} is no known extension, feature or key; {nearest}. \
                 check also takes a name that the registry lacks"
            )))
        } else {
            Err(Error::new(Scope::Device.unknown(name, &[Column::Filter.name()])))
        }
    }
}

impl Column {
    fn name(self) -> &'static str {
        match self {
            Column::Key(property) => property.key().name(),
            Column::Extension(extension) => extension.name(),
            Column::Filter => "filter",
        }
    }

    /// The value, or why there is none.
    fn value(self, candidate: Candidate) -> Result<Value, String> {
        let Candidate { platform, device, is_from_report, .. } = candidate;
        match self {
            Column::Key(property) => {
                let answers = property.answers(platform, device, &[]);
                let answer = answers.and_then(|answers| answers.get(property.key().id()));
                match answer.map(Answer::value) {
                    Some(Ok(value)) => Ok(value.clone()),
                    Some(Err(failure)) => Err(failure.to_string()),
                    None if is_from_report => Err("not in this report".into()),
                    None => Err("not recorded".into()),
                }
            }
            Column::Extension(extension) => {
                ExtensionName::is_listed(extension, candidate).map(Value::Bool)
            }
            Column::Filter => Ok(Value::Text(device.id.to_string())),
        }
    }
}

#[derive(Debug)]
struct ValueRow {
    file: Option<String>,
    filter: String,
    /// Each value, or why there is none.
    values: Vec<Result<Value, String>>,
}

/// What each device, or its platform, answered to one key.
pub fn get(inventory: &Inventory, property: Property) -> Values {
    let mut values = Values::new(&[property]);
    values.add(None, inventory);
    values
}

impl Values {
    /// A table of these keys, with no row yet.
    pub fn new(properties: &[Property]) -> Self {
        Self::from_columns(properties.iter().copied().map(Column::Key).collect())
    }

    #[doc(hidden)]
    pub fn from_columns(columns: Vec<Column>) -> Self {
        Self { columns, origin: Origin::Live, has_files: false, rows: Vec::new() }
    }

    /// Adds a row for each device of `machine`. The rows start with `file`, if there is one.
    pub fn add(&mut self, file: Option<&str>, machine: &Inventory) {
        self.has_files |= file.is_some();
        if machine.origin == Origin::Sample {
            self.origin = Origin::Sample;
        }
        for (platform, device) in machine.pairs() {
            let is_from_report = machine.import.is_some();
            let candidate = Candidate { is_from_report, ..Candidate::new(platform, device) };
            let values = self.columns.iter().map(|column| column.value(candidate)).collect();
            let file = file.map(str::to_owned);
            self.rows.push(ValueRow { file, filter: device.id.to_string(), values });
        }
    }

    /// Whether no device has a value.
    pub fn is_empty(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.values).all(Result::is_err)
    }
}

/// A spreadsheet reads a cell that starts with one of these as a formula.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Serialize)]
struct Json<'a> {
    source: Origin,
    #[serde(flatten)]
    keys: Keys,
    devices: Vec<JsonRow<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Keys {
    Key(&'static str),
    Keys(Vec<&'static str>),
}

#[derive(Serialize)]
struct JsonRow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    filter: &'a str,
    #[serde(flatten)]
    answers: JsonAnswers<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonAnswers<'a> {
    Value { value: &'a Value },
    Error { error: String },
    Several { values: Pairs<&'a Value>, errors: Pairs<String> },
}

impl Values {
    /// A message for each value that is missing.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let mut messages = Vec::new();
        for row in &self.rows {
            let file = row.file.as_ref().map(|file| format!("{}: ", printable(file)));
            let device = format!("{}{}", file.unwrap_or_default(), row.filter);
            for (key, value) in self.key_names().zip(&row.values) {
                if let Err(missing) = value {
                    messages.push(format!("{device}: {key}: {missing}"));
                }
            }
        }
        messages.into_iter()
    }

    /// As RFC 4180 has it, under a header of C names. Text that a spreadsheet would run as a
    /// formula gets a leading apostrophe.
    pub fn to_csv(&self) -> String {
        let file = self.has_files.then_some("file");
        let header: Vec<&str> = file.into_iter().chain(self.key_names()).collect();
        let mut csv = header.join(",") + "\r\n";
        for row in &self.rows {
            let fields: Vec<String> = self.fields(row).iter().map(|it| csv_field(it)).collect();
            let line = fields.join(",");
            // Readers skip an empty line.
            csv += if line.is_empty() { "\"\"" } else { &line };
            csv += "\r\n";
        }
        csv
    }

    /// As `clinfo-gen get --json` prints it.
    pub fn to_json(&self) -> String {
        let names: Vec<&str> = self.key_names().collect();
        let keys = if let [name] = names[..] { Keys::Key(name) } else { Keys::Keys(names) };
        let devices = self.rows.iter().map(|row| JsonRow {
            file: row.file.as_deref(),
            filter: &row.filter,
            answers: self.json_answers(row),
        });
        json::pretty(&Json { source: self.origin, keys, devices: devices.collect() })
    }

    fn json_answers<'a>(&self, row: &'a ValueRow) -> JsonAnswers<'a> {
        match &row.values[..] {
            [Ok(value)] => JsonAnswers::Value { value },
            [Err(missing)] => JsonAnswers::Error { error: missing.to_string() },
            several => {
                let (mut values, mut errors) = (Pairs::default(), Pairs::default());
                for (key, value) in self.key_names().zip(several) {
                    match value {
                        Ok(value) => values.0.push((key.into(), value)),
                        Err(missing) => errors.0.push((key.into(), missing.to_string())),
                    }
                }
                JsonAnswers::Several { values, errors }
            }
        }
    }

    fn key_names(&self) -> impl Iterator<Item = &'static str> {
        self.columns.iter().map(|column| column.name())
    }

    /// None has a tab or a line break, as those are escaped.
    fn fields(&self, row: &ValueRow) -> Vec<String> {
        let mut fields = Vec::new();
        if self.has_files {
            fields.push(printable(row.file.as_deref().unwrap_or_default()).into());
        }
        for value in &row.values {
            fields.push(value.as_ref().map(Value::to_string).unwrap_or_default());
        }
        fields
    }
}

fn csv_field(text: &str) -> String {
    // In many countries a spreadsheet starts a new cell at a semicolon.
    let cells: Vec<String> = text.split(';').map(without_formula).collect();
    let text = cells.join(";");
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

fn without_formula(cell: &str) -> String {
    let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    let is_negative_number = cell.starts_with('-') && cell.parse::<i128>().is_ok();
    if start.starts_with(FORMULA_SIGNS) && !is_negative_number {
        return format!("'{cell}");
    }
    cell.into()
}

impl Display for Values {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for row in &self.rows {
            writeln!(f, "{}", self.fields(row).join("\t"))?;
        }
        Ok(())
    }
}
