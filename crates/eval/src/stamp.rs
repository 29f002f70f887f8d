//! Telling one evaluation function from another.

/// A fingerprint of an evaluation function. What was cached under one stamp is not used under another.
///
/// Build it from everything that decides the scores. It is the same on every machine and in every run.
///
/// ```
/// use tabia_eval::Stamp;
///
/// let stamp = |bonus| Stamp::default().with_name("bishop pair").with_number(bonus);
/// assert_eq!(stamp(30), stamp(30));
/// assert_ne!(stamp(30), stamp(31));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    bits: u64,
    /// The fingerprint of the family. It equals `bits` unless `in_family` was called.
    family: u64,
}

impl Stamp {
    /// This stamp with a number hashed into it.
    #[inline]
    #[must_use]
    pub const fn with_number(self, number: u64) -> Self {
        Self { bits: mix(self.bits, number), family: mix(self.family, number) }
    }

    /// This stamp with a name hashed into it.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        name.as_bytes().chunks(8).map(word).fold(self.with_number(name.len() as u64), Self::with_number)
    }

    /// Puts this stamp in a family: a group of evaluations whose scores are close to each other. When the stamp changes
    /// within a family, a search discards only its cached static scores, and keeps its moves, results and corrections.
    ///
    /// ```
    /// use tabia_eval::Stamp;
    ///
    /// let stamp = |bonus| Stamp::default().with_number(bonus).in_family(Stamp::default().with_name("mine"));
    /// assert_ne!(stamp(30), stamp(31));
    /// assert_eq!(stamp(30).family(), stamp(31).family());
    /// ```
    #[must_use]
    pub const fn in_family(self, family: Self) -> Self {
        Self { family: family.bits, ..self }
    }

    /// The stamp of its [family](Self::in_family), or the stamp itself if it has no family.
    #[must_use]
    pub const fn family(self) -> Self {
        Self { bits: self.family, ..self }
    }

    /// The fingerprint as a number, mixed well enough to salt hash keys with.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.bits
    }
}

/// Hashes `number` into `bits`. XORing the halves of a 128-bit product makes the result depend on every input bit.
#[inline]
const fn mix(bits: u64, number: u64) -> u64 {
    let product = ((bits.rotate_left(23) ^ number ^ 0x243f_6a88_85a3_08d3) as u128) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
