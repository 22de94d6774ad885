//! Whatever goes wrong, each file is wholly old or wholly new.

use std::io::{Read, Write};
use std::process::Stdio;

use testkit::inputs::{Style, module};

use crate::{Sandbox, kernel};

#[test]
fn a_full_device_is_an_error() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b"))]);
    for script in [
        "ptxfix a.ptx",
        "ptxfix a.ptx -o /dev/full",
        "ptxfix --check a.ptx",
        "ptxfix --diff a.ptx",
        "ptxfix name a.b",
        "ptxfix -i a.ptx --map /dev/full",
    ] {
        sandbox.fails(&format!("{script} > /dev/full"), "No space left on device");
    }
    assert_eq!(sandbox.read("a.ptx"), kernel("a.b"));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    for len in [100_000, 3 << 20] {
        let large = module(Style::Rustc, len, 1.0);
        let sandbox = Sandbox::with(&[("large.ptx", &large), ("small.ptx", &kernel("a.b"))]);
        for arguments in ["-i .", "large.ptx -o large.ptx", "large.ptx -o new"] {
            sandbox.fails(&format!("ulimit -f 8; ptxfix {arguments}"), "File too large");
        }
        assert!(sandbox.read("large.ptx") == large);
        assert_eq!(
            sandbox.ok("ls -A; cat small.ptx").out,
            format!("large.ptx\nsmall.ptx\n{}", kernel("a_$_b"))
        );
    }
}

#[test]
fn a_module_beyond_the_size_limit_is_refused_unread() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b"))]);
    for size in ["4G", "5G"] {
        sandbox.fails(&format!("truncate -s {size} a.ptx; ptxfix a.ptx"), "beyond the limit");
    }
}

#[test]
fn an_unreadable_input_is_an_error() {
    // Even root, whom no permission stops, cannot read the start of this file.
    let sandbox = Sandbox::new();
    sandbox.fails("ptxfix /proc/self/mem", "cannot read it");
    sandbox.fails("ptxfix --check /proc/self/mem", "cannot read it");
}

#[test]
fn a_file_that_cannot_be_mapped_is_read() {
    let Some(_) = testkit::tools::on_path("strace") else { return };
    let sandbox = Sandbox::with(&[("in.ptx", module(Style::Rustc, 3 << 20, 1.0))]);
    let refuse = "strace -o calls -P $PWD/in.ptx -e inject=mmap:error=ENODEV";
    sandbox.ok(&format!(
        "{refuse} ptxfix in.ptx -o out && grep -q INJECTED calls && ptxfix in.ptx | cmp - out"
    ));
}

#[test]
fn a_batch_that_is_killed_can_be_run_again() {
    let (old, new) =
        (|index| kernel(&format!("k.{index}")), |index| kernel(&format!("k_$_{index}")));
    let sandbox = Sandbox::new();
    (0..3000).for_each(|index| sandbox.write(&format!("t/{index}.ptx"), old(index)));
    let states = || {
        (0..3000).map(|index| {
            [old(index), new(index)]
                .iter()
                .position(|text| *text == sandbox.read(&format!("t/{index}.ptx")))
                .unwrap()
        })
    };

    // Nobody reads what `-v` prints, so the batch cannot finish before the kill.
    let mut batch = sandbox
        .command("exec ptxfix -v -i t --map map.json")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    batch.stderr.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    batch.kill().unwrap();
    batch.wait().unwrap();
    assert!((1..3000).contains(&states().sum::<usize>()));

    sandbox.ok("ptxfix -i t --map map.json");
    assert_eq!(states().sum::<usize>(), 3000);
    assert_eq!(sandbox.ok("grep -c kernel map.json").out, "3000\n");
}

#[test]
fn an_input_that_changes_or_shrinks_meanwhile_is_an_error() {
    let changes: [fn(&mut std::fs::File); 2] =
        [|file| file.write_all(b"\n").unwrap(), |file| file.set_len(100).unwrap()];
    for (change, arguments) in changes
        .into_iter()
        .flat_map(|change| [(change, "in.ptx"), (change, "--diff in.ptx later.ptx")])
    {
        let sandbox = Sandbox::with(&[
            ("in.ptx", module(Style::Rustc, 4 << 20, 1.0)),
            ("later.ptx", kernel("a.b")),
        ]);
        // The full pipe holds ptxfix in the middle of the input.
        let mut ptxfix = sandbox
            .command(&format!("exec ptxfix {arguments}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        ptxfix.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
        change(&mut std::fs::File::options().append(true).open(sandbox.path("in.ptx")).unwrap());
        let output = ptxfix.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(
            messages.contains("while it was read") && messages.contains("in.ptx"),
            "{messages}"
        );
        assert_eq!(messages.contains("1 to repair"), arguments.contains("later.ptx"), "{messages}");
    }
}

#[test]
fn an_input_that_is_replaced_meanwhile_is_not_written_over() {
    let sandbox = Sandbox::with(&[("in.ptx", module(Style::Unoptimized, 1 << 20, 1.0))]);
    // What `-v` prints fills the pipe, which holds ptxfix before it writes.
    let mut ptxfix =
        sandbox.command("exec ptxfix -v -i in.ptx").stderr(Stdio::piped()).spawn().unwrap();
    ptxfix.stderr.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    sandbox.ok("echo newer > new; mv new in.ptx");
    assert_eq!(ptxfix.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(sandbox.read("in.ptx"), "newer\n");
}
