//! What plug-ins, oracles and their tables have in common: a name, parameters and a stamp.

use std::any::Any;
use std::sync::Arc;
use std::{any, fmt, slice};

use tabia_board::{Color, PerSide};
use tabia_eval::Stamp;

use crate::Weight;

/// The weights that the standard oracle chose for a root, as the opaque argument of [`Part::inherit`].
#[derive(Clone, Copy, Debug)]
pub struct RootWeights<'a>(pub(crate) &'a dyn Any);

/// A part of a machine: a plug-in, an oracle, or a table in one. It must not change once it is in a machine.
///
/// A part with nothing to tune needs only `impl Part for Mine {}`. For one made of [`Weight`]s, tables of
/// them and other parts, [`part!`](crate::part!) writes all of this.
pub trait Part: Send + Sync + 'static {
    /// The part's name in explanations and weights files. By default, it is the type's name.
    fn name(&self) -> &str {
        let path = any::type_name::<Self>().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or_default()
    }

    /// A hash of everything that affects the part's scores.
    ///
    /// Returning `None` is safe too. Each new instance that an oracle installs then counts as a change of machine, so
    /// the search loses what it had cached.
    fn stamp(&self) -> Option<Stamp> {
        None
    }

    /// Calls `visitor` with each of the part's tables of weights, under a name that begins with `name`. A single weight
    /// is a table of one.
    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        let _ = (name, visitor);
    }

    /// Calls `visitor` with each table of weights as [`visit`](Self::visit) does, and lets it change the weights.
    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        let _ = (name, visitor);
    }

    /// Gives the weights that the oracle chose for the root to any standard plug-ins inside this part, and returns
    /// whether it contains any.
    ///
    /// The methods of [`Oracle`](crate::Oracle) call this on a copy of the part that they install, if the part has a
    /// stamp. If you implement `Part` yourself, forward the call to the parts that yours wraps.
    fn inherit(&mut self, weights: RootWeights<'_>) -> bool {
        let _ = weights;
        false
    }

    /// The name and the size of each of its tables.
    fn tables(&self) -> Vec<(String, usize)> {
        let mut tables = Vec::new();
        self.visit(&Name::ROOT, &mut |name, weights| tables.push((name.to_string(), weights.len())));
        tables
    }
}

/// The name of a table, such as `white.shelter.2`. No string is built until it is printed.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a>(Option<(&'a Name<'a>, Segment<'a>)>);

#[derive(Clone, Copy, Debug)]
enum Segment<'a> {
    Field(&'a str),
    Index(usize),
}

impl<'a> Name<'a> {
    /// The empty name, from which a visit starts.
    pub const ROOT: Name<'static> = Name(None);

    /// The name of a field below this one.
    pub const fn field(&'a self, field: &'a str) -> Self {
        Self(Some((self, Segment::Field(field))))
    }

    /// The name of a row below this one.
    pub const fn index(&'a self, index: usize) -> Self {
        Self(Some((self, Segment::Index(index))))
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((parent, segment)) = self.0 else { return Ok(()) };
        if parent.0.is_some() {
            write!(formatter, "{parent}.")?;
        }
        match segment {
            Segment::Field(field) => formatter.write_str(field),
            Segment::Index(index) => write!(formatter, "{index}"),
        }
    }
}

/// Declares a struct whose fields are all [`Part`]s, and implements `Part` for it: its tables are named after the
/// fields, and its stamp is a hash of their values.
///
/// ```
/// use tabia_eval_machine::{Part, Weight, part};
///
/// part! {
///     #[derive(Clone, Default)]
///     struct Rooks {
///         doubled: Weight,
///         by_rank: [Weight; 8],
///     }
/// }
/// assert_eq!(Rooks::default().tables(), [("doubled".to_owned(), 1), ("by_rank".to_owned(), 8)]);
/// ```
#[macro_export]
macro_rules! part {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty),* $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type),*
        }

        impl $crate::Part for $name {
            fn name(&self) -> &str {
                stringify!($name)
            }

            fn stamp(&self) -> ::core::option::Option<$crate::Stamp> {
                let stamp = $crate::Stamp::default().with_name(concat!(module_path!(), "::", stringify!($name)));
                ::core::option::Option::Some(stamp$(.with_number($crate::Part::stamp(&self.$field)?.bits()))*)
            }

            fn visit(&self, name: &$crate::Name<'_>, visitor: &mut dyn FnMut(&$crate::Name<'_>, &[$crate::Weight])) {
                $($crate::Part::visit(&self.$field, &name.field(stringify!($field)), visitor);)*
            }

            fn visit_mut(
                &mut self,
                name: &$crate::Name<'_>,
                visitor: &mut dyn FnMut(&$crate::Name<'_>, &mut [$crate::Weight]),
            ) {
                $($crate::Part::visit_mut(&mut self.$field, &name.field(stringify!($field)), visitor);)*
            }

            fn inherit(&mut self, _weights: $crate::RootWeights<'_>) -> bool {
                false $(| $crate::Part::inherit(&mut self.$field, _weights))*
            }
        }
    };
}

fn stamp_of(weights: &[Weight]) -> Option<Stamp> {
    Some(weights.iter().fold(Stamp::default(), |stamp, weight| stamp.with_number(weight.value().bits())))
}

impl Part for Weight {
    fn stamp(&self) -> Option<Stamp> {
        stamp_of(slice::from_ref(self))
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        visitor(name, slice::from_ref(self));
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        visitor(name, slice::from_mut(self));
    }
}

impl<const LENGTH: usize> Part for [Weight; LENGTH] {
    fn stamp(&self) -> Option<Stamp> {
        stamp_of(self)
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        visitor(name, self);
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        visitor(name, self);
    }
}

/// Each row is a table of its own, named by its index.
impl<T, const ROWS: usize, const LENGTH: usize> Part for [[T; LENGTH]; ROWS]
where
    [T; LENGTH]: Part,
{
    fn stamp(&self) -> Option<Stamp> {
        combined_stamp(self.iter().map(Part::stamp))
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        self.iter().enumerate().for_each(|(index, row)| row.visit(&name.index(index), visitor));
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        self.iter_mut().enumerate().for_each(|(index, row)| row.visit_mut(&name.index(index), visitor));
    }
}

const SIDE_NAMES: PerSide<&str> = PerSide(["white", "black"]);

impl<T: Part> Part for PerSide<T> {
    fn stamp(&self) -> Option<Stamp> {
        combined_stamp(self.0.iter().map(Part::stamp))
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        Color::ALL.into_iter().for_each(|side| self[side].visit(&name.field(SIDE_NAMES[side]), visitor));
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        Color::ALL.into_iter().for_each(|side| self[side].visit_mut(&name.field(SIDE_NAMES[side]), visitor));
    }

    fn inherit(&mut self, weights: RootWeights<'_>) -> bool {
        self[Color::White].inherit(weights) | self[Color::Black].inherit(weights)
    }
}

/// Lets you wrap a part that was taken from a machine. The part is shared, so the wrapper cannot list or tune its
/// weights.
impl<T: Part + ?Sized> Part for Arc<T> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn stamp(&self) -> Option<Stamp> {
        (**self).stamp()
    }
}

pub(crate) fn combined_stamp(mut stamps: impl Iterator<Item = Option<Stamp>>) -> Option<Stamp> {
    stamps.try_fold(Stamp::default(), |all, stamp| Some(all.with_number(stamp?.bits())))
}

impl<T: Part + ?Sized> Part for Box<T> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn stamp(&self) -> Option<Stamp> {
        (**self).stamp()
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        (**self).visit(name, visitor);
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        (**self).visit_mut(name, visitor);
    }

    fn inherit(&mut self, weights: RootWeights<'_>) -> bool {
        (**self).inherit(weights)
    }
}
