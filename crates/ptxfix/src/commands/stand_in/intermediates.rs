//! Tells the files that clang and nvcc make for themselves from those that may be a user's source.

use std::path::Path;

/// Whether `path` leads to a file that is named as clang or nvcc name their intermediates.
pub(super) fn is_intermediate(path: &Path) -> bool {
    let real = path.canonicalize().unwrap_or_default();
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    is_nvccs(&name) || is_clangs(&name)
}

/// `tmpxft_000062d8_00000000-6_k.ptx`
fn is_nvccs(name: &str) -> bool {
    let parts: Vec<&str> = name.splitn(5, ['_', '-']).collect();
    matches!(parts[..], ["tmpxft", process, run, _, source]
        if is_hex(process, 8) && is_hex(run, 8) && source.ends_with(".ptx"))
}

/// `k-sm_75-08ce95.s`, or with `-save-temps`, `k-cuda-nvptx64-nvidia-cuda-sm_75.s`
fn is_clangs(name: &str) -> bool {
    let parts: Vec<&str> = name.strip_suffix(".s").unwrap_or_default().split('-').collect();
    match parts[..] {
        [_, .., "cuda" | "openmp", "nvptx64" | "nvptx", "nvidia", "cuda", gpu] => is_gpu(gpu),
        [_, .., gpu, random] => is_gpu(gpu) && is_hex(random, 6),
        _ => false,
    }
}

/// `sm_75`, `sm_90a`
fn is_gpu(text: &str) -> bool {
    let number = text.strip_prefix("sm_").map(|rest| rest.trim_end_matches(char::is_lowercase));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn is_hex(text: &str, len: usize) -> bool {
    text.len() == len && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
