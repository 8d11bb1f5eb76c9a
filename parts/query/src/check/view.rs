//! A verdict, for people and as JSON.

use super::causes::ConditionCount;
use super::{CheckedDevice, CheckedMachine, Outcome, Tally, Unmet, Verdict};
use cl_document::{Document, Section, Text, Tone};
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
            #[serde(skip_serializing_if = "Option::is_none")]
            files: Option<Vec<&'a CheckedMachine>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            conditions: Option<Vec<ConditionCount<'a>>>,
        }
        let is_of_files = self.only_machine().is_none();
        json::pretty(&Json {
            source: self.origin,
            tally: self.only_machine().map_or(self.count_machines(), |machine| machine.tally),
            devices: self.shown().flat_map(|machine| &machine.devices).collect(),
            files: is_of_files.then(|| self.shown().collect()),
            conditions: is_of_files.then(|| self.causes().conditions),
        })
    }

    fn shown(&self) -> impl Iterator<Item = &CheckedMachine> {
        let machines = self.machines.iter();
        machines.filter(|machine| !self.shows_only_failing || machine.outcome == Outcome::Fail)
    }

    /// A row for each device, with its reasons below it.
    fn one_machine(&self, machine: &CheckedMachine) -> Document {
        let mut page = Document::new("Check");
        for shown in self.shown() {
            devices_with_reasons(&mut page, shown, 0);
        }
        page.line(format!("{}: {}", outcome(machine.tally.passed), devices_that_qualify(machine)));
        page
    }

    /// `width` is a terminal's.
    fn many_machines(&self, width: Option<usize>) -> Document {
        let mut page = Document::new("Check");
        let widest = self.shown().map(|machine| file(machine).chars().count()).max();
        let column = widest.unwrap_or(0).min(MAX_FILE_COLUMN) + 2;
        page.value_column(column);
        let has_room = width.is_none_or(|width| column <= width / 3);
        for machine in self.shown() {
            if has_room {
                devices_beside_their_file(&mut page, machine);
            } else {
                page.line(file(machine));
                let below = page.section("");
                devices_with_reasons(below, machine, 2);
                if let Some(reason) = reason_beyond_devices(machine) {
                    below.row(mark(machine.outcome), reason);
                }
            }
        }
        self.add_causes(&mut page);
        let Tally { passed, needed, met, unknown } = self.count_machines();
        let (fail, machines) =
            (needed - met - unknown, if needed == 1 { "machine" } else { "machines" });
        page.line(format!(
            "{}: of {needed} {machines}, {met} pass, {fail} fail, {unknown} unknown",
            outcome(passed)
        ));
        page
    }

    fn add_causes(&self, page: &mut Section) {
        let causes = self.causes();
        let mut rows = Vec::new();
        for ConditionCount { condition, fail, unknown } in causes.conditions {
            let unknown = if unknown > 0 { format!(" ({unknown} unknown)") } else { String::new() };
            rows.push((fail, format!("{condition}{unknown}")));
        }
        let others = [
            (causes.only_together, "the conditions together, and none of them alone"),
            (causes.too_few_devices, "having too few devices"),
        ];
        rows.extend(others.iter().filter(|row| row.0 > 0).map(|&(count, why)| (count, why.into())));
        let Some(digits) = rows.iter().map(|(count, _)| count.to_string().len()).max() else {
            return;
        };
        let section = page.section("Machines shut out by");
        section.value_column(digits + 4);
        for (count, cause) in rows {
            section.row(format!("{count:digits$}"), cause);
        }
    }
}

/// `indent` is that of `section`.
fn devices_with_reasons(section: &mut Section, machine: &CheckedMachine, indent: usize) {
    section.value_column(indent + "yes  ".len());
    for device in &machine.devices {
        section.row(mark(device.outcome()), format!("{} {}", device.filter, device.name));
        let below = section.section("");
        below.value_column(indent + "yes    ".len());
        for unmet in &device.unmet {
            below.row("", unmet.to_string());
        }
    }
}

/// One line for each device, so that grep finds a file, a name and a reason together.
fn devices_beside_their_file(page: &mut Section, machine: &CheckedMachine) {
    for device in &machine.devices {
        let mut line =
            format!("{:3}  {} {}", mark(device.outcome()).string, device.filter, device.name);
        if !device.unmet.is_empty() {
            let reasons = Vec::from_iter(device.unmet.iter().map(Unmet::to_string));
            line += &format!(" ({})", reasons.join("; "));
        }
        page.row(file(machine), line);
    }
    if let Some(reason) = reason_beyond_devices(machine) {
        page.row(file(machine), format!("{:3}  {reason}", mark(machine.outcome).string));
    }
}

/// For a machine whose outcome the rows of its devices do not explain.
fn reason_beyond_devices(machine: &CheckedMachine) -> Option<String> {
    let has_too_few = machine.devices.len() < machine.tally.needed;
    let may_have_more = machine.is_partial && machine.outcome == Outcome::Unknown;
    (has_too_few || may_have_more).then(|| devices_that_qualify(machine))
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.only_machine() {
            Some(machine) => self.one_machine(machine).fmt(f),
            None => self.many_machines(f.width().filter(|&width| width > 0)).fmt(f),
        }
    }
}

fn file(machine: &CheckedMachine) -> String {
    machine.file.clone().unwrap_or_default()
}

fn mark(outcome: Outcome) -> Text {
    match outcome {
        Outcome::Pass => Text::from("yes").tone(Tone::Good),
        Outcome::Unknown => Text::from("?"),
        Outcome::Fail => Text::from("no").tone(Tone::Bad),
    }
}

fn outcome(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}

fn devices_that_qualify(machine: &CheckedMachine) -> String {
    let Tally { passed, needed, met, .. } = machine.tally;
    let text = format!("{met} of {} devices qualify, {needed} needed", machine.devices.len());
    if machine.is_partial && !passed {
        text + "; the report may not tell of every such device"
    } else {
        text
    }
}

impl Display for Unmet {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.condition, self.found)
    }
}
