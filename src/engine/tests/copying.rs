//! A copy has the whole text, or is an error.

use logpleat_model::{FieldAddress, Reply, Request, RowTarget, RowsRequest};

use super::Page;

fn whole_text(page: &mut Page, line: u32, field: Option<(&str, u32)>) -> Result<String, String> {
    let field = field.map(|(path, occurrence)| FieldAddress { path: path.to_owned(), occurrence });
    page.service.handle(Request::WholeText(line, field));
    let Some(Reply::WholeText(text)) = page.settle().pop() else { panic!("no text") };
    text
}

fn selected_text(page: &mut Page, start: u32, end: u32) -> Result<(String, u32), String> {
    page.service.handle(Request::Text(start, end));
    let Some(Reply::Text(text)) = page.service.take_replies().pop() else { panic!("no text") };
    text
}

#[test]
fn a_long_line_and_its_values_are_whole() {
    for length in [60_000, 600_000] {
        let value = "rye ".repeat(length / 4);
        let line = format!(r#"{{"level":"info","msg":"baked","order":{{"note":"{value}"}},"tag":"a","tag":"b"}}"#);
        let mut page = Page::open(format!("{line}\n"));
        assert!(whole_text(&mut page, 1, None) == Ok(line));
        assert!(whole_text(&mut page, 1, Some(("order.note", 0))) == Ok(value));
        assert_eq!(whole_text(&mut page, 1, Some(("tag", 1))).unwrap(), "b");
        assert!(whole_text(&mut page, 1, Some(("absent", 0))).is_err());
        assert!(whole_text(&mut page, 2, None).is_err());
    }
}

#[test]
fn a_line_that_a_container_runtime_cut_into_pieces_is_whole() {
    let (prefix, piece) = ("2024-03-01T10:00:00.000000000Z stdout", "x".repeat(16_000));
    for count in [4, 40] {
        let log = format!("{prefix} P {piece}\n").repeat(count) + &format!("{prefix} F end\n{prefix} F next\n");
        let text = whole_text(&mut Page::open(log), 1, None).unwrap();
        assert!(text.ends_with(&format!(" {}end", piece.repeat(count))), "{count} pieces gave {} bytes", text.len());
    }
}

#[test]
fn a_line_that_is_too_long_is_refused_although_its_colour_codes_are_removed() {
    let mut page = Page::open(format!("\x1b[31m{}\n", "rye ".repeat(12_500_001)));
    page.rows();
    assert!(selected_text(&mut page, 1, 1).is_err_and(|reason| reason.contains("over 50 MB")));
    assert!(whole_text(&mut page, 1, None).is_err_and(|reason| reason.contains("over 50 MB")));
}

#[test]
fn a_selection_is_not_copied_from_a_half_applied_filter() {
    let mut page = Page::open("rye\noat\nrye\n");
    (page.view.search, page.view.is_filtering) = ("rye".to_owned(), true);
    let request = RowsRequest { ticket: 1, view: page.view.clone(), target: RowTarget::Index(0), rows_per_side: 9 };
    page.service.handle(Request::Rows(Box::new(request)));
    assert!(selected_text(&mut page, 1, 3).is_err());
    page.settle();
    assert_eq!(selected_text(&mut page, 1, 3), Ok(("rye\nrye\n".to_owned(), 2)));
}
