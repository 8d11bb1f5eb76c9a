//! From the blocks of a listing to an inventory.

use super::blocks::{self, Block, Heading, Role, is_key_row, split_row};
use super::library;
use super::rows::{self, FormatTable};
use super::tally::{Tally, is_device_count};
use crate::dump::{Budget, prose};
use crate::model::{
    Answers, Backend, Device, DeviceId, Import, Inventory, Kind, Object, Origin, Platform,
    ReportFormat,
};
use crate::peers::clinfo::abi;
use crate::peers::pasted::lines::{End, Line};
use std::collections::HashMap;

/// The longest listing in the text, or `None` if it has none.
pub fn read(lines: &[Line]) -> Result<Option<Inventory>, String> {
    let has_line = |text: &str| lines.iter().any(|line| line.text.trim().starts_with(text));
    let is_markdown = has_line("## OpenCL report") || has_line("<details><summary>Every key");
    let format = if is_markdown { ReportFormat::Markdown } else { ReportFormat::Listing };
    let mut reader = Reader {
        inventory: Inventory::new("unknown".into(), abi()),
        tally: Tally { import: Import::new(format), budget: Budget::default(), has_keys: false },
        problems: HashMap::new(),
        missing: None,
    };
    if has_line(Origin::SAMPLE_NOTICE) {
        reader.inventory.origin = Origin::Sample;
    }
    reader.inventory.provisional = has_line("Each driver was asked alone");

    let lines = blocks::whole_lines(lines);
    let blocks = blocks::blocks(&lines);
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
    inventory: Inventory,
    tally: Tally,
    /// The lines that say what went wrong with each library.
    problems: HashMap<(Role, &'a str), &'a [Line<'a>]>,
    /// How many of the platforms and devices that were announced have not come yet.
    missing: Option<usize>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, block: &Block<'a>) -> Result<(), String> {
        self.tally.budget.spend_on_holder()?;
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
                    Role::Loader => self.inventory.loader = library,
                    Role::Layer => self.inventory.layers.push(library),
                    Role::Driver => self.inventory.drivers.push(library),
                }
            }
            Some(Heading::Platform { index, driver }) => {
                self.platform(index, driver, block.rows)?
            }
            Some(Heading::Device { platform, index, id }) => {
                self.device(platform, index, id, block.rows)?;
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
        if self.inventory.platforms.last().is_some_and(|last| last.index >= index) {
            self.tally.pass_over(rows.first());
            return Ok(());
        }
        self.tally.import.is_cut_short |= count.is_none() && devices_error.is_none();
        self.missing = self.missing.map(|n| n.saturating_sub(1).saturating_add(count.unwrap_or(0)));
        let driver = driver.filter(|&driver| driver < self.inventory.drivers.len());
        let mut platform = Platform::new(index, driver, answers, Vec::new());
        platform.devices_error = devices_error;
        self.inventory.platforms.push(platform);
        Ok(())
    }

    fn device(
        &mut self,
        platform: usize,
        index: usize,
        id: DeviceId,
        rows: &[Line],
    ) -> Result<(), String> {
        let mut device =
            Device::new(index, self.tally.answers(Some(Kind::Device), rows, |_| false)?);
        device.set_id(id);
        let platforms = &mut self.inventory.platforms;
        if platforms.last().is_none_or(|last| last.index < platform) {
            let answers = Answers::new(Some(Kind::Platform), abi());
            platforms.push(Platform::new(platform, None, answers, Vec::new()));
        }
        match platforms.last_mut() {
            Some(owner) if owner.index == platform && owner.listed <= index => {
                owner.listed = index.saturating_add(1);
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
        let mut object = Object::new(kind, answers);
        object.formats = table.into_rows();
        self.tally.budget.spend(100 * object.formats.len())?;
        self.add_object(device, object, rows);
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
            self.tally.budget.spend_on_holder()?;
            let answers = self.tally.answers(Some(kind), &rows[1..], |row| {
                reason.extend(["\n", row.text.trim()]);
                true
            })?;
            let mut object = Object::new(kind.name(), answers);
            object.failed_call = prose::failed_call(&reason);
            object.not_made = Some(reason);
            self.add_object(device, object, rows);
        }
        Ok(())
    }

    fn add_object(&mut self, (platform, index): (usize, usize), object: Object, rows: &[Line]) {
        let owner = self.inventory.platforms.last_mut().filter(|last| last.index == platform);
        let device = owner.and_then(|owner| owner.devices.last_mut());
        match (device, Kind::from_name(&object.kind)) {
            (Some(device), Some(kind))
                if device.index == index && device.object(kind).is_none() =>
            {
                device.objects.push(object);
                device.objects.sort_by_key(|object| Kind::from_name(&object.kind));
            }
            _ => self.tally.pass_over(rows.first()),
        }
    }

    fn finish(mut self) -> Inventory {
        self.tally.import.is_cut_short |= self.missing != Some(0);
        // The listing does not say enough of another backend's library to bring it back.
        for platform in std::mem::take(&mut self.inventory.platforms) {
            if platform.devices.iter().all(|device| device.id.backend == Backend::OpenCl) {
                self.inventory.platforms.push(platform);
            } else {
                self.tally
                    .import
                    .pass_over(&format!("platform {}", platform.index), "it is not OpenCL's");
            }
        }
        if !self.inventory.is_numbered() {
            self.inventory.number_devices();
        }
        self.inventory.import = Some(self.tally.import);
        self.inventory
    }
}
