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
            /// How many there are.
            pub const COUNT: usize = [$(Self::$variant),*].len();

            /// All of them, in the order of their indices.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            /// Its place in [`Self::ALL`].
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The one with this index, if there is one.
            #[inline]
            pub const fn from_index(index: usize) -> Option<Self> {
                if index >= Self::COUNT {
                    return None;
                }
                // A look-up in `ALL` would cost a load, and a match at times becomes a jump table. With the
                // lists of `Board::moves`, this makes a walk of the tree a quarter faster, and a search 6%.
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
