//! Reading and writing files of records.

use std::io::{self, BufReader, BufWriter, Read, Write};

use super::{Record, RecordError, Sample};

/// Why a record could not be read. Records are counted from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input ends inside the record with this index.
    #[error("record {0} is cut short: the length is not a multiple of 32 bytes")]
    Truncated(u64),
    /// The record with this index is not a sample.
    #[error("record {0} is damaged: {1}")]
    Damaged(u64, #[source] RecordError),
}

/// Reads records: one by one as an iterator of samples, or in [batches](Self::batch) for other threads to
/// check and unpack. It does its own buffering, and can go on after a damaged record.
#[derive(Debug)]
pub struct Reader<R> {
    input: BufReader<R>,
    index: u64,
    bytes: Vec<u8>,
    ending: Ending,
}

#[derive(Debug, PartialEq)]
enum Ending {
    NotYet,
    /// Part of a record was left over, which is told once the whole ones are handed out.
    Ragged,
    Told,
}

impl<R: Read> Reader<R> {
    /// A reader at the first record of `input`.
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(1 << 16, input);
        Self { input, index: 0, bytes: Vec::new(), ending: Ending::NotYet }
    }

    /// The next `limit` records, or as many as are left; `None` at the end.
    ///
    /// # Errors
    /// If the input fails or ends inside a record. Every whole record comes before the latter error.
    pub fn batch(&mut self, limit: usize) -> Result<Option<Batch>, ReadError> {
        let first = self.index;
        let records: Vec<_> = self.read(limit.max(1))?.iter().copied().map(Record::from_bytes).collect();
        Ok((!records.is_empty()).then_some(Batch { first, records }))
    }

    fn read(&mut self, limit: usize) -> Result<&[[u8; Record::SIZE]], ReadError> {
        self.bytes.clear();
        if self.ending == Ending::NotYet {
            let mut wanted = (&mut self.input).take(limit.saturating_mul(Record::SIZE) as u64);
            wanted.read_to_end(&mut self.bytes).inspect_err(|_| self.ending = Ending::Told)?;
        }
        let (records, rest) = self.bytes.as_chunks();
        self.index += records.len() as u64;
        if !rest.is_empty() {
            self.ending = Ending::Ragged;
        }
        if records.is_empty() && self.ending == Ending::Ragged {
            self.ending = Ending::Told;
            return Err(ReadError::Truncated(self.index));
        }
        Ok(records)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Sample, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.index;
        match self.read(1) {
            Ok(records) => Some(decode(index, &Record::from_bytes(*records.first()?))),
            Err(error) => Some(Err(error)),
        }
    }
}

fn decode(index: u64, record: &Record) -> Result<Sample, ReadError> {
    record.decode().map_err(|cause| ReadError::Damaged(index, cause))
}

/// A run of records that knows its place in the file.
#[derive(Clone, Debug)]
pub struct Batch {
    first: u64,
    records: Vec<Record>,
}

impl Batch {
    /// The records, unchecked.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    pub(super) fn into_records(self) -> Vec<Record> {
        self.records
    }

    /// Checks and unpacks each record. An error gives the record's index in the file.
    pub fn samples(&self) -> impl Iterator<Item = Result<Sample, ReadError>> + '_ {
        (self.first..).zip(&self.records).map(|(index, record)| decode(index, record))
    }
}

/// Writes samples as records. It does its own buffering.
#[derive(Debug)]
pub struct Writer<W: Write>(BufWriter<W>);

impl<W: Write> Writer<W> {
    /// A writer to `output`.
    pub fn new(output: W) -> Self {
        Self(BufWriter::new(output))
    }

    /// Writes one sample.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write(&mut self, sample: &Sample) -> io::Result<()> {
        self.0.write_all(Record::from(sample).as_bytes())
    }

    /// Writes what is still buffered, and gives the output back.
    ///
    /// # Errors
    /// If the output fails, which dropping the writer would hide.
    pub fn finish(mut self) -> io::Result<W> {
        self.0.flush()?;
        self.0.into_inner().map_err(io::IntoInnerError::into_error)
    }
}
