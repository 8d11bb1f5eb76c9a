//! The named values of enums and bitfields, and their one printer each.

use crate::Type;
use crate::registry::meanings::UNNAMED_ERRORS;
use crate::types::ErrorCode;
use std::fmt;

/// The constants of an enum or a bitfield.
#[derive(Debug)]
pub struct Names {
    pub(crate) c_type: &'static str,
    pub(crate) prefix: &'static str,
    pub(crate) is_flags: bool,
    /// Whether a negative value is an error code.
    pub(crate) or_error: bool,
    pub(crate) base: &'static Type,
    pub(crate) constants: &'static [Constant],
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
    pub(crate) meaning: Option<&'static str>,
}

impl Constant {
    /// What it stands for, in one sentence. For an error code, that includes the usual causes.
    pub fn meaning(&self) -> Option<&'static str> {
        self.meaning
    }
}

impl Names {
    /// Every enum and bitfield in [`types`](crate::types).
    pub fn all() -> &'static [&'static Names] {
        crate::registry::NAMED_TYPES
    }

    /// Such as `cl_device_fp_config`.
    pub fn c_type(&self) -> &'static str {
        self.c_type
    }

    /// What the C names of its constants usually start with, and their short names leave out, such
    /// as `CL_FP_`.
    pub fn prefix(&self) -> &'static str {
        self.prefix
    }

    /// Whether it is a bitfield, and not an enum.
    pub fn is_flags(&self) -> bool {
        self.is_flags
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
        let mut named = Vec::new();
        let mut left = flags;
        for position in 0..u64::BITS {
            let bit: u64 = 1 << position;
            if flags & bit != 0
                && let Some(constant) = self.by_value(bit.into())
            {
                named.push(constant);
                left &= !bit;
            }
        }
        (named, left)
    }

    /// The names of the bits, then the others as one number in hex.
    pub fn spell(&self, flags: u64) -> Vec<String> {
        let (named, left) = self.split(flags);
        let mut words: Vec<_> = named.iter().map(|bit| bit.name.to_owned()).collect();
        if left != 0 {
            words.push(format!("{left:#x}"));
        }
        words
    }

    /// The names that hold `value`: those of the errors, for the status of a command that failed.
    pub(crate) fn holding(&self, value: i128) -> &Self {
        if self.or_error && value < 0 { ErrorCode::NAMES } else { self }
    }

    pub(crate) fn meaning_of(&self, value: i128) -> Option<&'static str> {
        let names = self.holding(value);
        if let Some(constant) = names.by_value(value) {
            return constant.meaning;
        }
        let unnamed = UNNAMED_ERRORS.iter().find(|(code, _)| i128::from(*code) == value);
        unnamed.filter(|_| names == ErrorCode::NAMES).map(|(_, meaning)| *meaning)
    }

    pub(crate) fn write_enum(&self, value: i128, f: &mut fmt::Formatter) -> fmt::Result {
        match self.holding(value).by_value(value) {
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
