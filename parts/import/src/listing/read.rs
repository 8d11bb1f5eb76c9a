//! From the blocks of a listing to a dump.

use super::blocks::{self, Block, Heading, Role, is_key_row, split_row};
use super::library;
use super::rows::{self, FormatTable};
use super::tally::{Tally, is_device_count};
use crate::clinfo::abi;
use crate::pasted::lines::{End, Line};
use cl_dump::schema::{Device, Dump, Object, Platform};
use cl_dump::{Answers, Backend, Import, Kind, Origin, ReportFormat, limits};
use std::collections::HashMap;

/// The longest listing in the text, or `None` if it has none.
pub fn read(lines: &[Line]) -> Result<Option<Dump>, String> {
    let has_line = |text: &str| lines.iter().any(|line| line.text.trim().starts_with(text));
    let is_markdown = has_line("## OpenCL report") || has_line("<details><summary>Every key");
    let format = if is_markdown { ReportFormat::Markdown } else { ReportFormat::Listing };
    let mut reader = Reader {
        dump: Dump::empty(),
        tally: Tally { import: Import::new(format), has_keys: false },
        problems: HashMap::new(),
        missing: None,
    };
    if has_line(Origin::SAMPLE_NOTICE) {
        reader.dump.source = Origin::Sample;
    }
    reader.dump.provisional = has_line("Each driver was asked alone");

    let lines = blocks::whole_lines(lines);
    let blocks = blocks::blocks(&lines);
    limits::HEADINGS.check(blocks.len())?;
    for (position, block) in blocks.iter().enumerate() {
        let mut rows = block.rows;
        if position + 1 == blocks.len() {
            rows = without_what_follows(rows);
            reader.tally.import.is_cut_short |= !is_markdown && stops_before_last_key(rows);
        }
        reader.read(&Block { rows, ..*block })?;
    }
    reader.tally.import.is_cut_short |= is_markdown && !has_line("</details>");
    let has_loader =
        |block: &Block| matches!(block.heading, Some(Heading::Library(Role::Loader, ..)));
    Ok((reader.tally.has_keys || blocks.iter().any(has_loader)).then(|| reader.finish()))
}

/// An empty line ends the last block, unless more keys follow.
fn without_what_follows<'a>(rows: &'a [Line<'a>]) -> &'a [Line<'a>] {
    let after_keys = rows.iter().rposition(|row| is_key_row(&row.text)).map_or(0, |at| at + 1);
    if after_keys > 0 {
        return &rows[..after_keys + usize::from(is_device_count(rows.get(after_keys)))];
    }
    &rows[..rows.iter().position(|row| row.follows_blank).unwrap_or(rows.len())]
}

/// Whether the last row is a key that others follow in a listing, which has refused keys too.
fn stops_before_last_key(rows: &[Line]) -> bool {
    let Some((name, _)) = rows.last().map(|row| split_row(&row.text)) else { return false };
    let mut commands = Kind::ALL.iter().filter_map(|kind| kind.command());
    let is_last = commands.any(|command| command.keys().last().is_some_and(|k| k.name() == name));
    name.starts_with("CL_") && !is_last
}

struct Reader<'a> {
    dump: Dump,
    tally: Tally,
    /// The lines that say what went wrong with each library.
    problems: HashMap<(Role, &'a str), &'a [Line<'a>]>,
    /// How many of the platforms and devices that were announced have not come yet.
    missing: Option<usize>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, block: &Block<'a>) -> Result<(), String> {
        match block.heading {
            Some(Heading::Start(platforms)) => self.missing = Some(platforms),
            Some(Heading::Problem(role, name)) => {
                _ = self.problems.insert((role, name), block.rows)
            }
            Some(Heading::Library(role, name, status)) => {
                let problem = self.problems.remove(&(role, name)).unwrap_or_default();
                let library =
                    library::read(&mut self.tally, role, name, status, block.rows, problem)?;
                match role {
                    Role::Loader => self.dump.loader = Some(library),
                    Role::Layer => self.dump.layers.push(library),
                    Role::Driver => self.dump.drivers.push(library),
                }
            }
            Some(Heading::Platform { index, driver }) => {
                self.platform(index, driver, block.rows)?
            }
            Some(Heading::Device { platform, index, filter }) => {
                self.device(platform, index, filter, block.rows)?;
            }
            Some(Heading::Object { device, kind }) => self.object(device, kind, block.rows)?,
            Some(Heading::NotMade { device }) => self.not_made(device, block.rows)?,
            // Keys with no heading could be any platform's or device's.
            None => self.tally.pass_over(block.rows.iter().filter(|row| is_key_row(&row.text))),
        }
        Ok(())
    }

    fn platform(
        &mut self,
        index: usize,
        driver: Option<usize>,
        rows: &[Line],
    ) -> Result<(), String> {
        let (mut count, mut devices_error) = (None, None);
        let answers = self.tally.answers(Some(Kind::Platform), rows, |row| {
            let ("devices", text) = split_row(&row.text) else { return false };
            count = text.parse::<usize>().ok();
            devices_error = rows::failure(text).filter(|_| count.is_none());
            count.is_some() || devices_error.is_some()
        })?;
        if self.dump.platforms.last().is_some_and(|last| last.index >= index) {
            self.tally.pass_over(rows.first());
            return Ok(());
        }
        self.tally.import.is_cut_short |= count.is_none() && devices_error.is_none();
        self.missing = self.missing.map(|n| n.saturating_sub(1).saturating_add(count.unwrap_or(0)));
        let driver = driver.filter(|&driver| driver < self.dump.drivers.len());
        self.dump.platforms.push(Platform {
            index,
            driver,
            answers,
            devices_error,
            devices: Vec::new(),
        });
        Ok(())
    }

    fn device(
        &mut self,
        platform: usize,
        index: usize,
        filter: &str,
        rows: &[Line],
    ) -> Result<(), String> {
        let mut device =
            Device::new(index, self.tally.answers(Some(Kind::Device), rows, |_| false)?);
        device.filter = filter.into();
        let platforms = &mut self.dump.platforms;
        if platforms.last().is_none_or(|last| last.index < platform) {
            let answers = Answers::new(Some(Kind::Platform), abi());
            platforms.push(Platform::new(platform, answers, Vec::new()));
        }
        match platforms.last_mut() {
            Some(owner)
                if owner.index == platform
                    && owner.devices.last().is_none_or(|last| last.index < index) =>
            {
                owner.devices.push(device);
                self.missing = self.missing.map(|missing| missing.saturating_sub(1));
            }
            _ => self.tally.pass_over(rows.first()),
        }
        Ok(())
    }

    fn object(&mut self, device: (usize, usize), kind: &str, rows: &[Line]) -> Result<(), String> {
        let mut table = FormatTable::default();
        let answers = self.tally.answers(Kind::from_name(kind), rows, |row| {
            kind == Kind::ImageFormats.name()
                && row.end == End::Whole
                && table.add(&row.text).is_some()
        })?;
        self.add_object(
            device,
            kind,
            Object { formats: table.into_rows(), ..Object::new(answers) },
            rows,
        );
        Ok(())
    }

    /// Each object has a row with its reason, and then any lines of a log, and any keys.
    fn not_made(&mut self, device: (usize, usize), rows: &[Line]) -> Result<(), String> {
        let kind_of = |row: &Line| Kind::from_name(split_row(&row.text).0);
        for rows in rows.chunk_by(|_, next| kind_of(next).is_none()) {
            let Some(kind) = kind_of(&rows[0]) else {
                self.tally.pass_over(rows);
                continue;
            };
            let mut reason = split_row(&rows[0].text).1.to_owned();
            let answers = self.tally.answers(Some(kind), &rows[1..], |row| {
                reason.extend(["\n", row.text.trim()]);
                true
            })?;
            let object = Object { not_made: Some(reason), ..Object::new(answers) };
            self.add_object(device, kind.name(), object, rows);
        }
        Ok(())
    }

    fn add_object(
        &mut self,
        (platform, index): (usize, usize),
        kind: &str,
        object: Object,
        rows: &[Line],
    ) {
        let owner = self.dump.platforms.last_mut().filter(|last| last.index == platform);
        let device = owner.and_then(|owner| owner.devices.last_mut());
        let is_new = |device: &Device| device.objects.0.iter().all(|(other, _)| other != kind);
        match device {
            Some(device)
                if device.index == index && Kind::from_name(kind).is_some() && is_new(device) =>
            {
                device.objects.push(kind, object);
            }
            _ => self.tally.pass_over(rows.first()),
        }
    }

    fn finish(mut self) -> Dump {
        self.tally.import.is_cut_short |= self.missing != Some(0);
        // The listing does not say enough of another backend's library to bring it back.
        for platform in std::mem::take(&mut self.dump.platforms) {
            if platform
                .devices
                .iter()
                .all(|device| device.filter.starts_with(Backend::OpenCl.name()))
            {
                self.dump.platforms.push(platform);
            } else {
                self.tally
                    .import
                    .pass_over(&format!("platform {}", platform.index), "it is not OpenCL's");
            }
        }
        self.dump.import = Some(self.tally.import);
        self.dump
    }
}
