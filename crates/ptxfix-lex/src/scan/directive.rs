//! The directives that declare nothing.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{self, space0, space1};
use nom::combinator::{consumed, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, separated_pair};

use super::site::skip_line;
use super::{Context, Scanner};
use crate::chunk::SiteKind;
use crate::token::{self, Parsed, after, before, skip_trivia, trivia};
use crate::{Directive, Space, Version, Width};

impl<'a> Scanner<'a> {
    pub(super) fn directive(&mut self, input: &'a [u8]) -> &'a [u8] {
        let Ok((rest, keyword)) = token::keyword(input) else { return &input[1..] };
        let parsed = match keyword {
            _ if Space::from_keyword(keyword).is_some() => return self.declaration(input),
            b".visible" | b".extern" | b".weak" | b".common" | b".entry" | b".func" | b".align"
            | b".attribute" => return self.declaration(input),
            b".callprototype" => return self.call_prototype(rest),
            b".alias" | b".calltargets" => return self.until_semicolon(SiteKind::Functions, rest),
            b".branchtargets" => return self.until_semicolon(SiteKind::Labels, rest),
            b".pragma" => preceded(trivia, token::string).parse(rest).map(|(rest, _)| (rest, ())),
            b".loc" => return rest,
            b".version" => self.version(rest),
            b".target" => self.target(rest),
            b".address_size" => self.address_size(rest),
            b".file" => self.file(rest),
            b".globl" => self.globl(input),
            b".section" if self.context == Context::Module => return self.section(input, rest),
            _ => return self.unknown_directive(rest),
        };
        parsed.map_or(rest, |(rest, ())| rest)
    }

    fn version(&mut self, input: &'a [u8]) -> Parsed<'a, ()> {
        let number = separated_pair(complete::u32, tag("."), complete::u32);
        let (rest, (text, (major, minor))) = preceded(trivia, consumed(number)).parse(input)?;
        self.record(
            Directive::Version { span: self.span(text), version: Version { major, minor } },
            rest,
        )
    }

    fn target(&mut self, input: &'a [u8]) -> Parsed<'a, ()> {
        let option = |input: &'a [u8]| -> Parsed<'a> { complete::alphanumeric1(input) };
        let option = move || recognize((option, many0_count((tag("_"), option))));
        let (mut rest, _) = (trivia, option()).parse(input)?;
        while let Ok((more, (text, name))) =
            preceded(trivia, consumed(preceded((tag(","), trivia), option()))).parse(rest)
        {
            if name == b"debug" {
                self.chunk.directives.push(Directive::DebugTarget(self.span(text)));
            }
            rest = more;
        }
        Ok((rest, ()))
    }

    fn address_size(&mut self, input: &'a [u8]) -> Parsed<'a, ()> {
        let (rest, bits) = preceded(trivia, token::integer).parse(input)?;
        self.record(Directive::AddressSize(bits), rest)
    }

    fn file(&mut self, input: &'a [u8]) -> Parsed<'a, ()> {
        let string = || preceded(trivia, token::string);
        let (rest, (first, second)) =
            preceded((trivia, token::integer), (string(), opt(string()))).parse(input)?;
        let directory = second.map(|_| self.span(first));
        self.record(Directive::File { directory, name: self.span(second.unwrap_or(first)) }, rest)
    }

    fn globl(&mut self, input: &'a [u8]) -> Parsed<'a, ()> {
        let more_names = many0_count((space0, tag(","), trivia, token::word));
        let statement = (token::keyword, trivia, token::word, more_names, opt((space0, tag(";"))));
        let (rest, text) = recognize(statement).parse(input)?;
        self.record(Directive::Globl(self.span(text)), rest)
    }

    fn section(&mut self, input: &'a [u8], after_keyword: &'a [u8]) -> &'a [u8] {
        let Ok((rest, name)) = token::word(skip_trivia(after_keyword)) else {
            return after_keyword;
        };
        let Some(rows) = after(b'{', rest) else { return rest };
        self.context = Context::Section {
            start: self.offset(input) as u32,
            name: self.span(name),
            label: None,
        };
        self.open_block(input, rows)
    }

    /// What follows a comma in a `.loc`. Its numbers and `inlined_at` need no reading.
    pub(super) fn loc_attribute(&mut self, input: &'a [u8]) -> &'a [u8] {
        match token::run(skip_trivia(input)) {
            Ok((rest, b"inlined_at")) => rest,
            Ok((rest, b"function_name")) => {
                let label = skip_trivia(rest);
                let offset = opt((trivia, tag("+"), trivia, token::integer));
                let Ok((rest, _)) = (token::word, offset).parse(label) else { return rest };
                self.add_site(SiteKind::FunctionName, before(label, rest), false);
                rest
            }
            _ => input,
        }
    }

    /// The rest of an `@@DWARF` line, as sections were written before PTX 2.0.
    pub(super) fn dwarf_line(&mut self, input: &'a [u8]) -> &'a [u8] {
        match token::keyword(token::skip_space_in_line(input)) {
            Ok((rest, keyword)) if Width::of(keyword) != Width::Other => {
                self.values(Width::of(keyword), rest)
            }
            _ => skip_line(input),
        }
    }

    /// Notes the name in a comment that tools read.
    pub(super) fn marker(&mut self, comment: &'a [u8]) {
        let linkage = recognize((space0, alt((tag(".globl"), tag(".weak"))), space1));
        let role = alt((take_until(" DEF: "), take_until(" DECL: ")));
        let begin = recognize((tag(" BEGIN"), role, space1, token::word, space1));
        let map = delimited(
            (alt((tag(":VAR_MAP"), tag(":FUNC_MAP"), tag(":IND_FUNC_MAP"))), space1, tag("\"")),
            take_until("\""),
            tag("\""),
        );
        if let Ok((_, name)) =
            preceded(tag("//"), alt((preceded(alt((linkage, begin)), token::word), map)))
                .parse(comment)
        {
            self.add_site(SiteKind::Marker, name, false);
        }
    }

    fn record(&mut self, directive: Directive, rest: &'a [u8]) -> Parsed<'a, ()> {
        self.chunk.directives.push(directive);
        Ok((rest, ()))
    }
}
