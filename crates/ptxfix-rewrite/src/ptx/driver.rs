/// Whether the driver has a function of this name, which so needs no definition.
pub(crate) fn supplies(name: &[u8]) -> bool {
    matches!(name, b"vprintf" | b"malloc" | b"free" | b"__assertfail")
}
