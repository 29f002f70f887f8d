//! A small direct-mapped cache, private to one thread.

pub(crate) struct Cache<T, const SLOTS: usize> {
    /// Allocated at the first look-up, so that an evaluator is quick to create or clone.
    slots: Option<Box<[Slot<T>; SLOTS]>>,
}

#[derive(Clone, Default)]
#[repr(C)]
struct Slot<T> {
    key: u64,
    value: T,
}

impl<T: Clone + Default, const SLOTS: usize> Cache<T, SLOTS> {
    pub(crate) fn new() -> Self {
        Self { slots: None }
    }

    #[cold]
    fn allocate() -> Box<[Slot<T>; SLOTS]> {
        let Ok(mut slots) = Box::<[_; SLOTS]>::try_from(vec![Slot::default(); SLOTS]) else {
            unreachable!("the length is the array's")
        };
        Self::empty(&mut slots);
        slots
    }

    pub(crate) fn clear(&mut self) {
        if let Some(slots) = &mut self.slots {
            Self::empty(slots);
        }
    }

    /// Gives each slot a key that hashes to another slot, so no look-up matches and no "empty" flag is needed.
    fn empty(slots: &mut [Slot<T>; SLOTS]) {
        slots.iter_mut().for_each(|slot| slot.key = 0);
        slots[Self::index(0)].key = 1;
    }

    /// The value under `key`, computed if it is not there. With no key it is computed every time.
    #[inline(always)]
    pub(crate) fn get(&mut self, key: Option<u64>, compute: impl FnOnce() -> T) -> &T {
        let slot = &mut self.slots.get_or_insert_with(Self::allocate)[Self::index(key.unwrap_or(0))];
        if key != Some(slot.key) {
            *slot = Slot { value: compute(), key: key.unwrap_or(1) };
        }
        &slot.value
    }

    /// The value in the slot that `key` hashes to, even if it was stored under another key.
    #[inline(always)]
    pub(crate) fn slot(&self, key: u64) -> Option<&T> {
        Some(&self.slots.as_ref()?[Self::index(key)].value)
    }

    #[inline(always)]
    fn index(key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }
}
