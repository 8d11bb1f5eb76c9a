//! The result of `check`: which devices qualify, and what the others had instead.

use super::document::Document;
use super::text::{Text, Tone};
use crate::json;
use crate::model::units::quantity;
use crate::model::{Device, Origin, Platform};
use crate::query::{
    CheckedDevice, CheckedMachine, Condition, Found, KernelTrouble, Missing, Unmet, Verdict,
};
use cl_info::{Value, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// One long file name must not widen every row.
const MAX_FILE_COLUMN: usize = 40;

#[derive(Serialize)]
struct Json<'a> {
    source: Origin,
    passed: bool,
    needed: usize,
    met: usize,
    unknown: usize,
    devices: Vec<JsonDevice<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<JsonFile<'a>>,
}

#[derive(Serialize)]
struct JsonFile<'a> {
    file: &'a str,
    passed: bool,
    needed: usize,
    met: usize,
    unknown: usize,
}

#[derive(Serialize)]
struct JsonDevice<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    filter: &'a str,
    name: &'a str,
    unmet: Vec<Reason>,
}

#[derive(Serialize)]
struct Reason {
    condition: String,
    found: String,
    /// Whether the source does not tell, so that the device may well meet the condition.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unknown: bool,
}

impl Condition {
    /// `None` if the device meets it, and otherwise what it had instead.
    pub fn shortfall(&self, platform: &Platform, device: &Device) -> Option<String> {
        self.test(platform, device).err().map(|shortfall| describe(&shortfall.found))
    }
}

impl Verdict {
    /// As `clinfo-gen check --json` prints it.
    pub fn to_json(&self) -> String {
        let (needed, met, unknown) = match self.only_machine() {
            Some(machine) => (machine.needed, machine.met(), machine.unknown()),
            None => self.count_machines(),
        };
        let mut json = Json {
            source: self.origin,
            passed: self.passed(),
            needed,
            met,
            unknown,
            devices: Vec::new(),
            files: Vec::new(),
        };
        for machine in &self.machines {
            let file = machine.file.as_deref();
            for device in &machine.devices {
                let (filter, name) = (&device.filter, &device.name);
                json.devices.push(JsonDevice { file, filter, name, unmet: self.reasons(device) });
            }
            if let Some(file) = file {
                let (passed, needed, met) = (machine.passed(), machine.needed, machine.met());
                json.files.push(JsonFile { file, passed, needed, met, unknown: machine.unknown() });
            }
        }
        json::pretty(&json)
    }

    /// `None` if files were checked, so that machines are counted in place of devices.
    fn only_machine(&self) -> Option<&CheckedMachine> {
        self.machines.first().filter(|first| self.machines.len() == 1 && first.file.is_none())
    }

    /// How many machines there are, how many pass, and how many are unknown.
    fn count_machines(&self) -> (usize, usize, usize) {
        let passed = self.machines.iter().filter(|machine| machine.passed()).count();
        let unknown =
            self.machines.iter().filter(|it| it.is_unknown(self.requirements.every)).count();
        (self.machines.len() + self.unreadable, passed, unknown + self.unreadable)
    }

    fn reasons(&self, device: &CheckedDevice) -> Vec<Reason> {
        let reason = |unmet: &Unmet| {
            let (condition, found) = match unmet {
                Unmet::Condition(position, shortfall) => (
                    self.requirements.conditions[*position].to_string(),
                    describe(&shortfall.found),
                ),
                Unmet::Unavailable(reason) => ("available".into(), reason.to_string()),
                Unmet::Kernel(trouble) => ("test kernel".into(), trouble.to_string()),
            };
            Reason { condition, found, unknown: unmet.is_unknown() }
        };
        device.unmet.iter().map(reason).collect()
    }

    /// A row for each device, with its reasons below it.
    fn one_machine(&self, machine: &CheckedMachine) -> Document {
        let mut page = Document::new("Check");
        page.value_column("yes  ".len());
        for device in &machine.devices {
            let reasons = self.reasons(device);
            page.row(mark(&reasons), format!("{} {}", device.filter, device.name));
            let below = page.section("");
            below.value_column("yes    ".len());
            for reason in &reasons {
                below.row("", reason.to_string());
            }
        }
        page.line(format!("{}: {}", passed_or_failed(machine.passed()), tally(machine)));
        page
    }

    /// One line for each device, so that grep finds a file, a name and a reason together.
    fn many_machines(&self) -> Document {
        let file = |machine: &CheckedMachine| machine.file.clone().unwrap_or_default();
        let widest = self.machines.iter().map(|machine| file(machine).chars().count()).max();
        let mut page = Document::new("Check");
        page.value_column(widest.unwrap_or(0).min(MAX_FILE_COLUMN) + 2);
        for machine in &self.machines {
            for device in &machine.devices {
                let reasons = self.reasons(device);
                let mark = mark(&reasons).string;
                let mut line = format!("{mark:3}  {} {}", device.filter, device.name);
                if !reasons.is_empty() {
                    let reasons: Vec<String> = reasons.iter().map(Reason::to_string).collect();
                    line += &format!(" ({})", reasons.join("; "));
                }
                page.row(file(machine), line);
            }
            // No row of a device would say why this machine fails.
            if machine.devices.len() < machine.needed {
                let mark = if machine.is_unknown(self.requirements.every) { "?" } else { "no" };
                page.row(file(machine), format!("{mark:3}  {}", tally(machine)));
            }
        }
        let (total, passed, unknown) = self.count_machines();
        let word = passed_or_failed(self.passed());
        let unknown = if unknown > 0 { format!(", {unknown} unknown") } else { String::new() };
        page.line(format!("{word}: {passed} of {total} machines pass{unknown}"));
        page
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.only_machine() {
            Some(machine) => self.one_machine(machine).fmt(f),
            None => self.many_machines().fmt(f),
        }
    }
}

fn mark(reasons: &[Reason]) -> Text {
    if reasons.is_empty() {
        Text::from("yes").tone(Tone::Good)
    } else if reasons.iter().all(|reason| reason.unknown) {
        Text::from("?")
    } else {
        Text::from("no").tone(Tone::Bad)
    }
}

fn passed_or_failed(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}

fn tally(machine: &CheckedMachine) -> String {
    let (met, total, needed) = (machine.met(), machine.devices.len(), machine.needed);
    format!("{met} of {total} devices qualify, {needed} needed")
}

/// What each term found. Those that found the same are said once.
fn describe(found: &[Found]) -> String {
    let mut texts: Vec<String> = found.iter().map(Found::to_string).collect();
    texts.dedup();
    texts.join("; ")
}

impl Display for Reason {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.condition, self.found)
    }
}

impl Display for Found {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Found::Value(Value::Integer(number), unit) => f.write_str(&quantity(*number, *unit)),
            Found::Value(value, _) => write!(f, "{value}"),
            Found::Vendor(text, maker) => write!(f, "{text}, made by {maker}"),
            Found::Listed => f.write_str("listed"),
            Found::NotListed => f.write_str("not listed"),
            Found::Lacks(items) => write!(f, "lacks {}", printable(&items.join(", "))),
            Found::UnknownWord(nearest) => write!(
                f,
                "not listed, and no known extension, feature or key; the nearest are {nearest}"
            ),
            Found::Missing(Missing::Failed(failure)) => write!(f, "no answer: {failure}"),
            Found::Missing(Missing::NotRecorded) => f.write_str("no answer"),
            Found::Missing(missing) => missing.fmt(f),
            Found::NoFormatsRecorded => f.write_str(
                "image formats were not recorded; a dump has them only if it was saved with --all",
            ),
            Found::FormatsNotListed(reason) => write!(f, "no answer: {}", printable(reason)),
        }
    }
}

impl Display for KernelTrouble {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            KernelTrouble::Tested(outcome) => outcome.fmt(f),
            KernelTrouble::NotMade(call) => call.fmt(f),
            KernelTrouble::RecordedOrFaulty => {
                f.write_str("not tested: its driver crashed or stalled first, or it is a recording")
            }
            KernelTrouble::Recorded => {
                f.write_str("not tested: a kernel runs on a live device, not on a recording of one")
            }
            KernelTrouble::OtherBackend => {
                f.write_str("not tested: the test kernel runs only on OpenCL's devices")
            }
        }
    }
}
