//! From the headings and rows of a listing or an overview to a dump.

use super::labels::Style;
use super::layout::{self, Entry, Heading, Item, Role};
use super::values::{self, FormatTable};
use crate::Found;
use crate::clinfo::abi;
use crate::clinfo::text::values::proves_itself;
use crate::pasted::evidence::{Census, Evidence};
use crate::pasted::lines::Line;
use crate::pasted::marks::{LONGEST_VALUE, is_damaged};
use cl_dump::schema::{Device, Dump, Library, Object, Platform};
use cl_dump::{Answer, Answers, Backend, Import, Kind, ReportFormat, Status, limits};
use cl_info::{KeyInfo, ValueKind};
use std::collections::HashMap;
use std::ops::Range;

/// The listing or the overview among the lines, or `None` if they have none.
pub fn read(style: Style, lines: &[Line]) -> Result<Option<Found>, String> {
    // A part of an overview that has no heading at all is about one device.
    let is_heading = |line: &Line| Heading::parse(&line.text, style).is_some();
    let implied = (style == Style::Overview && !lines.iter().any(is_heading))
        .then_some(Heading::Device { platform: 0, index: 0, filter: "opencl:" });
    let (entries, spans) = layout::entries(style, lines, implied);
    let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Ok(None) };
    let own_lines = first.lines.start..last.lines.end;
    let is_filled = spans.iter().any(|span| span.lines.len() > 1);

    let mut blocks = Vec::from_iter(implied.map(|heading| (heading, 0..0)));
    for (at, entry) in entries.iter().enumerate() {
        match (entry.item, blocks.last_mut()) {
            (Item::Heading(heading), _) => blocks.push((heading, at + 1..at + 1)),
            (_, Some((_, rows))) => rows.end += 1,
            (_, None) => {}
        }
    }
    limits::HEADINGS.check(blocks.len())?;
    let format =
        if style == Style::Listing { ReportFormat::Listing } else { ReportFormat::Overview };
    let mut reader = Reader {
        style,
        entries: &entries,
        evidence: Evidence::new(lines, spans, is_filled),
        census: Census::Open,
        announced: None,
        dump: Dump::empty(),
        import: Import::new(format),
        problems: HashMap::new(),
        key_count: 0,
    };
    reader.take_census(&blocks);
    let mut unmade_of = (0, 0);
    for (heading, rows) in blocks {
        if let Heading::NotMade { device } = heading {
            unmade_of = device;
        }
        reader.read(heading, rows, unmade_of);
    }
    let has_end = reader.has_end();
    let has_line = |start| lines.iter().any(|line| line.text.trim_start().starts_with(start));
    // The start of the notice is enough, as a narrow terminal wraps it.
    let is_of_partial_report = has_line(&Import::PARTIAL_NOTICE[..28]);
    let Reader { mut dump, mut import, evidence, census, key_count, .. } = reader;
    import.is_cut_short |=
        census != Census::Complete || !has_end || evidence.is_excerpt() || is_of_partial_report;
    dump.provisional = has_line("Each driver was asked alone");
    dump.import = Some(import);
    // One or two labels alone may be prose, and a Markdown report has its problems twice.
    let is_report =
        key_count > if implied.is_some() { 2 } else { 0 } || has_end && census == Census::Complete;
    Ok(is_report.then_some(Found { dump, lines: own_lines, has_end }))
}

struct Reader<'a> {
    style: Style,
    entries: &'a [Entry<'a>],
    evidence: Evidence<'a>,
    census: Census,
    /// How many platforms OpenCL has. Those of other backends come after them.
    announced: Option<usize>,
    dump: Dump,
    import: Import,
    /// What the top of the listing says went wrong with each library.
    problems: HashMap<(Role, String), Option<String>>,
    key_count: usize,
}

impl<'a> Reader<'a> {
    fn count(&self, at: usize) -> Option<usize> {
        let count = self.entries[at].value.parse().ok();
        let is_followed = at + 1 < self.entries.len() && self.evidence.has_its_end(at);
        count.filter(|&count| count == 0 || is_followed)
    }

    fn take_census(&mut self, blocks: &[(Heading, Range<usize>)]) {
        // For each platform, how many devices it announces, and how many it has.
        let mut platforms: Vec<(usize, Option<usize>, usize)> = Vec::new();
        for (heading, rows) in blocks {
            match (*heading, platforms.last_mut()) {
                (Heading::Start, _) => self.announced = self.count(rows.start - 1),
                (Heading::Platform { index, .. }, _) => {
                    let is_count = |&at: &usize| matches!(self.entries[at].item, Item::DeviceCount);
                    let has_failed = |at: usize| self.entries[at].value.starts_with("error: ");
                    let count = rows.clone().find(is_count);
                    let count =
                        count.and_then(|at| if has_failed(at) { Some(0) } else { self.count(at) });
                    platforms.push((index, count, 0));
                }
                (Heading::Device { platform, .. }, Some((index, _, found)))
                    if *index == platform =>
                {
                    *found += 1;
                }
                (Heading::Device { .. }, _) => platforms.push((usize::MAX, None, 1)),
                _ => {}
            }
        }
        let has_every_platform = self.announced.is_some_and(|count| count <= platforms.len());
        if has_every_platform && platforms.iter().all(|&(_, count, found)| count == Some(found)) {
            self.census = Census::Complete;
        } else if self.announced.is_some() && self.has_end() {
            self.census = Census::Thinned;
        }
    }

    /// Listings of earlier releases have no last line, but end with the last row of a block.
    fn has_end(&self) -> bool {
        let is_last_key = |key: &KeyInfo| {
            let mut commands = Kind::ALL.iter().filter_map(|kind| kind.command());
            commands.any(|command| command.keys().last().is_some_and(|it| it.name() == key.name()))
        };
        match self.entries.last().map(|entry| entry.item) {
            Some(Item::Heading(Heading::End)) => true,
            Some(Item::Key(key)) => self.style == Style::Listing && is_last_key(key),
            Some(Item::DeviceCount | Item::Heading(Heading::Unmade(_))) => {
                self.style == Style::Listing
            }
            _ => false,
        }
    }

    /// Reads one block. `unmade_of` is the device that the latest `not made` heading named.
    fn read(&mut self, heading: Heading<'a>, rows: Range<usize>, unmade_of: (usize, usize)) {
        // Nothing counts the objects, so nothing proves that a gap stays within one.
        let is_counted = matches!(heading, Heading::Platform { .. } | Heading::Device { .. });
        let census = if is_counted { self.census } else { Census::Open };
        let is_foreign = |&at: &usize| {
            at > 0 && !self.evidence.belongs(at, census)
                || matches!(self.entries[at].item, Item::Misplaced)
        };
        let end = rows.clone().find(is_foreign).unwrap_or(rows.end);
        let (own, title) = (rows.start..end, rows.start.saturating_sub(1));
        for at in end..rows.end {
            self.lose(at);
        }
        let answers = self.answers(heading.kind(), own.clone());
        let is_placed = match heading {
            Heading::Start | Heading::End | Heading::NotMade { .. } => true,
            Heading::Problem(role, name, status) => self.problem(role, name, status, title),
            Heading::Library(role, name, status) => self.library(role, name, status, answers, own),
            Heading::Platform { index, driver } => self.platform(index, driver, answers, own),
            Heading::Device { platform, index, filter } => {
                self.device(platform, Device::new(index, answers), filter)
            }
            Heading::Object { device, .. } => {
                let formats = self.image_formats(own, end == rows.end);
                self.object(device, heading.kind(), Object { formats, ..Object::new(answers) })
            }
            Heading::Unmade(kind) => {
                let log = self.evidence.strays(title).iter().take_while(|it| !it.follows_blank);
                let mut reason = self.entries[title].value.clone();
                reason.extend(log.flat_map(|line| ["\n", line.text.trim()]));
                let object = Object { not_made: Some(reason), ..Object::new(answers) };
                self.object(unmade_of, Some(kind), object)
            }
        };
        if !is_placed {
            self.pass_over(&self.evidence.lines(title)[0]);
        }
    }

    fn pass_over(&mut self, line: &Line) {
        self.import.pass_over(&line.place(), line.text.trim());
    }

    /// For a row that nothing proves whole, or that could be any block's.
    fn lose(&mut self, at: usize) {
        self.import.is_cut_short = true;
        self.pass_over(&self.evidence.lines(at)[0]);
    }

    fn answers(&mut self, kind: Option<Kind>, rows: Range<usize>) -> Answers {
        let mut answers = Answers::new(kind, abi());
        for at in rows {
            let Entry { item, value } = &self.entries[at];
            let pairs = match *item {
                Item::Key(key) => vec![(key, &**value)],
                Item::Cells(keys) if value.split_whitespace().count() == keys.len() => {
                    keys.iter().copied().zip(value.split_whitespace()).collect()
                }
                _ => Vec::new(),
            };
            for (key, text) in pairs {
                if answers.get(key.id()).is_some() {
                    self.lose(at);
                } else if let Some(answer) = self.answer(at, key, text) {
                    answers.insert(key.id(), answer);
                    self.key_count += 1;
                }
            }
            let strays = if at + 1 < self.entries.len() { self.evidence.strays(at) } else { &[] };
            for line in strays.iter().filter(|line| !line.text.contains("`clinfo-gen doctor`")) {
                self.pass_over(line);
            }
        }
        answers
    }

    fn answer(&mut self, at: usize, key: &'static KeyInfo, text: &str) -> Option<Answer> {
        let answer = match self.style {
            _ if text.len() > LONGEST_VALUE => None,
            Style::Listing => values::exact(key, text),
            Style::Overview if values::is_in_overview(key) => values::readable(key, text),
            Style::Overview => return None,
        };
        if self.evidence.is_joined(at)
            || !self.is_proven(at, key, text)
            || answer.is_none() && is_damaged(text) && !key.name().starts_with("CL_PROGRAM_")
        {
            self.lose(at);
            return None;
        }
        if answer.is_none() && text != values::NONE {
            self.pass_over(&self.evidence.lines(at)[0]);
        }
        answer
    }

    /// Whether the value is known not to have lost its end.
    fn is_proven(&self, at: usize, key: &KeyInfo, text: &str) -> bool {
        let evidence = &self.evidence;
        let is_closed = proves_itself(key, text) && values::failure(text).is_none();
        if is_closed || [values::NONE, "error: CL_INVALID_VALUE"].contains(&text) {
            return true;
        }
        let is_one_word =
            matches!(key.value_kind(), ValueKind::Number | ValueKind::Version | ValueKind::Enum(_))
                && !key.is_list()
                && !text.contains(' ');
        // The gap may be the indent of a line that was joined to this one, and then clipped.
        if text.contains("  ")
            && self.style == Style::Overview
            && evidence.is_excerpt()
            && evidence.is_at_margin(at)
        {
            return false;
        }
        if !is_one_word {
            // We may have wrapped it.
            return evidence.is_whole_list(at) && (!text.is_empty() || evidence.may_be_empty(at));
        }
        // A whole text has gaps too, where a key was not known.
        let is_intact = self.census == Census::Complete && self.has_end() && !evidence.is_excerpt();
        evidence.is_whole(at)
            || is_intact && at + 1 < self.entries.len() && evidence.has_its_end(at)
    }

    /// The values of those of `rows` that are such an item.
    fn value_of(
        &self,
        rows: Range<usize>,
        is_wanted: fn(&Item) -> bool,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries[rows].iter().filter(move |it| is_wanted(&it.item)).map(|it| &*it.value)
    }

    /// The overview has no other word on a library that failed.
    fn problem(&mut self, role: Role, name: &str, status: Status, title: usize) -> bool {
        let lines = self.evidence.strays(title).iter().take_while(|line| !line.follows_blank);
        let is_detail = |line: &&str| {
            !line.starts_with("registered by ") && !line.starts_with("it last printed: ")
        };
        let detail =
            Vec::from_iter(lines.map(|line| line.text.trim()).filter(is_detail)).join("\n");
        let library =
            Library { status, detail: Some(detail), ..Library::new(name, Answers::default()) };
        if self.style == Style::Overview {
            self.add_library(role, library);
        } else {
            self.problems.insert((role, name.to_owned()), library.detail);
        }
        true
    }

    fn library(
        &mut self,
        role: Role,
        name: &str,
        status: Status,
        answers: Answers,
        rows: Range<usize>,
    ) -> bool {
        let mut library = Library { status, ..Library::new(name, answers) };
        library.detail = self.problems.remove(&(role, name.to_owned())).flatten();
        library.registered_by = self
            .value_of(rows.clone(), |it| matches!(it, Item::RegisteredBy))
            .next()
            .map(Into::into);
        library
            .messages
            .extend(self.value_of(rows, |it| matches!(it, Item::Printed)).map(Into::into));
        self.add_library(role, library);
        true
    }

    fn add_library(&mut self, role: Role, library: Library) {
        match role {
            // In the overview, the keys of a loader that failed come after its problem.
            Role::Loader => match &mut self.dump.loader {
                Some(loader) => loader.answers = library.answers,
                None => self.dump.loader = Some(library),
            },
            Role::Layer => self.dump.layers.push(library),
            Role::Driver => self.dump.drivers.push(library),
        }
    }

    fn platform(
        &mut self,
        index: usize,
        driver: Option<usize>,
        answers: Answers,
        rows: Range<usize>,
    ) -> bool {
        let is_next = self.dump.platforms.last().is_none_or(|last| last.index < index);
        let devices_error = self
            .value_of(rows, |it| matches!(it, Item::DeviceCount | Item::DevicesError))
            .filter(|text| text.parse::<usize>().is_err())
            .find_map(values::failure);
        // An excerpt may have lost a driver, so that the number would name another.
        let is_listed =
            |&driver: &usize| driver < self.dump.drivers.len() && !self.evidence.is_excerpt();
        let driver = driver.filter(is_listed);
        if is_next {
            self.dump.platforms.push(Platform {
                index,
                driver,
                answers,
                devices_error,
                devices: Vec::new(),
            });
        }
        is_next
    }

    fn device(&mut self, platform: usize, mut device: Device, filter: &str) -> bool {
        let platforms = &mut self.dump.platforms;
        // The text does not say enough of another backend's library to bring it back.
        if !filter.starts_with(Backend::OpenCl.name())
            && (!filter.is_empty() || self.announced <= Some(platform))
        {
            platforms.pop_if(|last| last.index == platform && last.devices.is_empty());
            self.import.is_cut_short |= filter.is_empty();
            return false;
        }
        if platforms.last().is_none_or(|last| last.index < platform) {
            let answers = Answers::new(Some(Kind::Platform), abi());
            platforms.push(Platform::new(platform, answers, Vec::new()));
        }
        let Some(owner) = platforms.last_mut().filter(|last| last.index == platform) else {
            return false;
        };
        let is_next = owner.devices.last().is_none_or(|last| last.index < device.index);
        if is_next {
            device.filter = filter.into();
            device.answers.hide_what_is_not_valid();
            owner.devices.push(device);
        }
        is_next
    }

    /// The table, if it has all of its lines.
    fn image_formats(
        &mut self,
        rows: Range<usize>,
        is_unbroken: bool,
    ) -> Vec<cl_dump::ImageFormats> {
        let mut table = FormatTable::default();
        for at in rows.filter(|&at| matches!(self.entries[at].item, Item::ImageFormats)) {
            let is_whole = is_unbroken && self.evidence.is_whole_list(at);
            if !is_whole || table.add(&self.entries[at].value).is_none() {
                self.lose(at);
                return Vec::new();
            }
        }
        table.into_rows()
    }

    fn object(
        &mut self,
        (platform, index): (usize, usize),
        kind: Option<Kind>,
        object: Object,
    ) -> bool {
        let owner = self.dump.platforms.last_mut().filter(|last| last.index == platform);
        let device =
            owner.and_then(|owner| owner.devices.last_mut()).filter(|it| it.index == index);
        let (Some(device), Some(kind)) = (device, kind) else { return false };
        let is_new = device.objects.0.iter().all(|(other, _)| other != kind.name());
        if is_new {
            device.objects.push(kind.name(), object);
        }
        is_new
    }
}
