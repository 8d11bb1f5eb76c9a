//! Holding a program to the limits that it sees, with the errors that the specification gives.
//!
//! What is wrong whatever the limits are, such as a size of 0, is left to the real driver.

use super::profile::{find_version, version_of};
use super::stand_in::StandIn;
use crate::notice;
use crate::protocol::Result;
use cl_info::types::{
    ChannelOrder, ChannelType, CommandQueueProperties, ErrorCode, MemFlags, MemObjectType,
};
use cl_info::{DeviceInfo, Value, Version};
use cl_keys::KeyPolicy;
use cl_machine::ImageFormat;
use std::fmt::Display;

/// What the real driver says of a kernel, with its arguments as they are set.
pub struct Kernel {
    pub local_memory: u64,
    pub work_group_size: usize,
    /// From `reqd_work_group_size`.
    pub required_size: Option<[usize; 3]>,
}

/// The fields of a `cl_image_desc` that have limits.
pub struct ImageShape {
    pub image_type: MemObjectType,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub array_size: usize,
}

/// Says why a call fails, since the real driver's tools know nothing of it.
fn refuse<T>(code: ErrorCode, why: impl Display) -> Result<T> {
    notice::say_once(&code.to_string(), || format!("{code}: {why}"));
    Err(code)
}

fn number(value: &Value) -> Option<u64> {
    if let Value::Integer(number) = value { (*number).try_into().ok() } else { None }
}

impl StandIn {
    /// A limit that the device refuses to tell holds nothing back.
    fn limit(&self, key: DeviceInfo) -> u64 {
        self.device.value(key.info()).as_ref().and_then(number).unwrap_or(u64::MAX)
    }

    fn says_no(&self, key: DeviceInfo) -> bool {
        self.device.value(key.info()) == Some(Value::Bool(false))
    }

    fn check(&self, amount: u64, key: DeviceInfo, code: ErrorCode) -> Result<()> {
        let limit = self.limit(key);
        if amount > limit {
            return refuse(code, format!("{amount} is over {limit} ({})", key.info().label()));
        }
        Ok(())
    }

    pub fn check_available(&self) -> Result<()> {
        // A file that does not state this key is no reason for a notice.
        if self.device.shown.value(DeviceInfo::Available.info()) == Some(&Value::Bool(false)) {
            return refuse(ErrorCode::DEVICE_NOT_AVAILABLE, "the device says so itself");
        }
        Ok(())
    }

    /// `scheme` is the first word of a list of partition properties, and `key` lists the schemes.
    pub fn check_partition(&self, key: DeviceInfo, scheme: i128) -> Result<()> {
        let is_scheme =
            |item: &Value| matches!(item, Value::Enum(_, it) | Value::Integer(it) if *it == scheme);
        match self.device.value(key.info()) {
            Some(Value::List(schemes)) if schemes.iter().any(is_scheme) => Ok(()),
            _ => Err(ErrorCode::INVALID_VALUE),
        }
    }

    pub fn check_queue(&self, flags: CommandQueueProperties) -> Result<()> {
        let out_of_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        if flags.contains(out_of_order)
            && !flags.contains(CommandQueueProperties::ON_DEVICE)
            && let Some(Value::Flags(_, offered)) =
                self.device.value(DeviceInfo::QueueOnHostProperties.info())
            && offered & out_of_order.as_raw() == 0
        {
            return refuse(
                ErrorCode::INVALID_QUEUE_PROPERTIES,
                "the device's queues keep their order",
            );
        }
        Ok(())
    }

    /// Refuses a version of OpenCL C that the device lacks. Where `options` name none, the result
    /// tells the prelude the device's default, since the real compiler's may be later. It is not
    /// `-cl-std`, with which PoCL 7 builds no kernel that uses an image.
    pub fn language_option(&self, options: &str) -> Result<String> {
        let Some((_, latest)) =
            find_version(self.device.shown.text(cl_info::device::OPENCL_C_VERSION))
        else {
            return Ok(String::new());
        };
        let named =
            options.split_whitespace().rev().find_map(|word| word.strip_prefix("-cl-std=CL"));
        let Some(named) = named else {
            let minor = latest.min(Version::new(1, 2, 0)).minor();
            return Ok(format!(" -DCL_REPLAY_LANGUAGE=1{minor}0"));
        };
        // Any other text, such as C++, is the real compiler's to judge.
        let Ok(wanted) = named.parse::<Version>() else { return Ok(String::new()) };
        // From OpenCL 3.0, a device takes its own version, whatever that older key says.
        let own = version_of(&self.device.shown);
        if wanted > latest && (wanted.major() < 3 || own.is_some_and(|own| own < wanted)) {
            return refuse(
                ErrorCode::INVALID_BUILD_OPTIONS,
                format!("the device lacks OpenCL C {named}"),
            );
        }
        Ok(String::new())
    }

    pub fn check_allocation(&self, size: usize, code: ErrorCode) -> Result<()> {
        self.check(size as u64, DeviceInfo::MaxMemAllocSize, code)
    }

    pub fn check_sub_buffer(&self, origin: usize) -> Result<()> {
        let bits = self.device.value(DeviceInfo::MemBaseAddrAlign.info());
        let bytes = bits.as_ref().and_then(number).unwrap_or(0) / 8;
        if (origin as u64).checked_rem(bytes).is_some_and(|rest| rest != 0) {
            let why = format!("{origin} is no multiple of {bytes}");
            return refuse(ErrorCode::MISALIGNED_SUB_BUFFER_OFFSET, why);
        }
        Ok(())
    }

    /// The specification gives `clSVMAlloc` no error codes, so this one is only for stderr.
    pub fn check_shared_allocation(&self, size: usize) -> Result<()> {
        match self.device.value(DeviceInfo::SvmCapabilities.info()) {
            Some(Value::Flags(_, 1..)) => {
                self.check_allocation(size, ErrorCode::INVALID_BUFFER_SIZE)
            }
            _ => refuse(ErrorCode::INVALID_OPERATION, "the device has no shared virtual memory"),
        }
    }

    /// The largest work-group for a kernel of which the real driver says `real`.
    pub fn work_group_size(&self, real: usize) -> usize {
        self.limit(DeviceInfo::MaxWorkGroupSize).min(real as u64) as usize
    }

    fn work_item_sizes(&self) -> Vec<u64> {
        match self.device.value(DeviceInfo::MaxWorkItemSizes.info()) {
            Some(Value::List(sizes)) => sizes.iter().filter_map(number).collect(),
            _ => Vec::new(),
        }
    }

    pub fn check_dimensions(&self, count: u32) -> Result<()> {
        let key = DeviceInfo::MaxWorkItemDimensions;
        self.check(count.into(), key, ErrorCode::INVALID_WORK_DIMENSION)
    }

    pub fn check_local_memory(&self, kernel: &Kernel) -> Result<()> {
        self.check(kernel.local_memory, DeviceInfo::LocalMemSize, ErrorCode::OUT_OF_RESOURCES)
    }

    pub fn check_work_group(&self, global: &[usize], local: &[usize]) -> Result<()> {
        let count = local.iter().fold(1, |count, &size| u64::saturating_mul(count, size as u64));
        self.check(count, DeviceInfo::MaxWorkGroupSize, ErrorCode::INVALID_WORK_GROUP_SIZE)?;
        for (dimension, (&size, limit)) in local.iter().zip(self.work_item_sizes()).enumerate() {
            if size as u64 > limit {
                let why = format!("{size} is over {limit} in dimension {dimension}");
                return refuse(ErrorCode::INVALID_WORK_ITEM_SIZE, why);
            }
        }
        let mut sizes = global.iter().zip(local);
        let is_uniform = sizes.all(|(all, &group)| all.checked_rem(group).unwrap_or(0) == 0);
        if !is_uniform && self.needs_uniform_work_groups() {
            let why = format!("{local:?} does not divide {global:?}");
            return refuse(ErrorCode::INVALID_WORK_GROUP_SIZE, why);
        }
        Ok(())
    }

    fn needs_uniform_work_groups(&self) -> bool {
        match version_of(&self.device.shown) {
            Some(version) if version < Version::new(2, 0, 0) => true,
            Some(version) if version < Version::new(3, 0, 0) => false,
            _ => self.says_no(DeviceInfo::NonUniformWorkGroupSupport),
        }
    }

    /// For a launch that leaves the size of its work-groups open. The real driver would choose by
    /// its own limits, and overrun a local array that was sized by the stand-in's.
    pub fn choose_work_group(&self, kernel: &Kernel, global: &[usize]) -> Vec<usize> {
        let limits = self.work_item_sizes();
        let mut room = self.work_group_size(kernel.work_group_size);
        let mut local = Vec::new();
        for (dimension, &all) in global.iter().enumerate() {
            let limit = limits.get(dimension).map_or(room, |&it| it.min(room as u64) as usize);
            let size = (1..=limit.min(all)).rfind(|size| all % size == 0).unwrap_or(1);
            room /= size;
            local.push(size);
        }
        local
    }

    pub fn check_image_shape(&self, shape: &ImageShape) -> Result<()> {
        use DeviceInfo as Key;
        if self.says_no(Key::ImageSupport) {
            return refuse(ErrorCode::INVALID_OPERATION, "the device has no images");
        }
        let (width, height) = (shape.width, shape.height);
        let (row, rows) = ((width, Key::Image2dMaxWidth), (height, Key::Image2dMaxHeight));
        let layers = (shape.array_size, Key::ImageMaxArraySize);
        let sizes: &[_] = match shape.image_type {
            MemObjectType::IMAGE1D => &[row],
            MemObjectType::IMAGE1D_ARRAY => &[row, layers],
            MemObjectType::IMAGE1D_BUFFER => &[(width, Key::ImageMaxBufferSize)],
            MemObjectType::IMAGE2D => &[row, rows],
            MemObjectType::IMAGE2D_ARRAY => &[row, rows, layers],
            MemObjectType::IMAGE3D => &[
                (width, Key::Image3dMaxWidth),
                (height, Key::Image3dMaxHeight),
                (shape.depth, Key::Image3dMaxDepth),
            ],
            _ => &[],
        };
        for &(size, key) in sizes {
            self.check(size as u64, key, ErrorCode::INVALID_IMAGE_SIZE)?;
        }
        Ok(())
    }

    /// Those of the `real` device's formats for this use that the recorded device has too.
    pub fn common_formats(
        &self,
        flags: MemFlags,
        image_type: MemObjectType,
        mut real: Vec<[u32; 2]>,
    ) -> Vec<[u32; 2]> {
        let Some(recorded) = &self.image_formats else {
            notice::say_unstated("the image formats", "they are the real device's");
            return real;
        };
        let (image_type, access) = (image_type.to_string(), access(flags).to_string());
        let is_for_this_use = |format: &&ImageFormat| format[..2] == [&image_type, &access];
        let mut unmatched = Vec::from_iter(recorded.iter().filter(is_for_this_use));
        real.retain(|&format| {
            let [order, channel_type] = format_names(format);
            let found = unmatched.iter().position(|it| it[2..] == [&order, &channel_type]);
            found.map(|index| unmatched.remove(index)).is_some()
        });
        if let Some(example) = unmatched.first() {
            notice::say_once("formats lost", || {
                let example = example.join(" ");
                format!(
                    "the image formats lose those that the real device lacks, such as {example}"
                )
            });
        }
        real
    }

    pub fn check_format(&self, format: [u32; 2], supported: &[[u32; 2]]) -> Result<()> {
        if self.image_formats.is_some() && !supported.contains(&format) {
            let why = format!("the device lacks {} for this use", format_names(format).join(" "));
            return refuse(ErrorCode::IMAGE_FORMAT_NOT_SUPPORTED, why);
        }
        Ok(())
    }
}

fn format_names([order, channel_type]: [u32; 2]) -> [String; 2] {
    [ChannelOrder::from_raw(order).to_string(), ChannelType::from_raw(channel_type).to_string()]
}

/// The one of these flags by which a recording lists formats.
fn access(flags: MemFlags) -> MemFlags {
    let accesses = [MemFlags::KERNEL_READ_AND_WRITE, MemFlags::READ_ONLY, MemFlags::WRITE_ONLY];
    accesses.into_iter().find(|&access| flags.contains(access)).unwrap_or(MemFlags::READ_WRITE)
}

/// How kernels may use an image with these flags. With none, it inherits from its `parent`'s.
pub fn image_access(flags: MemFlags, parent: MemFlags) -> MemFlags {
    let any = MemFlags::READ_WRITE | MemFlags::READ_ONLY | MemFlags::WRITE_ONLY;
    access(if flags.intersects(any) { flags } else { flags | parent })
}
