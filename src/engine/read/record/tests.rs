use super::{format::FORMATS, time::Calendar, wrapper::WRAPPERS, *};

fn describe(record: &Record) -> String {
    let fields: Vec<_> = record.fields.iter().map(|field| format!("{}={}", field.key, field.value.text())).collect();
    let time = record.time.and_then(|time| time.iso(&Calendar::default())).unwrap_or_default();
    let level = record.level.map_or("", Level::name);
    [&time, level, record.origin, &record.message.text(), &fields.join(",")].join(" | ").trim().to_owned()
}

/// Each sample, with the name of the format or wrapper that carries it.
fn samples() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let carriers = FORMATS
        .iter()
        .map(|format| (format.name, format.samples))
        .chain(WRAPPERS.iter().map(|wrapper| (wrapper.name, wrapper.samples)));
    carriers.flat_map(|(name, samples)| samples.iter().map(move |(line, expected)| (name, *line, *expected)))
}

#[test]
fn every_format_and_wrapper_reads_its_samples_and_no_other_takes_them() {
    let parser = RecordParser::default();
    let faults = samples().filter_map(|(name, line, expected)| {
        let line = LineBuffer::new(line);
        let record = parser.parse(&line);
        let is_own = record.format.name() == name || record.wrappers.names().any(|wrapper| wrapper == name);
        (!is_own || describe(&record) != expected)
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
    let context = parser::ParseContext { parser: &parser, after_time: true, in_envelope: false };
    let beginnings = ["", " ", "rye ", "Mar ", "lun. ", "März ", "INFO ", "7 ", "[", "- ", "_"];
    for (_, sample, _) in samples() {
        let ends = sample.char_indices().map(|(cut, _)| &sample[cut..]);
        for line in ends.flat_map(|end| beginnings.map(|beginning| format!("{beginning}{end}"))) {
            let start = LineStart::of(&line);
            for format in FORMATS.iter().filter(|format| !format.starts.contains(&start)) {
                assert_eq!((format.parse)(&line, &mut Record::default(), &context), None, "{}: {line}", format.name);
            }
            for wrapper in WRAPPERS.iter().filter(|wrapper| !wrapper.starts.contains(&start)) {
                assert_eq!((wrapper.peel)(&line, &mut Record::default(), &context), None, "{}: {line}", wrapper.name);
            }
        }
    }
}

#[test]
fn format_id_constants_match_the_list() {
    let names = [
        FormatId::TABLE,
        FormatId::JSON,
        FormatId::CI,
        FormatId::JUNIT,
        FormatId::INFERRED,
        FormatId::DMESG,
        FormatId::HEADER,
        FormatId::TEXT,
    ]
    .map(FormatId::name);
    assert_eq!(names, ["table", "JSON", "CI annotation", "JUnit XML", "inferred layout", "dmesg", "log lines", "text"]);
}
