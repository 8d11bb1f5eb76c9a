//! The named values of enums and bitfields, and their one printer each.

use crate::Type;
use std::fmt;

/// The constants of an enum or a bitfield.
#[derive(Debug)]
pub struct Names {
    c_type: &'static str,
    pub(crate) base: &'static Type,
    constants: &'static [Constant],
}

/// A named value.
#[derive(Debug)]
#[non_exhaustive]
pub struct Constant {
    /// Its number.
    pub value: i128,
    /// Such as `CL_FP_ROUND_TO_ZERO`.
    pub name: &'static str,
    /// Such as "Round to zero".
    pub label: &'static str,
}

impl Constant {
    pub(crate) const fn new(value: i128, name: &'static str, label: &'static str) -> Self {
        Self { value, name, label }
    }
}

impl Names {
    pub(crate) const fn new(
        c_type: &'static str,
        base: &'static Type,
        constants: &'static [Constant],
    ) -> Self {
        Self { c_type, base, constants }
    }

    /// Such as `cl_device_fp_config`.
    pub fn c_type(&self) -> &'static str {
        self.c_type
    }

    /// Every constant.
    pub fn constants(&self) -> &'static [Constant] {
        self.constants
    }

    /// The constant with this number; the core or older one where several have it.
    pub fn by_value(&self, value: i128) -> Option<&'static Constant> {
        self.constants.iter().find(|constant| constant.value == value)
    }

    /// The constant with this C name.
    pub fn by_name(&self, name: &str) -> Option<&'static Constant> {
        self.constants.iter().find(|constant| constant.name == name)
    }

    /// The named bits of `flags`, lowest first, and the bits that are left.
    pub fn split(&self, flags: u64) -> (Vec<&'static Constant>, u64) {
        let set = (0..u64::BITS).map(|bit| 1 << bit).filter(|bit| flags & bit != 0);
        let named: Vec<_> = set.filter_map(|bit| self.by_value(bit.into())).collect();
        let left = named.iter().fold(flags, |left, bit| left & !(bit.value as u64));
        (named, left)
    }

    /// The names of the bits, then the others as one number in hex.
    pub fn spell(&self, flags: u64) -> Vec<String> {
        let (named, left) = self.split(flags);
        let names = named.iter().map(|bit| bit.name.to_owned());
        names.chain((left != 0).then(|| format!("{left:#x}"))).collect()
    }

    pub(crate) fn write_enum(&self, value: i128, f: &mut fmt::Formatter) -> fmt::Result {
        match self.by_value(value) {
            Some(constant) => f.pad(constant.name),
            None if value <= 0 => f.pad(&value.to_string()),
            None => f.pad(&format!("{value:#x}")),
        }
    }

    pub(crate) fn write_flags(&self, flags: u64, f: &mut fmt::Formatter) -> fmt::Result {
        match flags {
            0 => self.write_enum(0, f),
            _ => f.pad(&self.spell(flags).join(" | ")),
        }
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.c_type == other.c_type
    }
}
