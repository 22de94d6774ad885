//! The changes that options ask for. They work as rules do, but the module need have no fault.

mod set_target;
mod set_version;
mod strip_debug;
mod stub;

pub(crate) use self::set_target::SetTarget;
pub(crate) use self::set_version::SetVersion;
pub(crate) use self::strip_debug::StripDebug;
pub(crate) use self::stub::Stub;
