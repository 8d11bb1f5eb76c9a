//! From the lines of a text to the dump that its report describes.

use super::labels::{Field, Label};
use super::layout::{Layout, Owner, Row};
use super::outline::Outline;
use super::rows::{self, Entry};
use crate::clinfo::spelling::abi;
use crate::pasted::lines::{End, Line};
use crate::pasted::wrapping::{Shape, unwrap};
use cl_dump::schema::{Dump, Library};
use cl_dump::{Answer, Answers, Import, Kind};
use cl_info::{Value, platform};

/// How many of the lines are rows of the layout that has the most.
pub fn count_rows(lines: &[Line]) -> usize {
    likeliest_layouts(lines).first().map_or(0, |&(_, count)| count)
}

fn likeliest_layouts(lines: &[Line]) -> Vec<(Layout, usize)> {
    let count =
        |layout: Layout| lines.iter().filter(|line| layout.row(&line.text).is_some()).count();
    let mut layouts = Layout::ALL.map(|layout| (layout, count(layout))).to_vec();
    // `Collapsed` takes prose for rows more easily, so it needs a clear lead.
    layouts.sort_by_key(|&(layout, count)| {
        std::cmp::Reverse(if layout == Layout::Collapsed { count / 2 } else { count })
    });
    layouts.retain(|&(_, count)| count > 0);
    layouts
}

/// The longest report in the text, or `None` if it has none.
pub fn read(lines: &[Line]) -> Result<Option<Dump>, String> {
    for (layout, _) in likeliest_layouts(lines) {
        let lines = unwrap(lines, |line| match layout.row(line) {
            Some(row) if row.value.is_empty() && row.label.field().is_some() => Shape::Label,
            Some(_) => Shape::Row,
            None => Shape::Other,
        });
        let entries = rows::entries(layout, &lines);
        let (overviews, reports): (Vec<_>, Vec<_>) =
            rows::reports(&entries).partition(|report| is_our_overview(report));
        if reports.is_empty() && !overviews.is_empty() {
            return Err(
                "this is clinfo-gen's overview, which rounds its values; on that machine, \
                 run `clinfo-gen --json` or `clinfo-gen --all`"
                    .into(),
            );
        }
        // Of several that are as long, this is the first.
        let Some(&longest) = reports.iter().rev().max_by_key(|report| report.len()) else {
            continue;
        };
        let mut reader = Reader::new(layout);
        reader.read(longest)?;
        let end = longest.last().map_or(0, |entry| entry.line.number);
        let after = lines.iter().filter(|line| line.number > end).take(4);
        let crashes = Vec::from_iter(after.filter(|line| line.is_crash()).map(|it| it.text.trim()));
        reader.import.aborted = (!crashes.is_empty()).then(|| crashes.join("\n"));
        for other in reports.iter().filter(|&&report| !std::ptr::eq(report, longest)) {
            reader.import.pass_over(&other[0].line.place(), "another report starts here");
        }
        if let Some(dump) = reader.finish(longest) {
            return Ok(Some(dump));
        }
    }
    Ok(None)
}

/// It has many of clinfo's labels, but also a filter string above each device.
fn is_our_overview(report: &[Entry]) -> bool {
    report.iter().any(|entry| {
        let line = entry.line.text.trim();
        entry.row.is_none() && line.starts_with("Device ") && line.contains("(opencl:")
    })
}

struct Reader<'a> {
    layout: Layout,
    import: Import,
    dump: Dump,
    outline: Outline<'a>,
    /// Within the part on the NULL platform, or on devices that the machine does not have.
    is_aside: bool,
    has_answers: bool,
}

impl<'a> Reader<'a> {
    fn new(layout: Layout) -> Self {
        Self {
            layout,
            import: Import::new(layout.format()),
            dump: Dump::empty(),
            outline: Outline::default(),
            is_aside: false,
            has_answers: false,
        }
    }

    fn read(&mut self, mut entries: &[Entry<'a>]) -> Result<(), String> {
        while let Some(entry) = entries.first() {
            let lines = match entry.row {
                Some(row) => self.read_row(row, entries)?,
                None => self.pass_over(entry.line),
            };
            entries = &entries[lines..];
        }
        Ok(())
    }

    /// Returns the number of lines that it took, which is one.
    fn pass_over(&mut self, line: &Line) -> usize {
        self.import.is_cut_short |= line.is_elision() || line.end != End::Whole;
        self.import.pass_over(&line.place(), line.text.trim());
        1
    }

    /// Reads the row that is the first of `entries`, and returns the number of lines that it took.
    fn read_row(&mut self, row: Row<'a>, entries: &[Entry<'a>]) -> Result<usize, String> {
        let count = row.value.trim_end().parse().ok();
        match (row.label, row.label.field(), count) {
            (_, Some(field), _) => return self.read_keys(row, field, entries),
            (Label::PlatformCount, _, Some(_)) => self.outline.platform_count = count,
            (Label::DeviceCount, _, Some(count)) => self.outline.count_devices(count)?,
            (Label::Aside, ..) => self.is_aside = true,
            (Label::Skip, ..) => {}
            (Label::Bit(_), ..) if self.is_aside => {}
            _ => return Ok(self.pass_over(entries[0].line)),
        }
        Ok(1)
    }

    fn read_keys(
        &mut self,
        row: Row<'a>,
        field: Field,
        entries: &[Entry<'a>],
    ) -> Result<usize, String> {
        let (tool, line) = (self.layout.tool(), entries[0].line);
        let is_heading = self.is_heading(row, field, entries);
        self.is_aside &= !is_heading;
        if self.is_aside && field.kind != Kind::Loader {
            return Ok(1);
        }

        if crate::clinfo::spelling::is_failed_build(row.value.trim_end()) {
            self.import.failed_build = Some(row.value.trim_end().into());
            return Ok(1);
        }
        let reading = rows::read(tool, row, entries, self.announced_length(row));
        let is_clear = self.has_its_end(row, field, line)
            && !tool.is_unclear(field.key, self.outline.platform_name());
        // A table that has no rows hides nothing.
        let answers = reading.answers.filter(|answers| is_clear || answers.is_empty());
        let is_first = tool.is_first(field.key) && self.layout != Layout::Raw;
        if is_heading {
            self.outline.open_section()?;
        } else if answers.is_some() || is_first {
            self.outline.make_room(row, field, is_first)?;
        }
        match answers {
            Some(answers) => self.keep(answers, is_heading)?,
            None => _ = self.pass_over(line),
        }
        Ok(reading.lines)
    }

    fn keep(&mut self, answers: Vec<(Field, Answer)>, is_heading: bool) -> Result<(), String> {
        for (field, answer) in answers {
            self.has_answers = true;
            if is_heading {
                self.outline.name_section(answer);
            } else if field.kind == Kind::Loader {
                let blank = || Library::new("unknown", Answers::new(Some(Kind::Loader), abi()));
                self.dump.loader.get_or_insert_with(blank).answers.insert(field.key.id(), answer);
            } else {
                self.outline.insert(field, answer);
            }
        }
        Ok(())
    }

    /// Whether the row is the platform's name above its devices.
    fn is_heading(&self, row: Row, field: Field, entries: &[Entry]) -> bool {
        if field.kind != Kind::Platform || field.key.id() != platform::NAME.info().id() {
            return false;
        }
        if self.layout == Layout::Raw || self.layout == Layout::List {
            return row.owner == Owner::Heading;
        }
        let next = entries[1..].iter().find_map(|entry| entry.row).map(|next| next.label);
        match next.and_then(Label::field) {
            _ if matches!(next, Some(Label::DeviceCount)) => true,
            _ if self.is_aside => false,
            Some(next) if next.is_of_device() => true,
            Some(next) if next.kind == Kind::Platform && next.key.id() != field.key.id() => false,
            _ => self.outline.expects_section_of(row.value.trim_end()),
        }
    }

    /// How many items the device has said that this row's list has.
    fn announced_length(&self, row: Row) -> Option<usize> {
        let Label::Items { count, .. } = row.label else { return None };
        match self.outline.latest_device()?.answers.value(count.key)? {
            Value::Integer(length) => usize::try_from(*length).ok(),
            _ => None,
        }
    }

    /// Whether the value is known not to have been cut off.
    fn has_its_end(&self, row: Row, field: Field, line: &Line) -> bool {
        match line.end {
            End::Whole => true,
            End::AtMargin => false,
            // An editor may save a whole report with no newline. AMD ends its lists with a space.
            End::NoNewline => {
                let is_open_list = field.key.split("").is_some() && !row.value.ends_with(' ');
                self.layout == Layout::List
                    || self.layout.tool().is_last(field.key) && !is_open_list
            }
        }
    }

    /// `None` if the rows gave nothing, and so were only words that look like labels.
    fn finish(mut self, report: &[Entry]) -> Option<Dump> {
        if !self.has_answers && self.outline.platform_count.is_none() {
            return None;
        }
        self.import.is_cut_short |= if self.layout == Layout::List {
            // The tree has another branch for a platform's last device.
            let ends_early = report.last()?.line.text.trim_start().starts_with('+');
            ends_early || report[0].row?.owner != Owner::Heading
        } else {
            !self.outline.is_whole()
        };
        self.dump.platforms = self.outline.into_platforms();
        self.dump.import = Some(self.import);
        Some(self.dump)
    }
}
