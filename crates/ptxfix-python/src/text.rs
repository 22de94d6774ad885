//! Between Python's `str` and `bytes` and the library's bytes. In a `str`, a byte that is not UTF-8
//! is a surrogate escape, as in file names.

use std::io::Write;

use ptxfix_rewrite::Patch;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};

const MIN_PART_LEN: usize = 256 << 10;

/// Some systems copy a string each time that it grows.
const MAX_PARTS: usize = 32;

/// A module or a name. It is immutable, so it can be read without the GIL.
pub(crate) enum Text<'py> {
    Str(Bound<'py, PyString>),
    /// A `str` with surrogate escapes, encoded.
    Escaped(Bound<'py, PyBytes>),
    Bytes(Bound<'py, PyBytes>),
}

impl<'py> FromPyObject<'_, 'py> for Text<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Text<'py>> {
        if let Ok(text) = object.cast::<PyString>() {
            if text.to_str().is_ok() {
                return Ok(Text::Str(text.to_owned()));
            }
            let encoded = text.call_method1("encode", ("utf-8", "surrogateescape"))?;
            return Ok(Text::Escaped(encoded.cast_into()?));
        }
        if object.is_instance_of::<PyBytes>()
            || object.is_instance_of::<PyByteArray>()
            || object.is_instance_of::<PyMemoryView>()
        {
            return Ok(Text::Bytes(
                object.py().get_type::<PyBytes>().call1((object,))?.cast_into()?,
            ));
        }
        let found = object.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected str or bytes, not {found}")))
    }
}

impl<'py> Text<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        match self {
            Text::Str(text) => text.py(),
            Text::Escaped(bytes) | Text::Bytes(bytes) => bytes.py(),
        }
    }

    pub(crate) fn bytes(&self) -> PyResult<&[u8]> {
        match self {
            Text::Str(text) => text.to_str().map(str::as_bytes),
            Text::Escaped(bytes) | Text::Bytes(bytes) => Ok(bytes.as_bytes()),
        }
    }

    /// `bytes` as a `str` if this is one, and otherwise as `bytes`.
    pub(crate) fn same_type(&self, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Text::Bytes(_) => Ok(PyBytes::new(self.py(), bytes).into_any()),
            _ => decode(self.py(), bytes).map(Bound::into_any),
        }
    }

    /// The text after `patch`, in the same type. If nothing changes, it is not copied.
    pub(crate) fn patched(&self, patch: &Patch) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py();
        match self {
            Text::Str(text) if patch.is_empty() => Ok(text.clone().into_any()),
            Text::Bytes(bytes) if patch.is_empty() => Ok(bytes.clone().into_any()),
            Text::Bytes(_) => {
                let write = |mut out: &mut [u8]| {
                    Ok(py.detach(|| patch.pieces().try_for_each(|piece| out.write_all(piece)))?)
                };
                PyBytes::new_with(py, patch.output_len(), write).map(Bound::into_any)
            }
            _ => decode_in_parts(py, patch).map(Bound::into_any),
        }
    }
}

/// Most of the time for a large result goes into fresh memory. Decoding it whole would take that
/// twice, for the bytes and for the `str`.
fn decode_in_parts<'py>(py: Python<'py>, patch: &Patch) -> PyResult<Bound<'py, PyString>> {
    let part_len = (patch.output_len() / MAX_PARTS).max(MIN_PART_LEN);
    let mut slices = patch.pieces().flat_map(|piece| piece.chunks(MIN_PART_LEN)).peekable();
    let (mut text, mut part) = (PyString::new(py, ""), Vec::new());
    while slices.peek().is_some() {
        part.clear();
        py.detach(|| {
            // A part ends only before an ASCII byte, and so never inside a character.
            while let Some(slice) =
                slices.next_if(|next| part.len() < part_len || !next[0].is_ascii())
            {
                part.extend_from_slice(slice);
            }
        });
        text = append(text, &decode(py, &part)?)?;
    }
    Ok(text)
}

/// `text += more`, which grows a string in place if nothing else refers to it. PyO3 has no such call.
#[expect(unsafe_code)]
fn append<'py>(
    text: Bound<'py, PyString>,
    more: &Bound<PyString>,
) -> PyResult<Bound<'py, PyString>> {
    let (py, mut pointer) = (text.py(), text.into_ptr());
    // SAFETY: The GIL is held and both are strings. The call takes over the reference in `pointer`,
    // and leaves there a new one to a string, or null with an exception set.
    unsafe {
        pyo3::ffi::PyUnicode_Append(&raw mut pointer, more.as_ptr());
        Ok(Bound::from_owned_ptr_or_err(py, pointer)?.cast_into_unchecked())
    }
}

/// A name from a module, which becomes a `str`.
pub(crate) struct Name(pub Box<[u8]>);

impl<'py> IntoPyObject<'py> for Name {
    type Target = PyString;
    type Output = Bound<'py, PyString>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        decode(py, &self.0)
    }
}

fn decode<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, bytes).or_else(|_| {
        PyString::from_encoded_object(&PyBytes::new(py, bytes), None, Some(c"surrogateescape"))
    })
}
