//! Facts about PTX and its compilers that several rules, or the plan too, rely on.

pub(crate) mod address;
pub(crate) mod driver;
pub(crate) mod generated;
pub(crate) mod header;
pub(crate) mod parameters;
pub(crate) mod reserved;
pub(crate) mod sections;
pub(crate) mod versions;
