//! A tensor in a file: a layer's weights, or its biases.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    I8,
    I16,
    I32,
    F32,
}

impl Number {
    pub(crate) const ALL: [Self; 4] = [Self::I8, Self::I16, Self::I32, Self::F32];

    pub(crate) fn name(self) -> &'static str {
        ["i8", "i16", "i32", "f32"][self as usize]
    }

    pub(crate) fn size(self) -> usize {
        [1, 2, 4, 4][self as usize]
    }

    /// Reads the number at `index` from an array of little-endian numbers of this type.
    #[inline]
    pub(crate) fn read(self, bytes: &[u8], index: usize) -> f64 {
        match self {
            Self::I8 => bytes[index].cast_signed().into(),
            Self::I16 => i16::from_le_bytes(bytes.as_chunks().0[index]).into(),
            Self::I32 => i32::from_le_bytes(bytes.as_chunks().0[index]).into(),
            Self::F32 => f32::from_le_bytes(bytes.as_chunks().0[index]).into(),
        }
    }

    /// Rounds `value` to this type and writes it at `index`. Returns `None` if it is out of range or not finite.
    #[inline]
    pub(crate) fn write(self, bytes: &mut [u8], index: usize, value: f32) -> Option<()> {
        let whole = value.is_finite().then(|| value.round() as i64)?;
        match self {
            Self::I8 => bytes[index] = i8::try_from(whole).ok()?.cast_unsigned(),
            Self::I16 => bytes.as_chunks_mut().0[index] = i16::try_from(whole).ok()?.to_le_bytes(),
            Self::I32 => bytes.as_chunks_mut().0[index] = i32::try_from(whole).ok()?.to_le_bytes(),
            Self::F32 => bytes.as_chunks_mut().0[index] = value.to_le_bytes(),
        }
        Some(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tensor {
    pub(crate) number: Number,
    /// The quantisation scale, if it differs from the one that the type and the layer imply.
    pub(crate) scale: Option<u32>,
    /// Whether the weights are grouped by neuron rather than by input.
    pub(crate) is_transposed: bool,
}

impl Tensor {
    /// The tensors as bullet's tutorials save them, for a network with `layers` layers between the hidden one and the
    /// output.
    pub(crate) fn defaults(layers: usize) -> Vec<[Self; 2]> {
        let layer = |index| {
            let numbers = match index {
                0 => [Number::I16; 2],
                1 if layers == 0 => [Number::I16; 2],
                1 => [Number::I8, Number::F32],
                _ => [Number::F32; 2],
            };
            [(numbers[0], index > 0), (numbers[1], false)].map(|(number, is_transposed)| Self {
                number,
                scale: None,
                is_transposed,
            })
        };
        (0..layers + 2).map(layer).collect()
    }

    /// bullet's name for the weights, which are part 0 of a layer, or for the biases.
    pub(crate) fn name(layer: usize, part: usize) -> String {
        format!("l{layer}{}", ["w", "b"][part])
    }
}
