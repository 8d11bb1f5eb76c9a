//! A diagnosis for people: the chain, each device's result, the findings and the verdict.

use crate::advice::Advice;
use crate::chain::{Chain, Link, LoadStage};
use crate::diagnosis::{DeviceResult, Diagnosis, Test};
use crate::finding::Finding;
use crate::id::Id;
use crate::program::Program;
use cl_document::{Document, Section, Shape, Text, Tone, counted};
use cl_machine::{Device, Origin, Os};
use cl_views::{for_sharing, health};
use std::fmt::{self, Display, Formatter};

/// Where the values of rows start.
const CHAIN_COLUMN: usize = 16;
const FINDING_COLUMN: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Length {
    /// Notes are brief, and those that need no fix are only counted.
    Short,
    Full,
}

/// The short report. With `{:#}` it has a terminal's escape codes, and a width wraps it.
impl Display for Diagnosis {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.document(Length::Short).fmt(out)
    }
}

impl Diagnosis {
    /// The report with every note in full, as `clinfo-gen doctor -v` prints it.
    pub fn verbose(&self) -> impl Display + use<> {
        self.document(Length::Full)
    }

    /// A report for a bug tracker. It leaves
    /// out UUIDs and the names of users and hosts.
    pub fn to_markdown(&self) -> String {
        let mut page = Document::new("OpenCL diagnosis");
        if self.source == Origin::Sample {
            page.paragraph(Origin::SAMPLE_NOTICE);
        }
        page.paragraph(self.verdict());
        for finding in self.leading_findings().filter(|finding| finding.is_problem()) {
            page.bullet(finding.id.name(), finding.seen.clone());
        }
        self.add_report(page.folded("The chain and all findings"), Length::Full);
        cl_views::add_devices(&mut page, &self.inventory);
        for_sharing(page, self.inventory.devices().flat_map(Device::names)).to_markdown()
    }

    fn document(&self, length: Length) -> Document {
        let mut page = Document::new("OpenCL diagnosis");
        self.add_report(&mut page, length);
        page
    }

    fn add_report(&self, page: &mut Section, length: Length) {
        page.value_column(CHAIN_COLUMN);
        if self.source == Origin::Sample {
            page.line(Origin::SAMPLE_NOTICE);
        }
        if let Some(program) = &self.program {
            add_program(page, program);
        }
        if let Some(system) = &self.system {
            health::system_rows(page, system);
        }
        add_chain(page, &self.chain);
        add_devices(page, &self.devices);
        for &checks in &self.skipped {
            page.row("Not checked", checks);
        }
        health::report_notice(page, &self.inventory);

        let (mut brief, mut harmless) = (Vec::new(), 0);
        for group in self.findings().chunk_by(|_, next| next.explained_by.is_some()) {
            let leader = &group[0];
            if length == Length::Full || leader.is_problem() || leader.id.is_about_program() {
                add_finding(page, leader, &group[1..]);
            } else if leader.needs_fix {
                brief.push(leader);
            } else {
                harmless += 1;
            }
        }
        page.blank();
        for note in brief {
            add_brief_note(page, note);
        }
        if harmless > 0 {
            let line = format!("Notes that need no fix (-v shows them): {harmless}");
            page.line(Text::public(line).tone(Tone::Faint));
        }
        page.line(self.verdict());
    }

    /// Those that no other finding explains.
    fn leading_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings().iter().filter(|finding| finding.explained_by.is_none())
    }

    fn verdict(&self) -> Text {
        let problems = self.leading_findings().filter(|finding| finding.is_problem()).count();
        let notes = self.leading_findings().count() - problems;
        let counts = [
            counted(self.usable_devices, "usable device"),
            counted(problems, "problem"),
            counted(notes, "note"),
        ]
        .join(", ");
        if !self.is_healthy() {
            return Text::public(format!("Not healthy: {counts}.")).tone(Tone::Bad);
        }
        let notes = counted(notes, "note");
        if let Some(doubt) = self.doubt() {
            return Text::public(format!("No problem was found ({notes}), but {doubt}."));
        }
        let untested =
            Vec::from_iter(self.devices.iter().filter(|device| device.test != Test::Passed));
        if untested.is_empty() {
            return Text::public(format!("Healthy: {counts}.")).tone(Tone::Good);
        }
        let mut reasons =
            Vec::from_iter(untested.iter().map(|device| self.why_untested(device.test)));
        reasons.sort_unstable();
        reasons.dedup();
        let place = match self.tested_devices {
            0 => String::new(),
            tested => format!(" on {} of {} devices", untested.len(), untested.len() + tested),
        };
        let reasons = reasons.join(", and ");
        Text::public(format!(
            "No problem was found ({notes}), but no kernel ran{place}, as {reasons}."
        ))
    }

    /// Why a right result from every device that is known would not show that all is well.
    fn doubt(&self) -> Option<&'static str> {
        let program = self.program.as_ref();
        let of_finding = |finding: &Finding| match finding.id {
            Id::ProgramNotSeen => Some("the program's own devices could not be tested"),
            Id::ProgramWithoutOpencl | Id::ProgramTriesNoDriver if program?.has_failed() => {
                Some("the program failed, and was not seen to use OpenCL")
            }
            Id::ProgramWithoutOpencl | Id::ProgramTriesNoDriver => {
                Some("the program was not seen to use OpenCL")
            }
            Id::ProgramFailed => Some("the program failed"),
            _ => None,
        };
        if let Some(doubt) = self.findings().iter().find_map(of_finding) {
            Some(doubt)
        } else if program.is_some_and(|program| !program.passed_over.is_empty()) {
            Some("another process of the program was not judged; name it alone after --")
        } else if program.is_some_and(|program| !program.variables_seen) {
            Some("the program's variables and limits could not be read")
        } else if self.devices.is_empty() {
            Some("no kernel ran, as this is a report that does not tell of every device")
        } else {
            None
        }
    }

    fn why_untested(&self, test: Test) -> &'static str {
        match test {
            Test::Busy => "a device is busy",
            Test::NoCompiler => "a device has no compiler",
            _ if self.system.is_none() => "this is a recording",
            _ => "the test was not asked for",
        }
    }
}

fn add_program(page: &mut Section, program: &Program) {
    let words = Vec::from_iter(program.command.iter().map(|word| Os::current().quoted(word)));
    page.row("Program", format!("{}: {}", words.join(" "), program.ending()));
    for difference in &program.differences {
        page.row("Differs", difference.clone());
    }
    let Some(process) = &program.process else { return };
    let loader = match &program.loader {
        Some(loader) if program.differences.is_empty() && program.variables_seen => {
            format!("{process} took {loader}, and nothing differs from the doctor")
        }
        Some(loader) => format!("{process} took {loader}"),
        None if program.loader_error.is_some() => {
            format!("{process} could not load its OpenCL library")
        }
        None if program.drivers.is_empty() => {
            format!("{process} looked for {} in vain", program.looked_for.join(" and "))
        }
        None => format!("{process} loads drivers itself"),
    };
    page.row("In the program", loader);
    let loaded = program.drivers.iter().filter(|driver| driver.loaded);
    let loaded = Vec::from_iter(loaded.map(|driver| driver.library.as_str()));
    if !loaded.is_empty() {
        page.row("", format!("loaded: {}", loaded.join(", ")));
    }
    for driver in &program.drivers {
        if let Some(error) = &driver.error {
            page.row("", format!("{}: {error}", driver.library));
        }
    }
    if !program.passed_over.is_empty() {
        page.row(
            "Not judged",
            format!(
                "{}, with another OpenCL library, other variables or other limits",
                program.passed_over.join(", ")
            ),
        );
    }
}

fn add_chain(page: &mut Section, chain: &Chain) {
    match (&chain.library, &chain.loader) {
        (Some(library), Some(loader)) => {
            page.row("OpenCL library", format!("{library} ({loader})"))
        }
        _ => page.row("OpenCL library", "none"),
    }
    if let Some(place) = &chain.looks_in {
        page.row("Looks in", place.to_owned());
    }
    let settings: Vec<_> =
        chain.variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if !settings.is_empty() {
        page.row("Variables", settings.join(" "));
    }
    for link in &chain.drivers {
        let source =
            link.registered_by.as_ref().map(|source| format!("{source} -> ")).unwrap_or_default();
        page.row("Driver", format!("{source}{}: {}", link.library, progress(link)));
    }
}

fn progress(link: &Link) -> String {
    let step = match link.step {
        LoadStage::Done => return format!("lists {}", counted(link.devices, "device")),
        LoadStage::Duplicate => return "registered already".into(),
        LoadStage::ReadingTheFile => "reading the file",
        LoadStage::LoadingTheLibrary => "loading the library",
        LoadStage::FindingEntryPoints => "finding its entry points",
        LoadStage::ListingPlatforms => "listing platforms",
        LoadStage::ListingDevices => "listing devices",
        LoadStage::Answering => "answering calls",
    };
    format!("stopped at {step}")
}

/// Neighbours with the same name and result share a row, so that a server's report stays short.
fn add_devices(page: &mut Section, devices: &[DeviceResult]) {
    for alike in devices.chunk_by(|a, b| a.name == b.name && a.sentence == b.sentence) {
        let DeviceResult { name, sentence, usable, .. } = &alike[0];
        let filters = Vec::from_iter(alike.iter().map(|device| device.filter.to_string()));
        let row = Text::from(format!("{} ({name}): {sentence}", filters.join(", ")));
        page.row("Device", if *usable { row } else { row.tone(Tone::Bad) });
    }
}

fn add_finding(page: &mut Section, finding: &Finding, explained: &[Finding]) {
    let title = if finding.is_problem() {
        Text::public(format!("PROBLEM: {}", finding.id)).tone(Tone::Bad)
    } else {
        Text::public(format!("note: {}", finding.id))
    };
    let section = page.section(title);
    section.value_column(FINDING_COLUMN);
    section.row("seen", finding.seen.clone());
    add_quotes(section, finding);
    section.row(if finding.guess { "guess" } else { "means" }, finding.means.clone());
    section.row("fix", fix(finding));
    for other in explained {
        section.row("explains", format!("{}: {}", other.id, other.seen));
        if other.quotes != finding.quotes {
            add_quotes(section, other);
        }
    }
}

fn fix(finding: &Finding) -> Text {
    let shape = if finding.fix_is_command { Shape::Command } else { Shape::Prose };
    Text { shape, ..Text::from(finding.fix.clone()) }
}

fn add_quotes(section: &mut Section, finding: &Finding) {
    for line in &finding.quotes {
        section.row("", format!("> {line}"));
    }
}

fn add_brief_note(page: &mut Section, note: &Finding) {
    page.line(format!("note: {}: {}", note.id, note.seen));
    let details = page.section("");
    details.value_column(FINDING_COLUMN);
    add_quotes(details, note);
    details.row("fix", fix(note));
}
