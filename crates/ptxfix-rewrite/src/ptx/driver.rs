/// Whether the driver has a function of this name, which so needs no definition.
pub(crate) fn supplies(name: &[u8]) -> bool {
    matches!(name, b"vprintf" | b"malloc" | b"free" | b"__assertfail")
}

/// Whether some ptxas takes a prototype of this name for the driver's, even if it is not `.extern`.
pub(crate) fn needs_no_linkage(name: &[u8]) -> bool {
    const PREFIXES: &str = "__cuda_ __nv_ptx_builtin_ cnp cudaDeviceMemcpy cudaFabric cudaGraph
        cudaResizeSharedMemory cudaSubgrid";
    supplies(name)
        || matches!(name, b"vfprintf" | b"__profile")
        || PREFIXES.split_ascii_whitespace().any(|prefix| name.starts_with(prefix.as_bytes()))
}
