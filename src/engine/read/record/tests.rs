use super::{time::Calendar, wrapper::WrapperId, *};

fn describe(record: &Record) -> String {
    let fields: Vec<_> = record.fields.iter().map(|field| format!("{}={}", field.key, field.value.text())).collect();
    let time = record.time.and_then(|time| time.iso(&Calendar::default())).unwrap_or_default();
    let level = record.level.map_or("", Level::name);
    [&time, level, record.origin, &record.message.text(), &fields.join(",")].join(" | ").trim().to_owned()
}

/// The format or wrapper that carries a sample.
#[derive(Clone, Copy, Debug)]
enum Carrier {
    Format(FormatId),
    Wrapper(WrapperId),
}

impl Carrier {
    fn all() -> impl Iterator<Item = Self> {
        FormatId::all().map(Self::Format).chain(WrapperId::all().map(Self::Wrapper))
    }

    fn samples(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Format(format) => format.entry().samples,
            Self::Wrapper(wrapper) => wrapper.entry().samples,
        }
    }

    fn has_read(self, record: &Record) -> bool {
        match self {
            Self::Format(format) => record.format == format,
            Self::Wrapper(wrapper) => record.wrappers.contains(wrapper),
        }
    }
}

fn samples() -> impl Iterator<Item = (Carrier, &'static str, &'static str)> {
    Carrier::all().flat_map(|carrier| carrier.samples().iter().map(move |&(line, expected)| (carrier, line, expected)))
}

#[test]
fn every_format_and_wrapper_has_samples_unless_it_is_learnt_or_removed_by_the_parser() {
    let lacking = Carrier::all().filter(|carrier| carrier.samples().is_empty());
    assert_eq!(
        lacking.map(|carrier| format!("{carrier:?}")).collect::<Vec<_>>().join(" "),
        "Format(Custom) Format(Table) Format(Inferred) \
         Wrapper(Task) Wrapper(Columns) Wrapper(Buildkite) Wrapper(JsonEnvelope) Wrapper(TableEnvelope)"
    );
}

#[test]
fn every_format_and_wrapper_reads_its_samples_and_no_other_takes_them() {
    let parser = RecordParser::default();
    let faults = samples().filter_map(|(carrier, line, expected)| {
        let line = LineBuffer::new(line);
        let record = parser.parse(&line);
        (!carrier.has_read(&record) || describe(&record) != expected)
            .then(|| format!("{}\n  as {}: {}\n", line.written, record.format.name(), describe(&record)))
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_sample_cut_anywhere_is_still_read() {
    let parser = RecordParser::default();
    for (_, line, _) in samples() {
        for (cut, _) in line.char_indices() {
            for piece in [line[..cut].to_owned(), line[cut..].to_owned(), format!("{}é{}", &line[..cut], &line[cut..])]
            {
                let piece = LineBuffer::new(piece);
                assert!(parser.parse(&piece).message.raw.len() <= piece.written.len());
            }
        }
    }
}

#[test]
fn a_format_or_wrapper_takes_no_line_that_it_is_not_offered() {
    let parser = RecordParser { has_services: true, ..RecordParser::default() };
    let context = parser::ParseContext { parser: &parser, after_time: true, outer: WrapperSet::default() };
    let beginnings = ["", " ", "rye ", "Mar ", "lun. ", "März ", "INFO ", "7 ", "[", "- ", "_"];
    for (_, sample, _) in samples() {
        let ends = sample.char_indices().map(|(cut, _)| &sample[cut..]);
        for line in ends.flat_map(|end| beginnings.map(|beginning| format!("{beginning}{end}"))) {
            let start = LineStart::of(&line);
            for format in FormatId::all().map(FormatId::entry).filter(|format| !format.starts.contains(&start)) {
                assert_eq!((format.parse)(&line, &mut Record::default(), &context), None, "{}: {line}", format.name);
            }
            for wrapper in WrapperId::all().map(WrapperId::entry).filter(|wrapper| !wrapper.starts.contains(&start)) {
                assert_eq!((wrapper.peel)(&line, &mut Record::default(), &context), None, "{}: {line}", wrapper.name);
            }
        }
    }
}
