//! A device: its answers, and what follows from them.

use crate::filter::{DeviceClass, DeviceId};
use crate::inventory::Platform;
use crate::kernel_test::{KernelTest, TestOutcome};
use crate::multiple::WorkGroupMultiple;
use crate::object::Object;
use crate::pci::PciAddress;
use crate::vendor::Vendor;
use cl_dump::{Answer, Answers, Backend, ImageFormat, ImageFormats, Kind};
use cl_info::{DeviceInfo, Info, Version, device};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// Drivers that translate OpenCL into another API: a platform's name, and that API.
const LAYERED_PLATFORMS: [(&str, &str); 3] =
    [("OpenCLOn12", "Direct3D 12"), ("clvk", "Vulkan"), ("ANGLE Vulkan", "Vulkan")];

/// A device, and the objects that were made for it.
#[derive(Debug, Clone)]
pub struct Device {
    /// The device's number in its platform.
    pub index: usize,
    /// What selects the device on the whole machine. It prints as `opencl:gpu:0` and the like.
    pub id: DeviceId,
    /// The device's keys.
    pub answers: Answers,
    /// One object of each kind that was asked for.
    pub objects: Vec<Object>,
    /// The place among all devices of the machine, once a selection may have dropped some.
    pub position: Option<usize>,
    /// The place among all backends' devices of its class. For OpenCL's, that is `id.number`.
    pub(crate) class_position: Option<usize>,
    /// What came of the test kernel. Dumps do not hold it.
    pub kernel_test: Option<KernelTest>,
    /// This and the next are worked out once, as kernel authors ask in hot loops.
    vendor: OnceLock<Vendor>,
    multiple: OnceLock<Option<WorkGroupMultiple>>,
}

impl Device {
    /// A device that is not numbered yet.
    pub fn new(index: usize, answers: Answers) -> Self {
        Self {
            index,
            id: DeviceId { backend: Backend::OpenCl, class: None, number: index },
            answers,
            objects: Vec::new(),
            position: None,
            class_position: None,
            kernel_test: None,
            vendor: OnceLock::new(),
            multiple: OnceLock::new(),
        }
    }

    /// The answers, with a typed method for each key.
    pub fn info(&self) -> Info<DeviceInfo, &Answers> {
        Info::new(&self.answers)
    }

    /// The device's object of this kind, if one was asked for.
    pub fn object(&self, kind: Kind) -> Option<&Object> {
        self.objects.iter().find(|object| object.kind.known() == Some(kind))
    }

    /// Such as `gpu`, to show. Decisions look at `id.class`.
    pub fn type_word(&self) -> &'static str {
        self.id.class.map_or("unknown", DeviceClass::name)
    }

    /// `None` for a device that is not on a PCI bus, or does not say where.
    pub fn pci_address(&self) -> Option<PciAddress> {
        PciAddress::from_answers(&self.info())
    }

    /// Whether the device has this extension or OpenCL C feature. `None` if that is not known.
    pub fn supports(&self, name: &str) -> Option<bool> {
        let can_tell = self.id.backend == Backend::OpenCl || Backend::ASPECTS.contains(&name);
        self.answers.supports(name).filter(|&is_listed| is_listed || can_tell)
    }

    /// Whether the device is known to have this extension.
    pub fn has_extension(&self, name: &str) -> bool {
        self.supports(name) == Some(true)
    }

    /// The image formats that the device supports. `None` if they are not known.
    pub fn image_formats(&self) -> Option<BTreeSet<ImageFormat<'_>>> {
        if self.info().image_support().is_ok_and(|has_images| !has_images) {
            return Some(BTreeSet::new());
        }
        let table = self.object(Kind::ImageFormats).filter(|object| object.not_made.is_none())?;
        Some(ImageFormats::combinations(&table.formats))
    }

    /// What came of the test kernel, if it was run on this device.
    pub fn kernel_test(&self) -> Option<&KernelTest> {
        self.kernel_test.as_ref()
    }

    /// Its name, trimmed. It is empty if the key failed.
    pub fn name(&self) -> &str {
        self.answers.text(device::NAME).trim()
    }

    /// Who made the device, which need not be who made its driver.
    pub fn vendor(&self) -> Vendor {
        *self.vendor.get_or_init(|| Vendor::from_answers(&self.answers, self.id.class))
    }

    /// False if [`Device::vendor`] is "other" only for want of keys.
    pub(crate) fn tells_its_vendor(&self) -> bool {
        self.vendor() != Vendor::Other || !self.answers.text(device::VENDOR).is_empty()
    }

    /// `None` if neither the device's keys nor its vendor's custom tell.
    pub fn work_group_multiple(&self) -> Option<WorkGroupMultiple> {
        *self.multiple.get_or_init(|| {
            let of_kernel = self.object(Kind::WorkGroup).map(|object| &object.answers);
            WorkGroupMultiple::from_keys(&self.answers, of_kernel)
                .or_else(|| WorkGroupMultiple::usual_for(self.vendor(), self.id.class))
        })
    }

    /// The major and minor version in `CL_DEVICE_VERSION`.
    pub fn opencl_version(&self) -> Option<Version> {
        opencl_version(self.answers.text(device::VERSION))
    }

    /// Whether it has double-precision floats.
    pub fn has_fp64(&self) -> bool {
        self.has_extension("cl_khr_fp64")
    }

    /// The name on the box, where the device's own name is that of its chip, such as `gfx1100`.
    pub fn marketing_name(&self) -> Option<&str> {
        let name = self.answers.text(device::BOARD_NAME_AMD).trim();
        (!name.is_empty() && name != self.name()).then_some(name)
    }

    /// The name and the marketing name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.name()].into_iter().chain(self.marketing_name())
    }

    /// The API through which `platform` drives this device, if it has no driver of its own for it.
    pub fn layered_on(&self, platform: &Platform) -> Option<&'static str> {
        // Mesa's Zink driver names each device "zink Vulkan 1.3(...)".
        if self.name().starts_with("zink") {
            return Some("Vulkan");
        }
        let known = LAYERED_PLATFORMS.iter().find(|(name, _)| *name == platform.name());
        known.map(|&(_, api)| api)
    }

    /// Why no program could start on it, by its own answers.
    pub fn why_unavailable(&self) -> Option<&'static str> {
        if self.info().available().is_ok_and(|available| !available) {
            return Some("CL_DEVICE_AVAILABLE is false");
        }
        let is_refused = |answer: &Answer| answer.value().is_err_and(|it| !it.is_fault());
        let refuses_all = self.answers.iter().all(|(_, answer)| is_refused(answer));
        (refuses_all && self.answers.iter().nth(1).is_some()).then_some("it answers no key")
    }

    /// Records a run of the test kernel. A failure that was seen stays, whatever a retry gives.
    pub fn record_test(&mut self, test: KernelTest) {
        if !self.fails_test() {
            self.kernel_test = Some(test);
        }
    }

    /// A busy device and one with no compiler could not be tested, so they did not fail.
    pub fn fails_test(&self) -> bool {
        match self.kernel_test().map(|test| &test.outcome) {
            None | Some(TestOutcome::Passed | TestOutcome::NoCompiler) => false,
            Some(outcome) => !outcome.is_busy(),
        }
    }
}

/// From "OpenCL 1.2 anything".
pub fn opencl_version(text: &str) -> Option<Version> {
    let (major, rest) = text.trim_start().strip_prefix("OpenCL ")?.split_once('.')?;
    let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    Some(Version::new(major.parse::<u8>().ok()?.into(), minor.parse::<u8>().ok()?.into(), 0))
}

/// Whether a loader with this `CL_ICDL_VENDOR` is ocl-icd.
pub fn is_ocl_icd(vendor: &str) -> bool {
    vendor.starts_with("OCL Icd")
}
