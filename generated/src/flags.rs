//! The behaviour of generated bitfields. No operation drops a bit for having no name.

/// `$left OP $right` and `$left OP= $right`.
macro_rules! flags_operator {
    ($name:ident, $op:ident::$method:ident, $assign_op:ident::$assign:ident, $with:ident) => {
        impl std::ops::$op for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.$with(other)
            }
        }

        impl std::ops::$assign_op for $name {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$with(other);
            }
        }
    };
}

macro_rules! flags_type {
    ($name:ident) => {
        newtype!($name, u64, Flags, flags);

        impl $name {
            /// No bit.
            pub const fn empty() -> Self {
                Self(0)
            }

            /// Whether it has no bit.
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether it has every bit of `other`.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether it has any bit of `other`.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// The bits of either, as `|` gives them.
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// The bits of both, as `&` gives them.
            pub const fn intersection(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }

            /// Its bits that `other` lacks, as `-` gives them.
            pub const fn difference(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// The bits of only one of the two, as `^` gives them.
            pub const fn symmetric_difference(self, other: Self) -> Self {
                Self(self.0 ^ other.0)
            }

            /// Each bit that is set, named or not, lowest first.
            #[inline]
            pub fn iter(self) -> impl Iterator<Item = Self> {
                let bits = (0..u64::BITS).map(|position| Self(1 << position));
                bits.filter(move |&bit| self.contains(bit))
            }
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::empty()
            }
        }

        impl FromIterator<$name> for $name {
            fn from_iter<I: IntoIterator<Item = Self>>(flags: I) -> Self {
                flags.into_iter().fold(Self::empty(), Self::union)
            }
        }

        /// Flips all 64 bits, so that `flags & !other` keeps the bits that have no name.
        impl std::ops::Not for $name {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }

        flags_operator!($name, BitOr::bitor, BitOrAssign::bitor_assign, union);
        flags_operator!($name, BitAnd::bitand, BitAndAssign::bitand_assign, intersection);
        flags_operator!($name, BitXor::bitxor, BitXorAssign::bitxor_assign, symmetric_difference);
        flags_operator!($name, Sub::sub, SubAssign::sub_assign, difference);
    };
}
