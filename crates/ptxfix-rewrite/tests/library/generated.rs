//! Random modules with spoiled names come back as their clean twins.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use ptxfix_lex::spelling::is_legal;
use ptxfix_rewrite::{Options, Scheme, repair};
use testkit::oracle;

/// A module as tokens, where `#3` stands for the fourth name.
struct Generator {
    rng: Rng,
    tokens: Vec<String>,
    names: usize,
    /// What is in scope, innermost last.
    variables: Vec<usize>,
    functions: Vec<usize>,
}

impl Generator {
    fn emit(&mut self, template: &str, names: &[usize]) {
        let mut names = names.iter();
        let token = |word: &str| {
            if word == "#" { format!("#{}", names.next().unwrap()) } else { word.to_owned() }
        };
        self.tokens.extend(template.split(' ').map(token));
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names - 1
    }

    fn variable(&mut self) -> usize {
        self.variables[self.rng.usize(..self.variables.len())]
    }

    /// Often a name that hides another.
    fn local_name(&mut self) -> usize {
        if self.rng.u8(..3) == 0 { self.variable() } else { self.fresh() }
    }

    fn pick(&mut self, templates: &[&'static str]) -> &'static str {
        templates[self.rng.usize(..templates.len())]
    }

    fn module(&mut self) {
        self.emit(".version 7.8 .target sm_75 .address_size 64", &[]);
        self.global();
        for _ in 0..self.rng.usize(1..8) {
            match self.rng.u8(..5) {
                0 | 1 => self.global(),
                2 => self.section(),
                _ => self.function(),
            }
        }
    }

    fn global(&mut self) {
        let (name, other) = (self.fresh(), self.fresh());
        let template = self.pick(&[
            ".global .u32 # , # ;",
            ".const .align 8 .b8 # [ 2 ] = { 1 , 2 } , # ;",
            ".shared .v2 .b32 # [ 4 ] [ 2 ] , # ;",
            ".global .attribute ( .managed ) .u32 # = 7 , # ;",
            ".global .texref # = { width = 4 } , # ;",
        ]);
        self.emit(template, &[name, other]);
        self.variables.extend([name, other]);
        let names = [self.fresh(), self.variable(), self.variable(), self.variable()];
        self.emit(".global .u64 # [ ] = { 1 , # , generic ( # ) + 4 , 2 , 0xFF ( # ) } ;", &names);
    }

    fn section(&mut self) {
        let names = [self.fresh(), self.variable(), self.variable()];
        self.emit(
            ".section .debug_info { .b8 1 , 2 # : .b32 .debug_info .b64 # .b8 0 .b64 # + 4 }",
            &names,
        );
    }

    fn function(&mut self) {
        let names = [self.fresh(), self.fresh(), self.fresh()];
        let template = self.pick(&[
            ".func ( .param .b32 # ) # ( .reg .b32 # )",
            ".func ( .reg .b32 # ) # ( .param .align 8 .b8 # [ 8 ] ) .noreturn",
        ]);
        if self.rng.bool() {
            self.emit(&format!("{template} ;"), &names);
        }
        self.emit(template, &names);
        self.functions.push(names[1]);
        let outer = self.variables.len();
        self.variables.push(names[2]);
        self.block(0);
        self.variables.truncate(outer);
    }

    fn block(&mut self, depth: usize) {
        let (outer, label) = (self.variables.len(), self.fresh());
        self.emit("{", &[]);
        for _ in 0..self.rng.usize(..10) {
            let (used, callee) =
                (self.variable(), self.functions[self.rng.usize(..self.functions.len())]);
            match self.rng.u8(..9) {
                0 if depth < 4 => self.block(depth + 1),
                0 | 1 => {
                    let template = self.pick(&[
                        ".local .u32 # ;",
                        ".shared .align 4 .b8 # [ 4 ] ;",
                        ".reg .b64 # ;",
                        ".reg .b32 %r < 9 > , # ;",
                    ]);
                    // A register that hides a symbol is a fault of its own.
                    let name =
                        if template.starts_with(".reg") { self.fresh() } else { self.local_name() };
                    self.emit(template, &[name]);
                    self.variables.push(name);
                }
                2 => {
                    let slot = self.fresh();
                    self.emit("{ .param .b32 # ; st.param.b32 [ # + 0 ] , 1 ; call.uni ( # ) , # , ( # ) ; }", &[slot, slot, slot, callee, slot]);
                }
                3 => {
                    let table = self.fresh();
                    self.emit(
                        "@ ! %p1 bra # ; # : .branchtargets # ; brx.idx %r1 , # ;",
                        &[label, table, label, table],
                    );
                }
                4 => self.emit(
                    ".loc 1 2 3 add.s32 %r1 , %tid.x , -1 ; mul.f32 %f1 , 0f3F800000 , 1.5e-3 ;",
                    &[],
                ),
                _ => {
                    let template = self.pick(&[
                        "ld.global.u32 %r1 , [ # ] ;",
                        "ld .global .u32 %r1 , [ # + -4 ] ;",
                        "mov.u64 %rd1 , # ;",
                        "frob.L2::128B { %r1 , _ } , # [ 1 ] ;",
                    ]);
                    self.emit(template, &[used]);
                }
            }
        }
        self.emit("# : ret ; }", &[label]);
        self.variables.truncate(outer);
    }
}

fn spoil(rng: &mut Rng, index: usize) -> String {
    let forms = [
        "n#",
        "n#",
        "a.#",
        "a-#",
        "a_#",
        "a_$_#",
        ".str.#",
        "#lives",
        "v#.x",
        "<s#>",
        "σ#",
        "ld.global.#",
        "\"a #;\"",
        "$L__#.0",
        "%r.#",
        "0x#z",
        "a@#..",
    ];
    // Neighbours share a number, so that their new names often meet.
    forms[rng.usize(..forms.len())].replace('#', &(index / 3).to_string())
}

fn render(tokens: &[String], gaps: &[&str], names: &[String]) -> String {
    let token = |token: &String| {
        token
            .strip_prefix('#')
            .map_or(token.clone(), |index| names[index.parse::<usize>().unwrap()].clone())
    };
    tokens.iter().map(token).zip(gaps).map(|(token, gap)| token + gap).collect()
}

#[test]
fn spoiled_modules_come_back_as_their_twins() {
    for seed in 0..600 {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            tokens: Vec::new(),
            names: 0,
            variables: Vec::new(),
            functions: Vec::new(),
        };
        generator.module();
        let Generator { mut rng, tokens, names, .. } = generator;
        let odd_gaps = [" ", "\t", "\n", "\r\n", "/* a.0; } */", " // \"{ a.1\n", "\n# 1 \"x;\"\n"];
        let layout = rng.u8(..3);
        let gap = |token: &String| match (layout, token.as_str()) {
            (0, ";" | "{" | "}" | ":") => "\n\t",
            (0 | 1, _) => " ",
            _ => odd_gaps[rng.usize(..odd_gaps.len())],
        };
        let gaps: Vec<&str> = tokens.iter().map(gap).collect();
        let mut seen = HashSet::new();
        let unique = |index| {
            std::iter::repeat_with(|| spoil(&mut rng, index))
                .find(|name| seen.insert(name.clone()))
                .unwrap()
        };
        let old_names: Vec<String> = (0..names).map(unique).collect();
        let spoiled = render(&tokens, &gaps, &old_names);

        let options = Options::default().scheme(Scheme::ALL[seed as usize % 5]);
        let repaired = repair(spoiled.as_bytes(), &options)
            .unwrap_or_else(|error| panic!("{error} in {spoiled}"));
        let renames: HashMap<&[u8], &str> = repaired
            .findings
            .iter()
            .filter_map(|finding| finding.rename().map(|rename| (&rename.old[..], &*rename.new)))
            .collect();
        let new_name = |old: &String| {
            if is_legal(old.as_bytes()) {
                old.clone()
            } else {
                renames[old.trim_matches('"').as_bytes()].to_owned()
            }
        };
        let new_names: Vec<String> = old_names.iter().map(new_name).collect();

        assert!(new_names.iter().all(|name| is_legal(name.as_bytes())), "seed {seed}");
        assert_eq!(
            new_names.iter().collect::<HashSet<_>>().len(),
            names,
            "two names meet for seed {seed}"
        );
        assert_eq!(
            String::from_utf8_lossy(&repaired.text),
            render(&tokens, &gaps, &new_names),
            "seed {seed}"
        );
        assert_eq!(repair(&repaired.text, &options).unwrap().findings, [], "seed {seed}");
        oracle::check_lexer(spoiled.as_bytes());
        oracle::check_repair(spoiled.as_bytes(), &options);
    }
}
