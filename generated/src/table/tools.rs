//! What only clinfo-gen's own tools read from the table. It may change in any release.

use super::key::KeyInfo;
use super::options::Better;
use crate::Type;

#[doc(hidden)]
impl KeyInfo {
    /// Whether its whole section of the overview is unsupported when it is false, 0 or empty.
    pub fn gates_section(&self) -> bool {
        self.gates_section
    }

    /// Whether the overview has its row even when the driver refuses it.
    pub fn is_always_shown(&self) -> bool {
        self.always_shown
    }

    /// Its row and column, if its section of the overview is a table.
    pub fn table_cell(&self) -> Option<(&'static str, &'static str)> {
        self.table_cell
    }

    /// Whether its text is the name of a product, and so never private.
    pub fn is_product_name(&self) -> bool {
        self.is_product_name
    }

    /// Whether it is a list whose order matters. Fixed arrays and lists of properties always are.
    pub fn is_ordered(&self) -> bool {
        let list = if let Type::ZeroEnded(list) = self.ty { list } else { self.ty };
        self.ordered || matches!(list, Type::Array(..) | Type::Properties(..))
    }

    /// Whether its value says only in which order the loader lists platforms.
    pub fn follows_platform_order(&self) -> bool {
        self.follows_platform_order
    }

    /// Whether its text, or each of its names, comes with a version that can be compared.
    pub fn holds_version(&self) -> bool {
        self.holds_version
    }

    /// Whether its bits are classes, so that `== cpu,gpu` asks for either.
    pub fn equals_any(&self) -> bool {
        self.equals_any
    }

    /// Which way its value improves. `None` if a change is neither a gain nor a loss.
    pub fn better(&self) -> Option<Better> {
        self.better
    }
}
