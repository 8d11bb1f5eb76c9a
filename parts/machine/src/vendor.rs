//! Who made a device. Its platform's vendor says nothing: Apple's platform serves AMD's GPUs.

use crate::filter::DeviceClass;
use cl_dump::{Answers, Backend, Error};
use cl_info::{DeviceInfo, Info, device};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// The maker of a device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is a company")]
pub enum Vendor {
    Amd,
    Apple,
    Arm,
    Broadcom,
    Imagination,
    Intel,
    Nvidia,
    Qualcomm,
    Samsung,
    Vivante,
    Xilinx,
    /// Another maker, a software device, or one whose answers do not tell.
    Other,
}

/// A vendor, its name, its PCI ids, and the words that name it or its products.
const SIGNS: [(Vendor, &str, &[u32], &[&str]); 11] = [
    (
        Vendor::Amd,
        "AMD",
        &[0x1002, 0x1022],
        &["amd", "authenticamd", "advanced micro devices", "ati", "radeon", "ryzen", "epyc"],
    ),
    (Vendor::Apple, "Apple", &[0x106b], &["apple"]),
    (Vendor::Arm, "Arm", &[0x13b5], &["arm", "mali", "immortalis", "cortex", "neoverse"]),
    (Vendor::Broadcom, "Broadcom", &[0x14e4], &["broadcom", "videocore", "v3d"]),
    (Vendor::Imagination, "Imagination", &[0x1010], &["imagination", "powervr"]),
    (Vendor::Intel, "Intel", &[0x8086], &["intel", "genuineintel", "xeon"]),
    (Vendor::Nvidia, "NVIDIA", &[0x10de], &["nvidia", "geforce", "quadro", "tesla", "tegra"]),
    (Vendor::Qualcomm, "Qualcomm", &[0x5143, 0x17cb], &["qualcomm", "adreno", "snapdragon"]),
    (Vendor::Samsung, "Samsung", &[0x144d], &["samsung", "xclipse"]),
    (Vendor::Vivante, "Vivante", &[], &["vivante", "verisilicon"]),
    (Vendor::Xilinx, "Xilinx", &[0x10ee], &["xilinx"]),
];

const SOFTWARE: [&str; 5] =
    ["llvmpipe", "softpipe", "swiftshader", "basic render driver", "oclgrind"];

impl Vendor {
    /// Such as `NVIDIA`, or `other`.
    pub fn name(self) -> &'static str {
        SIGNS.iter().find(|signs| signs.0 == self).map_or("other", |signs| signs.1)
    }

    /// The vendor with this PCI id, such as `0x10de`.
    pub fn from_pci_id(id: u32) -> Option<Self> {
        SIGNS.iter().find(|signs| signs.2.contains(&id)).map(|signs| signs.0)
    }

    /// Whose GPUs a backend lists, if it is one vendor's API.
    pub fn of_backend(backend: Backend) -> Option<Vendor> {
        match backend {
            Backend::Cuda => Some(Vendor::Nvidia),
            Backend::LevelZero => Some(Vendor::Intel),
            Backend::Hip => Some(Vendor::Amd),
            Backend::OpenCl | Backend::Host => None,
        }
    }

    pub(crate) fn from_answers(answers: &Answers, class: Option<DeviceClass>) -> Vendor {
        let (name, stated) =
            (words(answers.text(device::NAME)), words(answers.text(device::VENDOR)));
        let (by_name, as_stated) = (Vendor::named_in(&name), Vendor::named_in(&stated));
        let by_id =
            Info::<DeviceInfo, _>::new(answers).vendor_id().ok().and_then(Vendor::from_pci_id);
        let found = if SOFTWARE.iter().any(|software| position(&name, software).is_some()) {
            None
        } else if class != Some(DeviceClass::Cpu) {
            by_id.or(by_name).or(as_stated)
        } else if matches!(stated.trim(), "genuineintel" | "authenticamd") {
            // The processor's own word.
            as_stated
        } else {
            // A runtime for x86 runs on anyone's, and gives its own maker's name and id.
            by_name.or(as_stated
                .or(by_id)
                .filter(|vendor| !matches!(vendor, Vendor::Intel | Vendor::Amd)))
        };
        found.unwrap_or(Vendor::Other)
    }

    /// The vendor that `words` names first: a Ryzen "with Radeon Graphics" is a Ryzen.
    fn named_in(words: &str) -> Option<Self> {
        let positions = SIGNS.iter().flat_map(|&(vendor, _, _, names)| {
            names.iter().filter_map(move |name| Some((position(words, name)?, vendor)))
        });
        positions.min_by_key(|&(position, _)| position).map(|(_, vendor)| vendor)
    }
}

/// In lower case, with a space before and after each word.
fn words(text: &str) -> String {
    format!(" {} ", text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), " "))
}

fn position(words: &str, phrase: &str) -> Option<usize> {
    words.find(&format!(" {phrase} "))
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// From its [`name`](Vendor::name), in any letter case.
impl FromStr for Vendor {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = SIGNS.iter().map(|signs| signs.0).chain([Vendor::Other]);
        all.clone().find(|vendor| vendor.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = all.map(Vendor::name).collect();
            Error::new(format!("{name:?} is none of the vendors {}", names.join(", ")))
        })
    }
}

impl Serialize for Vendor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Vendor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
