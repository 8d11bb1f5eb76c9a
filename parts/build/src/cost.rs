//! One kernel for people: its signature, and the table of what it costs on each device.

use crate::report::Kernel;
use cl_document::{Table, Text, Tone};
use cl_info::types::{
    KernelArgAccessQualifier as Access, KernelArgAddressQualifier as Address,
    KernelArgTypeQualifier as Qualifier,
};
use cl_info::{Info, KernelArgInfo, KernelInfo, KernelSubGroupInfo, KernelWorkGroupInfo};
use cl_machine::{Answers, Device};
use cl_views::units::scaled;

/// A kernel on one device.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub device: &'a Device,
    pub kernel: &'a Kernel,
}

/// A cell, or `None` if the device does not tell.
type Figure = fn(Column) -> Option<String>;

const ROWS: [(&str, Figure); 9] = [
    ("Largest work-group", largest_work_group),
    ("Required work-group", required_work_group),
    ("Preferred multiple", |it| shown(it.work_group().preferred_work_group_size_multiple())),
    ("Local memory", local_memory),
    ("Private memory", |it| it.work_group().private_mem_size().ok().map(bytes)),
    ("Registers", registers),
    ("Spills", spills),
    ("Sub-group size", sub_group_size),
    ("Most sub-groups", |it| shown(it.sub_group().max_num_sub_groups())),
];

impl<'a> Column<'a> {
    fn work_group(self) -> Info<KernelWorkGroupInfo, &'a Answers> {
        Info::new(&self.kernel.keys.work_group)
    }

    fn sub_group(self) -> Info<KernelSubGroupInfo, &'a Answers> {
        Info::new(&self.kernel.keys.sub_group)
    }
}

/// A row that no device has a figure for is left out.
pub fn table(columns: &[Column]) -> Table {
    let heads = columns.iter().map(|column| Text::public(column.device.id.to_string()));
    let mut table = Table::new([Text::default()].into_iter().chain(heads));
    for (label, figure) in ROWS {
        let figures = Vec::from_iter(columns.iter().map(|&column| figure(column)));
        if figures.iter().any(Option::is_some) {
            let unknown = || Text::from("-").tone(Tone::Unknown);
            let cells = figures.into_iter().map(|figure| figure.map_or_else(unknown, Text::public));
            table.row([Text::from(label)].into_iter().chain(cells));
        }
    }
    table
}

/// Why no program could launch the kernel on this device.
pub fn obstacles(column: Column) -> Vec<String> {
    let (kernel, device) = (column.work_group(), column.device.info());
    let mut reasons = Vec::new();
    // NVIDIA's driver launches more than the kernel's own limit, so only the device's counts.
    if let (Ok(sizes), Ok(limit)) = (kernel.compile_work_group_size(), device.max_work_group_size())
    {
        let required = sizes.into_iter().fold(1, usize::saturating_mul);
        if required > limit {
            reasons
                .push(format!("it requires {required} work-items, and the device allows {limit}"));
        }
    }
    if let (Ok(used), Ok(limit)) = (kernel.local_mem_size(), device.local_mem_size())
        && used > limit
    {
        reasons.push(format!("it uses {used} bytes of local memory, and the device has {limit}"));
    }
    reasons
}

fn shown(answer: cl_info::Result<usize>) -> Option<String> {
    Some(answer.ok()?.to_string())
}

fn bytes(size: u64) -> String {
    if size == 1 { "1 byte".into() } else { scaled(size.into()) }
}

fn largest_work_group(column: Column) -> Option<String> {
    let size = column.work_group().work_group_size().ok()?;
    Some(match column.device.info().max_work_group_size() {
        Ok(limit) if size < limit => format!("{size}, below {limit}"),
        _ => size.to_string(),
    })
}

fn required_work_group(column: Column) -> Option<String> {
    let [x, y, z] = column.work_group().compile_work_group_size().ok()?;
    (x != 0).then(|| format!("{x} x {y} x {z}"))
}

fn local_memory(column: Column) -> Option<String> {
    let used = column.work_group().local_mem_size().ok()?;
    Some(match column.device.info().local_mem_size() {
        // The share is rounded up, so that only what fits reads as 100% or less.
        Ok(size) if size > 0 && used > 0 => {
            format!("{} ({}%)", bytes(used), (u128::from(used) * 100).div_ceil(size.into()))
        }
        _ => bytes(used),
    })
}

fn registers(column: Column) -> Option<String> {
    let of_intel = || column.work_group().register_count_intel().ok().map(u64::from);
    let count = column.kernel.ptxas.and_then(|usage| usage.registers).or_else(of_intel)?;
    Some(count.to_string())
}

fn spills(column: Column) -> Option<String> {
    match column.kernel.ptxas.map(|usage| (usage.spill_stores, usage.spill_loads)) {
        Some((Some(0), Some(0))) => Some(bytes(0)),
        Some((Some(stores), Some(loads))) => {
            Some(format!("{} stored, {} loaded", bytes(stores), bytes(loads)))
        }
        _ => column.work_group().spill_mem_size_intel().ok().map(bytes),
    }
}

fn sub_group_size(column: Column) -> Option<String> {
    let size = column.sub_group().max_sub_group_size_for_ndrange().ok()?;
    let is_required = column.sub_group().compile_sub_group_size_intel().is_ok_and(|it| it == size);
    Some(if is_required && size > 0 { format!("{size}, required") } else { size.to_string() })
}

/// Such as `scale(global const float *restrict in, float factor)`. `None` if the driver does not
/// describe the arguments.
pub fn signature(kernel: &Kernel) -> Option<String> {
    let keys = &kernel.keys;
    let arguments = keys.arguments.iter().map(|answers| argument(Info::new(answers)));
    let arguments: Vec<String> = arguments.collect::<Option<_>>()?;
    (argument_count(kernel)? == arguments.len())
        .then(|| format!("{}({})", keys.name, arguments.join(", ")))
}

pub fn argument_count(kernel: &Kernel) -> Option<usize> {
    Some(Info::<KernelInfo, _>::new(&kernel.keys.answers).num_args().ok()? as usize)
}

fn argument(info: Info<KernelArgInfo, &Answers>) -> Option<String> {
    let (type_name, name) = (info.type_name().ok()?, info.name().unwrap_or_default());
    let pointee = type_name.trim().strip_suffix('*').map(str::trim_end);
    if type_name.trim().is_empty() {
        return None;
    }
    let address = info.address_qualifier().ok().filter(|_| pointee.is_some());
    let access = info.access_qualifier().ok();
    let has = |bit| info.type_qualifier().is_ok_and(|bits| bits.contains(bit));
    let words = [
        (address == Some(Address::GLOBAL), "global "),
        (address == Some(Address::LOCAL), "local "),
        (address == Some(Address::CONSTANT), "constant "),
        (access == Some(Access::READ_ONLY), "read_only "),
        (access == Some(Access::WRITE_ONLY), "write_only "),
        (access == Some(Access::READ_WRITE), "read_write "),
        // Drivers add `const` to whatever is in constant memory.
        (has(Qualifier::CONST) && address != Some(Address::CONSTANT), "const "),
        (has(Qualifier::VOLATILE), "volatile "),
        (has(Qualifier::PIPE), "pipe "),
        (true, pointee.unwrap_or(type_name.trim())),
        (true, if pointee.is_some() { " *" } else { " " }),
        (has(Qualifier::RESTRICT), "restrict "),
        (true, &name),
    ];
    let text: String =
        words.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect();
    Some(text.trim_end().into())
}
