//! What the tools know about each key, beyond its type: how to show it and how to compare it.
//!
//! The options are written in `spec/keys.txt` and `spec/overview.txt`, and `cargo xtask regen`
//! turns them into the table in `generated.rs`. The trait [`KeyPolicy`] adds that table's columns
//! to the bindings' `KeyInfo`.
//!
//! ```
//! use cl_keys::KeyPolicy;
//!
//! assert_eq!(cl_info::device::GLOBAL_MEM_SIZE.info().label(), "Global memory size");
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod generated;
pub mod rules;

use cl_info::{KeyInfo, Unit, Value};
pub use generated::OTHER_CONSTANTS;

/// Which way a value must move for more programs to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Better {
    /// A limit or a capability: a larger number, a later version, true, or more bits or items.
    Larger,
    /// A requirement, such as an alignment: a smaller number, false, or fewer bits or items.
    Smaller,
}

impl Better {
    /// The most that a program can count on where one device has `a` and another `b`. `None` unless
    /// both are numbers, booleans, versions or flags.
    pub fn weaker(self, a: &Value, b: &Value) -> Option<Value> {
        let is_limit = self == Better::Larger;
        let is_b_less = match (a, b) {
            (Value::Bool(x), Value::Bool(y)) => y < x,
            (Value::Integer(x), Value::Integer(y)) => y < x,
            (Value::Version(x), Value::Version(y)) => y < x,
            (Value::Flags(names, x), Value::Flags(_, y)) => {
                return Some(Value::Flags(names, if is_limit { x & y } else { x | y }));
            }
            _ => return None,
        };
        Some(if is_b_less == is_limit { b.clone() } else { a.clone() })
    }
}

/// Whose value a program sees when a real device stands in for a recorded one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum StandIn {
    /// The key only describes the device, as its name does.
    Recorded,
    /// The key is a limit or a capability, so the weaker of the two values holds.
    Weaker,
    /// As `Recorded`, but a file that lacks the key tells it through the preferred multiple of a
    /// work-group's size.
    Multiple,
    /// Programs would break on any value but the real device's, as with a handle.
    Real,
}

/// One key's row of the generated table. [`KeyPolicy`] explains each field.
#[derive(Debug)]
pub struct Policy {
    id: u32,
    key_type: &'static str,
    label: &'static str,
    section: Option<(&'static str, usize)>,
    gates_section: bool,
    always_shown: bool,
    table_cell: Option<(&'static str, &'static str)>,
    has_own_rows: bool,
    clinfo_alias: Option<&'static str>,
    is_product_name: bool,
    varies: bool,
    identifies: bool,
    follows_platform_order: bool,
    ordered: bool,
    holds_version: bool,
    equals_any: bool,
    better: Option<Better>,
    stand_in: Option<StandIn>,
    zero_without: Option<&'static str>,
    documented_type: Option<&'static str>,
    versioned_twin: Option<&'static KeyInfo>,
    unversioned_twin: Option<&'static KeyInfo>,
    no_limit: Option<i128>,
}

impl Policy {
    /// A generated row names only the fields in which it differs from this one.
    const BLANK: Self = Self {
        id: 0,
        key_type: "",
        label: "",
        section: None,
        gates_section: false,
        always_shown: false,
        table_cell: None,
        has_own_rows: false,
        clinfo_alias: None,
        is_product_name: false,
        varies: false,
        identifies: false,
        follows_platform_order: false,
        ordered: false,
        holds_version: false,
        equals_any: false,
        better: None,
        stand_in: None,
        zero_without: None,
        documented_type: None,
        versioned_twin: None,
        unversioned_twin: None,
        no_limit: None,
    };
}

/// What the tools know about a key, and the bindings do not.
pub trait KeyPolicy {
    /// Its row of the table.
    fn policy(&self) -> &'static Policy;

    /// The unit of this value of it. The number that means "no limit" has none.
    fn unit_of(&self, number: i128) -> Option<Unit>;

    /// Its name for people, such as "Global memory size".
    fn label(&self) -> &'static str {
        self.policy().label
    }

    /// The title of its section in an overview, and its rank among all keys there.
    fn section(&self) -> Option<(&'static str, usize)> {
        self.policy().section
    }

    /// Whether its whole section of the overview is unsupported when it is false, 0 or empty.
    fn gates_section(&self) -> bool {
        self.policy().gates_section
    }

    /// Whether the overview has its row even when the driver refuses it.
    fn is_always_shown(&self) -> bool {
        self.policy().always_shown
    }

    /// Its row and column, if its section of the overview is a table.
    fn table_cell(&self) -> Option<(&'static str, &'static str)> {
        self.policy().table_cell
    }

    /// Whether each name that it lists gets a row of its own, as extensions and features do.
    fn has_own_rows(&self) -> bool {
        self.policy().has_own_rows
    }

    /// The alias by which clinfo prints it, if clinfo uses one.
    fn clinfo_alias(&self) -> Option<&'static str> {
        self.policy().clinfo_alias
    }

    /// Whether its text is the name of a product, and so never private.
    fn is_product_name(&self) -> bool {
        self.policy().is_product_name
    }

    /// Whether its value may change from run to run on an unchanged machine.
    fn varies(&self) -> bool {
        self.policy().varies
    }

    /// Whether it only tells one card from another of the same model, as a UUID does.
    fn identifies(&self) -> bool {
        self.policy().identifies
    }

    /// Whether its value says only in which order the loader lists platforms.
    fn follows_platform_order(&self) -> bool {
        self.policy().follows_platform_order
    }

    /// Whether it is a list whose order matters. Fixed arrays and lists of properties always are.
    fn is_ordered(&self) -> bool {
        self.policy().ordered
    }

    /// Whether its text, or each of its names, comes with a version that can be compared.
    fn holds_version(&self) -> bool {
        self.policy().holds_version
    }

    /// Whether its bits are classes, so that `== cpu,gpu` asks for either.
    fn equals_any(&self) -> bool {
        self.policy().equals_any
    }

    /// Which way its value improves. `None` if a change is neither a gain nor a loss.
    fn better(&self) -> Option<Better> {
        self.policy().better
    }

    /// Whose value a stand-in shows. Unless the table says otherwise, that is the weaker one for
    /// a key that can improve, and the recorded one for any other.
    fn stand_in(&self) -> StandIn {
        let usual = if self.better().is_some() { StandIn::Weaker } else { StandIn::Recorded };
        self.policy().stand_in.unwrap_or(usual)
    }

    /// The name of the extension or the boolean key without which its value is 0.
    fn zero_without(&self) -> Option<&'static str> {
        self.policy().zero_without
    }

    /// The type in the specification's table, where ours knowingly differs.
    fn documented_type(&self) -> Option<&'static str> {
        self.policy().documented_type
    }

    /// The key that repeats its list of names with their versions.
    fn versioned_twin(&self) -> Option<&'static KeyInfo> {
        self.policy().versioned_twin
    }

    /// The key whose list of names it repeats with their versions.
    fn unversioned_twin(&self) -> Option<&'static KeyInfo> {
        self.policy().unversioned_twin
    }

    /// The number by which some drivers say that there is no limit.
    fn no_limit(&self) -> Option<i128> {
        self.policy().no_limit
    }
}

impl KeyPolicy for KeyInfo {
    fn policy(&self) -> &'static Policy {
        let (table, wanted) = (generated::POLICIES, (self.id(), self.key_type()));
        let found = table.binary_search_by_key(&wanted, |policy| (policy.id, policy.key_type));
        found.map_or(&Policy::BLANK, |index| &table[index])
    }

    fn unit_of(&self, number: i128) -> Option<Unit> {
        self.unit().filter(|_| self.no_limit() != Some(number))
    }
}

#[test]
fn every_key_finds_its_own_policy() {
    use cl_info::device;

    let mut keys = cl_info::COMMANDS.iter().flat_map(|command| command.keys());
    assert!(keys.all(|key| !key.label().is_empty()));
    let twin = device::EXTENSIONS.info().versioned_twin().unwrap();
    assert_eq!(twin.name(), "CL_DEVICE_EXTENSIONS_WITH_VERSION");
    assert_eq!(twin.unversioned_twin().unwrap().name(), "CL_DEVICE_EXTENSIONS");
    assert_eq!(device::QUEUE_ON_DEVICE_MAX_SIZE.info().unit_of(u32::MAX.into()), None);
    assert_eq!(device::GLOBAL_MEM_SIZE.info().unit_of(u32::MAX.into()), Some(Unit::Bytes));
}

/// The extension or the boolean key that stands for an OpenCL C feature before OpenCL 3.0.
pub fn feature_needs(feature: &str) -> Option<&'static str> {
    match feature.strip_prefix("__opencl_c_")? {
        "images" => Some(cl_info::device::IMAGE_SUPPORT.info().name()),
        rest => Some(cl_info::Extension::named(&format!("cl_khr_{rest}"))?.name()),
    }
}

#[test]
fn a_stand_in_needs_no_recorded_handle_and_no_unknown_extension() {
    for key in cl_info::device::COMMAND.keys().iter().chain(cl_info::platform::COMMAND.keys()) {
        let is_handle = key.c_type().is_some_and(|c_type| c_type.contains("_id"));
        assert!(!is_handle || key.stand_in() == StandIn::Real, "{}", key.name());
        let is_known = |name| {
            let mut keys = cl_info::device::COMMAND.keys().iter();
            cl_info::Extension::named(name).is_some() || keys.any(|key| key.name() == name)
        };
        assert!(key.zero_without().is_none_or(is_known), "{}", key.name());
    }
}
