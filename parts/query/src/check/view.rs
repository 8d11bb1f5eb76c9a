//! A verdict, for people and as JSON.

use super::{CheckedDevice, CheckedMachine, Tally, Unmet, Verdict};
use cl_document::{Document, Text, Tone};
use cl_machine::{Origin, json};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// One long file name must not widen every row.
const MAX_FILE_COLUMN: usize = 40;

impl Verdict {
    /// As `clinfo-gen check --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            source: Origin,
            #[serde(flatten)]
            tally: Tally,
            devices: Vec<&'a CheckedDevice>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            files: Vec<&'a CheckedMachine>,
        }
        json::pretty(&Json {
            source: self.origin,
            tally: self.only_machine().map_or(self.count_machines(), |machine| machine.tally),
            devices: self.machines.iter().flat_map(|machine| &machine.devices).collect(),
            files: self.machines.iter().filter(|machine| machine.file.is_some()).collect(),
        })
    }

    /// One line for each device, so that grep finds a file, a name and a reason together.
    fn many_machines(&self) -> Document {
        let file = |machine: &CheckedMachine| machine.file.clone().unwrap_or_default();
        let widest = self.machines.iter().map(|machine| file(machine).chars().count()).max();
        let mut page = Document::new("Check");
        page.value_column(widest.unwrap_or(0).min(MAX_FILE_COLUMN) + 2);
        for machine in &self.machines {
            for device in &machine.devices {
                let mut line =
                    format!("{:3}  {} {}", mark(device).string, device.filter, device.name);
                if !device.unmet.is_empty() {
                    let reasons: Vec<String> = device.unmet.iter().map(Unmet::to_string).collect();
                    line += &format!(" ({})", reasons.join("; "));
                }
                page.row(file(machine), line);
            }
            // No row of a device would say why this machine fails.
            let Tally { passed, needed, met, .. } = machine.tally;
            if !passed && (machine.devices.len() < needed || machine.devices.len() == met) {
                let mark = if machine.is_unknown { "?" } else { "no" };
                page.row(file(machine), format!("{mark:3}  {}", devices_that_qualify(machine)));
            }
        }
        let Tally { passed, needed, met, unknown } = self.count_machines();
        let unknown = if unknown > 0 { format!(", {unknown} unknown") } else { String::new() };
        page.line(format!("{}: {met} of {needed} machines pass{unknown}", outcome(passed)));
        page
    }
}

/// A row for each device, with its reasons below it.
fn one_machine(machine: &CheckedMachine) -> Document {
    let mut page = Document::new("Check");
    page.value_column("yes  ".len());
    for device in &machine.devices {
        page.row(mark(device), format!("{} {}", device.filter, device.name));
        let below = page.section("");
        below.value_column("yes    ".len());
        for unmet in &device.unmet {
            below.row("", unmet.to_string());
        }
    }
    page.line(format!("{}: {}", outcome(machine.tally.passed), devices_that_qualify(machine)));
    page
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.only_machine() {
            Some(machine) => one_machine(machine).fmt(f),
            None => self.many_machines().fmt(f),
        }
    }
}

fn mark(device: &CheckedDevice) -> Text {
    if device.unmet.is_empty() {
        Text::from("yes").tone(Tone::Good)
    } else if device.is_unknown() {
        Text::from("?")
    } else {
        Text::from("no").tone(Tone::Bad)
    }
}

fn outcome(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}

fn devices_that_qualify(machine: &CheckedMachine) -> String {
    let Tally { passed, needed, met, .. } = machine.tally;
    let text = format!("{met} of {} devices qualify, {needed} needed", machine.devices.len());
    if machine.is_partial && !passed { text + "; the report is cut short" } else { text }
}

impl Display for Unmet {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.condition, self.found)
    }
}
