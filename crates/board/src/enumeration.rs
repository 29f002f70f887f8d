//! The macro behind every small enum that is also an array index.

macro_rules! enumeration {
    ($(#[$attribute:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum $name { $($variant),* }

        impl $name {
            /// The number of variants.
            pub const COUNT: usize = [$(Self::$variant),*].len();

            /// All variants, in the order of their indices.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            /// The index of this variant in [`Self::ALL`].
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The variant with this index, or `None` if the index is out of range.
            #[inline]
            pub const fn from_index(index: usize) -> Option<Self> {
                if index >= Self::COUNT {
                    return None;
                }
                // A look-up in `ALL` would cost a load, and a `match` sometimes compiles to a jump table. Together with
                // the move lists of `Board::moves`, the transmute makes a walk of the move tree a quarter faster, and a
                // search 6% faster.
                // SAFETY: the enum is a `u8`, and its variants are numbered from 0 to `COUNT - 1`.
                Some(unsafe { core::mem::transmute::<u8, Self>(index as u8) })
            }

            #[inline]
            #[allow(dead_code)]
            pub(crate) const fn wrapping(index: usize) -> Self {
                Self::from_index(index % Self::COUNT).expect("the remainder is in range")
            }
        }

        impl<T> core::ops::Index<$name> for [T; $name::COUNT] {
            type Output = T;

            #[inline]
            fn index(&self, index: $name) -> &T {
                &self[index.index()]
            }
        }

        impl<T> core::ops::IndexMut<$name> for [T; $name::COUNT] {
            #[inline]
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index.index()]
            }
        }
    };
}

pub(crate) use enumeration;
