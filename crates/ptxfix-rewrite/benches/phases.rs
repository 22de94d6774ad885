//! The library's phases on one thread. `cargo xtask bench phases` runs this.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use ptxfix_lex::{Hints, Module};
use ptxfix_rewrite::{Options, Plan, repair};
use testkit::inputs::{Style, module};

fn main() {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brief.sample_size(10).configure_from_args();
    let options = Options::default();
    for (style, len) in [
        (Style::Rustc, 16 << 20),
        (Style::Debug, 16 << 20),
        (Style::Nvcc, 16 << 20),
        (Style::Rustc, 8 << 10),
    ] {
        let text = module(style, len, 0.25).into_bytes();
        let patch = Plan::new(&text, &options).outcome.expect("it can be repaired");
        let mut group = criterion.benchmark_group(format!("{style:?}-{}KiB", len >> 10));
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function("scan", |bencher| {
            bencher.iter(|| Module::scan(&text, &Hints::default()))
        });
        group.bench_function("plan", |bencher| bencher.iter(|| Plan::new(&text, &options)));
        group.bench_function("patch", |bencher| bencher.iter(|| patch.apply()));
        group.bench_function("repair", |bencher| bencher.iter(|| repair(&text, &options)));
        group.finish();
    }
}
