//! A report for people: the devices, then each file with its logs and its kernels, then a verdict.

use crate::cost::{self, Column};
use crate::log;
use crate::report::{Build, Report};
use cl_document::{Document, Section, Shape, Text, Tone, counted};
use cl_info::{Value, printable};
use cl_machine::{Answer, Answers};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// As in the listing of `--all`.
const KEY_VALUE_COLUMN: usize = 56;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Some(first_file) = self.files().next() else { return Ok(()) };
        self.devices(first_file).fmt(f)?;
        for builds in self.files() {
            writeln!(f)?;
            self.statuses(builds).fmt(f)?;
            for (filters, lines) in self.logs(builds) {
                writeln!(f)?;
                let mut title = self.page();
                title.section("").line(Text::public(format!("Log of {}:", filters.join(", "))));
                title.fmt(f)?;
                // Editors and CI look for a location at the start of a line that is not wrapped.
                for line in lines {
                    writeln!(f, "{}", printable(&line.replace('\t', " ")))?;
                }
            }
            let kernels = self.kernels(builds);
            if !kernels.blocks.is_empty() {
                writeln!(f)?;
                kernels.fmt(f)?;
            }
        }
        writeln!(f)?;
        self.verdict().fmt(f)
    }
}

impl Report {
    /// A page whose rows have room for a filter string as their label.
    fn page(&self) -> Document {
        let builds = self.files().next().unwrap_or_default();
        let widest = builds.iter().map(|build| self.filter(build).len()).max();
        let mut page = Document::new("Build");
        page.value_column(widest.unwrap_or(0) + 4);
        page
    }

    fn filter(&self, build: &Build) -> String {
        self.device(build).1.id.to_string()
    }

    fn devices(&self, builds: &[Build]) -> Document {
        let mut page = self.page();
        let rows = page.section("Devices");
        for build in builds {
            let (platform, device) = self.device(build);
            let name = device.marketing_name().unwrap_or(device.name());
            rows.row(self.filter(build), format!("{name}, on {}", platform.name()));
        }
        page
    }

    fn statuses(&self, builds: &[Build]) -> Document {
        let mut page = self.page();
        let rows = page.section(builds[0].file.clone());
        for build in builds {
            let status = match build.reason() {
                Some(reason) => Text::from(format!("{}: {reason}", build.status())).tone(Tone::Bad),
                None => {
                    let kernels = counted(build.kernels.len(), "kernel");
                    Text::public(format!("built, {kernels}")).tone(Tone::Good)
                }
            };
            rows.row(self.filter(build), status);
            // These faults cost only a key or a release, and the status has the one that ended it.
            for failure in build.faults.iter().map(|fault| fault.failure()) {
                if !build.reason().is_some_and(|reason| failure.text().ends_with(&reason)) {
                    rows.row("", Text::from(failure.text()).tone(Tone::Bad));
                }
            }
        }
        page
    }

    /// Each different log, with the devices that wrote it.
    fn logs<'a>(&self, builds: &'a [Build]) -> Vec<(Vec<String>, Vec<&'a str>)> {
        let mut logs: Vec<(Vec<String>, Vec<&str>)> = Vec::new();
        for build in builds {
            let lines = if self.options.all {
                build.log.lines().collect()
            } else {
                log::messages(&build.log)
            };
            match logs.iter_mut().find(|(_, other)| *other == lines) {
                Some((filters, _)) => filters.push(self.filter(build)),
                None if lines.is_empty() => {}
                None => logs.push((vec![self.filter(build)], lines)),
            }
        }
        logs
    }

    fn kernels(&self, builds: &[Build]) -> Document {
        let mut by_name = BTreeMap::<&str, Vec<Column>>::new();
        for build in builds {
            for kernel in &build.kernels {
                let column = Column { device: self.device(build).1, kernel };
                by_name.entry(&kernel.keys.name).or_default().push(column);
            }
        }
        let mut page = self.page();
        if by_name.is_empty() && !self.options.all {
            return page;
        }
        let file = page.section("");
        for (name, columns) in &by_name {
            kernel(file, name, columns);
        }
        if self.options.all {
            for build in builds {
                every_key(file, &self.filter(build), build);
            }
        }
        page
    }

    fn verdict(&self) -> Document {
        let mut page = self.page();
        let mut reasons = Vec::new();
        for missing in &self.missing {
            reasons.push(match &missing.kernel {
                Some(name) => (missing.filter.clone(), format!("no file has a kernel {name:?}")),
                None => (missing.filter.clone(), "no file has a kernel to check".into()),
            });
        }
        let (mut checked, mut met, mut warnings) = (0, 0, Vec::new());
        for build in &self.builds {
            for kernel in &build.kernels {
                for why in cost::obstacles(Column { device: self.device(build).1, kernel }) {
                    warnings.push((
                        self.filter(build),
                        format!("{}, {}: {why}", build.file, kernel.keys.name),
                    ));
                }
                checked += 1;
                met += usize::from(kernel.unmet.is_empty());
                for unmet in &kernel.unmet {
                    let reason = format!("{}, {}: {unmet}", build.file, kernel.keys.name);
                    reasons.push((self.filter(build), reason));
                }
            }
        }
        for (title, lines) in [("Cannot be launched", &warnings), ("Not met", &reasons)] {
            if !lines.is_empty() {
                let rows = page.section(title);
                for (filter, line) in lines {
                    rows.row(filter.clone(), line.clone());
                }
                page.blank();
            }
        }

        let built = self.builds.iter().filter(|build| build.is_built()).count();
        let (word, tone) =
            if self.passed() { ("passed", Tone::Good) } else { ("failed", Tone::Bad) };
        let mut line = format!("{word}: {built} of {} built", self.builds.len());
        if !self.options.checks.is_empty() {
            line += &format!(", and the checks hold for {met} of {}", counted(checked, "kernel"));
        }
        if !warnings.is_empty() {
            line += "; not every kernel can be launched";
        }
        if self.has_faults() {
            line += "; a driver crashed or stalled";
        }
        page.line(Text::public(line).tone(tone));
        page
    }
}

fn kernel(file: &mut Section, name: &str, columns: &[Column]) {
    let items = |text: String| Text { shape: Shape::Items, ..Text::from(text) };
    let signatures = Vec::from_iter(columns.iter().map(|column| cost::signature(column.kernel)));
    let first = signatures.iter().flatten().next();
    let title = match (first, cost::argument_count(columns[0].kernel)) {
        (Some(signature), _) => signature.clone(),
        (None, Some(count)) => format!("{name}({})", counted(count, "argument")),
        (None, None) => name.into(),
    };
    let rows = file.section(items(title));
    for (column, signature) in columns.iter().zip(&signatures) {
        if let Some(other) = signature.as_ref().filter(|&other| Some(other) != first) {
            rows.line(items(format!("on {}: {other}", column.device.id)).tone(Tone::Faint));
        }
    }
    rows.table(cost::table(columns));
}

fn every_key(file: &mut Section, filter: &str, build: &Build) {
    let mut list = |subject: String, all: &[&Answers]| {
        if all.iter().any(|answers| !answers.is_empty()) {
            let rows = file.section(format!("{filter}, {subject}"));
            rows.value_column(KEY_VALUE_COLUMN);
            all.iter().for_each(|answers| cl_views::keys(rows, answers));
        }
    };
    list("program".into(), &[&shortened(&build.program), &shortened(&build.build)]);
    for keys in build.kernels.iter().map(|kernel| &kernel.keys) {
        list(keys.name.clone(), &[&keys.answers, &keys.work_group, &keys.sub_group]);
        for (index, argument) in keys.arguments.iter().enumerate() {
            list(format!("{}, argument {index}", keys.name), &[argument]);
        }
    }
}

/// With a size in place of each source, module and log.
fn shortened(answers: &Answers) -> Answers {
    let mut short = answers.clone();
    for (key, answer) in answers.iter().filter(|(key, _)| key.is_large()) {
        let size = match answer.value() {
            Ok(Value::Text(text)) => text.len(),
            Ok(Value::Bytes(bytes)) => bytes.len(),
            _ => continue,
        };
        let outcome = Ok(Value::Reference(format!("{size} bytes")));
        short.insert(key.id(), Answer { outcome, raw: None });
    }
    short
}
