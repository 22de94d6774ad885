//! `ptxfix._native`: the library's calls in plain Python values. The interface that users see, with
//! its defaults and its classes, is in `python/ptxfix`.

#![cfg(feature = "module")]

mod options;
mod report;
mod text;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use ptxfix_rewrite::Plan;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::options::Options;
    #[pymodule_export]
    use crate::report::Report;
    use crate::report::refused;
    use crate::text::{Name, Text};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// A smaller module is done before threads have paid off.
    const MIN_SHARED_LEN: usize = 4 << 20;

    /// Builds the library's tables now. A child that is forked while another thread builds them
    /// would wait for that thread for ever.
    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        Plan::new(b".version 7.0 .target sm_75 .entry a.b() {}", &Default::default());
        Ok(())
    }

    #[pyfunction]
    fn repair<'py>(text: Text<'py>, options: &Options) -> PyResult<(Bound<'py, PyAny>, Report)> {
        carry_out(|text, options| Plan::new(text, options), &text, &options.0)
    }

    #[pyfunction]
    fn repair_ir<'py>(text: Text<'py>, options: &Options) -> PyResult<(Bound<'py, PyAny>, Report)> {
        carry_out(|text, options| Plan::for_ir(text, options), &text, &options.0)
    }

    #[pyfunction]
    fn new_name<'py>(name: Text<'py>, options: &Options) -> PyResult<Bound<'py, PyAny>> {
        name.same_type(&ptxfix_rewrite::new_name(name.bytes()?, &options.0))
    }

    /// The fields of `ptxfix.Symbol`.
    type Symbol = (Name, Option<String>, &'static str, &'static str, bool, bool);

    #[pyfunction]
    fn symbols(py: Python, text: Text, options: &Options) -> PyResult<Vec<Symbol>> {
        let text = text.bytes()?;
        let listed = work(py, text.len(), || ptxfix_rewrite::symbols(text, &options.0));
        let symbols = listed.map_err(|error| refused(&error.refusals))?.into_iter();
        let fields = |symbol: ptxfix_rewrite::Symbol| {
            let (kind, linkage) = (symbol.kind.name(), symbol.linkage.name());
            (Name(symbol.name), symbol.new, kind, linkage, symbol.is_defined, symbol.is_needed)
        };
        Ok(symbols.map(fields).collect())
    }

    fn carry_out<'py>(
        planner: for<'a> fn(&'a [u8], &ptxfix_rewrite::Options) -> Plan<'a>,
        text: &Text<'py>,
        options: &ptxfix_rewrite::Options,
    ) -> PyResult<(Bound<'py, PyAny>, Report)> {
        let bytes = text.bytes()?;
        let planned = work(text.py(), bytes.len(), || Report::of(planner(bytes, options), options));
        let (patch, report) = planned.map_err(|refusals| refused(&refusals))?;
        Ok((text.patched(&patch)?, report))
    }

    /// Does `job` on a module of `len` bytes without the GIL. Threads last for this one call, since
    /// a child of `fork` would have a lasting pool but none of its threads.
    fn work<R: Send>(py: Python, len: usize, job: impl Fn() -> R + Sync) -> R {
        let shared = || {
            let pool = rayon::ThreadPoolBuilder::new();
            pool.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(&job)).ok()
        };
        py.detach(|| (len >= MIN_SHARED_LEN).then(shared).flatten().unwrap_or_else(&job))
    }
}
