//! The library's options, from keyword arguments.

use ptxfix_rewrite::OptionError;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::text::Text;

#[pyclass(frozen)]
pub(crate) struct Options(pub ptxfix_rewrite::Options);

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (
        scheme, rename, enable, disable,
        min_version = None, max_version = None, target = None, strip_debug = false, stub = Vec::new(),
    ))]
    #[expect(clippy::too_many_arguments, reason = "Python names them, in errors too")]
    fn new(
        scheme: &str,
        rename: Vec<(Text, Text)>,
        enable: Vec<String>,
        disable: Vec<String>,
        min_version: Option<&str>,
        max_version: Option<&str>,
        target: Option<&str>,
        strip_debug: bool,
        stub: Vec<Text>,
    ) -> PyResult<Options> {
        let mut options = ptxfix_rewrite::Options::default();
        for (old, new) in rename {
            options.add_rename(old.bytes()?, new.bytes()?).map_err(value_error)?;
        }
        for name in stub {
            options = match name.bytes()? {
                [] => return Err(PyValueError::new_err("a name in stub is empty")),
                name => options.stub(name),
            };
        }
        let parse = || {
            options = options.scheme(scheme.parse()?);
            for rule in enable {
                options = options.enable(rule.parse()?);
            }
            for rule in disable {
                options = options.disable(rule.parse()?);
            }
            if let Some(version) = min_version {
                options = options.min_version(version.parse()?)?;
            }
            if let Some(version) = max_version {
                options = options.max_version(version.parse()?)?;
            }
            if let Some(architecture) = target {
                options = options.target(architecture.parse()?)?;
            }
            Ok(if strip_debug { options.strip_debug() } else { options })
        };
        parse().map(Options).map_err(value_error)
    }
}

fn value_error(error: OptionError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
